package arm64

import (
	"fmt"
	"math/bits"
)

// chainsJob runs PBKDF2's inner loop (RFC 8018, section 5.2), with a key for each lane.
// HMAC's inner and outer hash are the same step here: pad the last digest, and compress
// it into one of the key's two states. So the loop has one step, and the two states take
// turns. The parameter steps counts down from an even number, so it is odd during an
// outer hash.
func chainsJob(c *compressor) {
	all, steps := at(c.param("c")), c.param("steps")
	chain := func(lane int) mem { return all.field("Chains_Lanes").field(fmt.Sprintf("%d*Chain__size", lane)) }

	// The values that every step reads go on the stack, so that their bytes are swapped only once.
	saveOnStack := func(src mem, n int) mem {
		rows, slot := c.lanes[0].w[:n], c.newRows(n)
		c.loadRows(src, rows)
		c.swapBytes(rows, rows)
		c.storeRows(rows, slot)
		return slot
	}
	keep, padding := saveOnStack(all.field("Chains_keep"), c.StateRows()), saveOnStack(all.field("Chains_padding"), c.BlockRows())
	var innerOffsets []int
	for i, l := range c.lanes {
		pads := chain(i).field("Chain_Pads")
		innerOffsets = append(innerOffsets, saveOnStack(pads.field("Pads_Inner"), c.StateRows()).offset)
		saveOnStack(pads.field("Pads_Outer"), c.StateRows())
		c.loadState(chain(i).field("Chain_U"), l)
	}

	frame, keys := c.inRegister(stack), c.newGeneral()
	c.countDown(steps, func() {
		// Each lane's outer state follows its inner state, so an odd step moves keys by one state.
		c.do("AND", imm(1), steps, keys)
		c.do("ADD", shifted(keys, bits.TrailingZeros(uint(c.StateRows()*rowSize))), frame, keys)
		for i, l := range c.lanes {
			c.padDigest(l, c.MinDigest, padding, func(row int) {
				c.loadRows(keep.row(row), list{c.temp})
				c.bitwise("VBIT", c.temp, l.state[row], l.w[row])
			})
			c.loadRows(at(keys).plus(innerOffsets[i]), l.state)
		}
		c.compress()
		c.ifBit(steps, 0, func() {
			for i, l := range c.lanes {
				c.xorInto(l, chain(i).field("Chain_T"))
			}
		})
	})
	for i, l := range c.lanes {
		c.storeState(l, chain(i).field("Chain_U"))
	}
}

// xorInto xors the state of the lane l into dst, which is PBKDF2's T ^= U. It overwrites l.w.
func (c *compressor) xorInto(l lane, dst mem) {
	t, u := l.w[:len(l.state)], l.w[len(l.state):]
	c.loadRows(dst, t)
	c.swapBytes(l.state, u)
	for i, row := range t {
		c.bitwise("VEOR", u[i], row, row)
	}
	c.storeRows(t, dst)
}
