package arm64

import (
	"fmt"
	"slices"

	"github.com/hashcore/hashcore/asm/spec"
)

// A compressor keeps the states of a kernel's lanes in registers, and compresses blocks into
// them. The SHA instructions work on one row of schedule words and their rounds at a time.
// Each round instruction waits for the one before it, so the compressor alternates between
// its lanes row by row to fill those cycles.
type compressor struct {
	*function
	*spec.Algorithm
	algorithm
	lanes    []lane
	wk, temp vec // shared by the lanes; the CPU's register renaming keeps their uses apart

	k         list    // the round constants: all rows if they fit, and otherwise four at a time
	kRow      []int   // for each row of the schedule, the index of its row of constants
	constants literal // the address of the constants, if they do not all fit into k
}

// A lane holds the registers of one message.
type lane struct {
	w     list // the last sixteen words of the schedule
	state list
	spare vec

	// The state from before the present block is in registers if there are enough, and
	// otherwise on the stack.
	before        list
	beforeOnStack mem
}

// scheduleFrom returns l.w in the order that begins with the given row of the schedule.
// Each row takes the register of the row that came sixteen words before it.
func (l lane) scheduleFrom(row int) list {
	return slices.Concat(l.w[row%len(l.w):], l.w[:row%len(l.w)])
}

func newCompressor(f *function, k spec.Kernel) *compressor {
	c := &compressor{function: f, Algorithm: k.Algorithm, algorithm: algorithms[k.Algorithm]}
	for range k.Lanes {
		c.lanes = append(c.lanes, lane{w: c.vectors(c.BlockRows()), state: c.vectors(c.StateRows()), spare: c.vectors(1)[0]})
	}
	c.wk, c.temp = c.vectors(1)[0], c.vectors(1)[0]
	c.placeConstants()

	fitsRegisters := k.Lanes*c.StateRows() <= c.vectorsLeft()
	for i := range c.lanes {
		if fitsRegisters {
			c.lanes[i].before = c.vectors(c.StateRows())
		} else {
			c.lanes[i].beforeOnStack = c.newRows(c.StateRows())
		}
	}
	return c
}

// vectors returns n new registers for the algorithm's words.
func (c *compressor) vectors(n int) list { return c.newVectors(n, c.WordSize) }

// placeConstants sets k, kRow and constants. It keeps equal rows only once, because SHA-1
// has the same constant for twenty rounds.
func (c *compressor) placeConstants() {
	var rows [][]uint64
	for row := range slices.Chunk(c.K, c.RowWords()) {
		rows = slices.CompactFunc(append(rows, row), slices.Equal)
		c.kRow = append(c.kRow, len(rows)-1)
	}
	if table := c.table("constants", c.WordSize, slices.Concat(rows...)); len(rows) <= c.vectorsLeft() {
		c.k = c.vectors(len(rows))
		c.loadAndAdvance(table.base, c.k)
	} else {
		c.k, c.constants = c.vectors(4), table.base
	}
}

// loadState loads the state of the lane l from src.
func (c *compressor) loadState(src mem, l lane) {
	c.load(src, c.StateSize(), l.state)
	c.swapBytes(l.state, l.state)
}

// storeState writes the state of the lane l to dst, and destroys it in the registers.
func (c *compressor) storeState(l lane, dst mem) {
	c.swapBytes(l.state, l.state)
	c.store(l.state, c.StateSize(), dst)
}

// compressFrom compresses count blocks from each lane's reader. It overwrites count, which
// must be at least one.
func (c *compressor) compressFrom(readers []blockReader, count literal) {
	c.countDown(count, func() {
		for i, l := range c.lanes {
			readers[i].nextBlock(l.w)
			c.swapBytes(l.w, l.w)
		}
		c.compress()
	})
}

// compress compresses the block that each lane has in w.
func (c *compressor) compress() {
	var nextK literal
	if c.constants != "" {
		nextK = c.inRegister(c.constants)
	}
	// isReplaced reports whether the schedule has a row sixteen words after the given one.
	isReplaced := func(row int) bool { return row >= 0 && row+c.BlockRows() < len(c.kRow) }
	c.updateState(func(row int) {
		k := c.kRow[row] % len(c.k)
		if nextK != "" && k == 0 {
			c.loadAndAdvance(nextK, c.k)
		}
		for i := range c.lanes {
			l := &c.lanes[i]
			c.do("VADD", c.k[k], l.scheduleFrom(row)[0], c.wk)
			// A new row is begun before these rounds and ended after them, so that a CPU
			// that runs in order has other work between the two instructions.
			if isReplaced(row - 1) {
				c.endRow(c, l.scheduleFrom(row-1))
			}
			if isReplaced(row) {
				c.beginRow(c, l.scheduleFrom(row))
			}
			c.rounds(c, l, row)
		}
	})
}

// compressScheduled compresses the same SHA-256 block in all lanes, given the address of
// W[t]+K[t] for that block.
func (c *compressor) compressScheduled(wk mem) {
	c.updateState(func(row int) {
		c.loadRows(wk.row(row), list{c.wk})
		for i := range c.lanes {
			c.rounds(c, &c.lanes[i], row)
		}
	})
}

// updateState calls rounds for every row of the schedule, and adds the states from before
// the block to the results.
func (c *compressor) updateState(rounds func(row int)) {
	for _, l := range c.lanes {
		if l.before == nil {
			c.storeRows(l.state, l.beforeOnStack)
		}
		for i, x := range l.before {
			c.move(l.state[i], x)
		}
	}
	for row := range c.kRow {
		c.comment(fmt.Sprintf("Rounds %d to %d", row*c.RowWords(), (row+1)*c.RowWords()-1))
		rounds(row)
	}
	c.comment("Add the state from before the block")
	for _, l := range c.lanes {
		if l.before == nil {
			l.before = l.w[:len(l.state)]
			c.loadRows(l.beforeOnStack, l.before)
		}
		for i, x := range l.state {
			c.do("VADD", l.before[i], x, x)
		}
	}
}
