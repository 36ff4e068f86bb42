package x86

import (
	"slices"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/hashcore/hashcore/asm/spec"
)

// A shaniCompressor uses the SHA extensions, which work on a row of four schedule words
// and their four rounds at a time. Each round instruction waits for the one before it, so
// the compressor alternates between its lanes row by row to fill those cycles.
type shaniCompressor struct {
	kernel
	algorithm shaniAlgorithm
	states    []shaniState // one for each lane
	stack     Mem          // shaniLaneRows rows for each lane, if there are several lanes
}

// shaniLaneRows is room for four rows of the schedule, and then two for the state from
// before the present block.
const shaniLaneRows = 6

// A shaniState is one lane's state, laid out as the SHA instructions want it.
type shaniState [2]VecVirtual

// A shaniAlgorithm emits the SHA instructions of one algorithm.
type shaniAlgorithm interface {
	// loadState converts a state in memory, and stateRows converts it back to rows.
	loadState(state Mem) shaniState
	stateRows(s shaniState) [2]VecVirtual
	// byteOrder returns the shuffle that turns a row of the message into schedule words.
	byteOrder() Mem
	// nextRow overwrites w with the next row of the schedule. w is four rows before
	// that one, and the other arguments are three, two and one rows before it.
	nextRow(w VecVirtual, back3, back2, back1 Op)
	// rounds runs rounds 4*row to 4*row+3 on the schedule words w.
	rounds(s *shaniState, row int, w Op)
	// addState adds the state from before the block to s.
	addState(s *shaniState, before [2]Op)
}

func newSHANICompressor(k kernel) compressor {
	c := &shaniCompressor{kernel: k, algorithm: sha256NI{k}, states: make([]shaniState, k.lanes)}
	if k.Algorithm == spec.SHA1 {
		c.algorithm = sha1NI{k}
	}
	if k.lanes > 1 {
		c.stack = at(k.newAlignedStack(k.lanes * shaniLaneRows * rowSize).base())
	}
	return c
}

// slot returns row i of a lane's part of the stack.
func (c *shaniCompressor) slot(lane, i int) Mem {
	return c.stack.Offset((lane*shaniLaneRows + i) * rowSize)
}

// save stores x in one of a lane's slots, and returns that slot.
func (c *shaniCompressor) save(x Op, lane, i int) Mem {
	MOVO(x, c.slot(lane, i))
	return c.slot(lane, i)
}

func (c *shaniCompressor) setState(from func(lane int) Mem) {
	for lane := range c.states {
		c.states[lane] = c.algorithm.loadState(from(lane))
	}
}

func (c *shaniCompressor) getState(to func(lane, i int, row VecVirtual)) {
	for lane, s := range c.states {
		for i, row := range c.algorithm.stateRows(s) {
			to(lane, i, row)
		}
	}
}

func (c *shaniCompressor) compressFrom(readers []blockReader, count Register) {
	countDown(count, func() {
		c.compress(func(lane int) []Op { return readers[lane].nextRows() })
	})
}

func (c *shaniCompressor) compressMessages(r laneRecords, count Register, ahead lookahead) {
	readers, offset := r.readers(), inRegister(U32(0))
	countDown(count, func() {
		ahead.prefetch(offset)
		ADDQ(U32(c.BlockSize()), offset)
		c.compress(func(lane int) []Op { return readers[lane].nextRows() })
	})
}

func (c *shaniCompressor) compress(block func(lane int) []Op) {
	// The schedules of two lanes fit into the registers. With more lanes, each keeps
	// only its newest row in a register, and the three before it on the stack.
	scheduleOnStack := c.lanes > 2
	schedules, newest := make([][]Op, c.lanes), make([]Op, c.lanes)
	for lane := range schedules {
		for i, row := range block(lane) {
			if IsMem(row) {
				row = c.copyRow(row)
			}
			PSHUFB(c.algorithm.byteOrder(), row)
			newest[lane] = row
			if scheduleOnStack && i < 3 {
				row = c.save(row, lane, i)
			} else if scheduleOnStack {
				row = c.slot(lane, i) // it is saved there after its rounds
			}
			schedules[lane] = append(schedules[lane], row)
		}
	}

	rowCount := c.Rounds() / 4
	c.updateState(func(states []shaniState) {
		for row := range rowCount {
			Commentf("Rounds %d to %d", 4*row, 4*row+3)
			for lane, w := range schedules {
				// The schedule runs one row ahead, so that no round waits for it.
				current, next := w[row%4], w[(row+1)%4]
				if row >= 3 {
					current = newest[lane]
				}
				if row >= 3 && row+1 < rowCount {
					if scheduleOnStack {
						next = c.copyRow(next)
					}
					c.algorithm.nextRow(next.(VecVirtual), w[(row+2)%4], w[(row+3)%4], current)
					newest[lane] = next
				}
				c.algorithm.rounds(&states[lane], row, current)
				if scheduleOnStack && row >= 3 && row+2 < rowCount {
					c.save(current, lane, row%4)
				}
			}
		}
	})
}

// compressScheduled loads each two words of the schedule once, for all lanes.
func (c *shaniCompressor) compressScheduled(wk Register) {
	c.updateState(func(states []shaniState) {
		for i := range c.Rounds() / 2 {
			MOVQ(at(wk).Offset(8*i), X0)
			for _, s := range states {
				SHA256RNDS2(X0, s[i%2], s[1-i%2])
			}
		}
	})
}

// updateState calls rounds on the states of all lanes, and adds the states from before
// to their results.
func (c *shaniCompressor) updateState(rounds func(states []shaniState)) {
	before := make([][2]Op, c.lanes)
	for lane, s := range c.states {
		for i, x := range s {
			if c.lanes == 1 {
				before[lane][i] = c.copyRow(x)
			} else {
				before[lane][i] = c.save(x, lane, 4+i)
			}
		}
	}
	states := slices.Clone(c.states)
	rounds(states)
	for lane := range states {
		c.algorithm.addState(&states[lane], before[lane])
		for i, x := range states[lane] {
			if stateRegister := c.states[lane][i]; x != stateRegister {
				MOVO(x, stateRegister)
			}
		}
	}
}

// scheduleSIMD returns the arithmetic that a SHA-NI kernel may use for its schedule.
func (k kernel) scheduleSIMD() simd {
	k.encoding = k.scheduleEncoding
	return simd{k}
}

// reverseBytes reverses the bytes of the row x in place, and returns x.
func reverseBytes(x VecVirtual) VecVirtual {
	PSHUFB(byteSwap(rowSize), x)
	return x
}
