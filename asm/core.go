package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// A core keeps the states of its lanes in registers and compresses blocks into
// them. How words are laid out in those registers is its own business.
type core interface {
	// setState loads each lane's state from memory.
	setState(from func(lane int) Mem)
	// getState hands over each row of each lane's state, and uses the state up.
	// What a row holds past the end of the state is up to the core.
	getState(to func(lane, i int, row VecVirtual))
	// compress takes in one block a lane, given as rows in memory or registers.
	compress(block func(lane int) []Op)
	// absorb takes in count blocks from each lane's feed. It uses count up.
	absorb(feeds []feed, count Register)
}

// A scheduledCore can also take a SHA-256 block that is the same in all lanes,
// as the address of its W[t]+K[t].
type scheduledCore interface {
	core
	compressScheduled(wk Register)
}

// byWidth emits body once for each variant, and takes the narrowest that has
// room for the kernel's parameter n. At least fewest of its lanes are busy.
func byWidth(variants []variant, body func(c core, width, fewest int)) {
	fewest := 1
	for i, v := range variants {
		wider := newLabel("wider")
		if i < len(variants)-1 {
			CMPQ(resolve(Param("n")), U8(v.lanes))
			JGT(wider)
		}
		Commentf("Width %d", v.lanes)
		body(v.core(), v.lanes, fewest)
		leave()
		if i < len(variants)-1 {
			place(wider)
		}
		fewest = v.lanes + 1
	}
}

// storeStates writes the states of all lanes one after another.
func (a *algorithm) storeStates(c core, out Register) {
	c.getState(func(lane, i int, row VecVirtual) { a.storeStateRow(row, i, at(out).Offset(lane*a.stateSize())) })
}

// perLane collects f's result for each lane.
func perLane[T Mem | []Op](lanes int, f func(lane int) T) []T {
	all := make([]T, lanes)
	for lane := range all {
		all[lane] = f(lane)
	}
	return all
}
