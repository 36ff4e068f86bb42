package arm64

import "github.com/hashcore/hashcore/asm/spec"

// lanesDriver takes the same number of blocks from each message, a group of
// messages at a time. In a last group that is not full, the idle lane repeats the
// busy one: it reads what that reads and writes the same result.
func lanesDriver(c *core) {
	const sliceSize = 24
	out, outStride := c.param("out"), c.param("outStride")
	in, inStride := c.param("in"), c.param("inStride")
	msgs, count := c.param("msgs_base"), c.param("msgs_len")

	group, pos := c.newLabel("group"), c.general()
	c.place(group)
	var feeds []feed
	var ends []mem
	for _, l := range c.lanes {
		f := feed{c, c.general(), c.general(), c.fetch(at(in).field("Lane_BytesHashed"))}
		c.do("LDP", at(msgs), pair(f.next, f.left))
		c.do("MOVD", at(in).field("Lane_Offset"), pos)
		c.do("ADD", f.left, f.total)
		c.do("ADD", pos, f.next)
		c.do("SUB", pos, f.left)
		c.loadState(at(in).field("Lane_State"), l)
		feeds, ends = append(feeds, f), append(ends, at(c.fetch(out)))

		c.do("SUBS", imm(1), count)
		c.unless("BLE", func() {
			c.do("ADD", outStride, out)
			c.do("ADD", inStride, in)
			c.do("ADD", imm(sliceSize), msgs)
		})
	}

	if blocks := c.param("blocks"); c.Algorithm == spec.SHA256 {
		last := c.param("last")
		c.unless("CBZ", func() { c.do("SUB", imm(1), blocks) }, last)
		c.absorb(feeds, blocks)
		c.unless("CBZ", func() { c.compressScheduled(at(last)) }, last)
	} else {
		c.absorb(feeds, blocks)
	}
	for i, l := range c.lanes {
		c.storeState(l, ends[i])
	}
	c.do("CMP", imm(0), count)
	c.do("BGT", group)
}

// pairsDriver hashes 64-byte messages, whose second block is always the same.
func pairsDriver(c *core) {
	dst, src, iv, last := c.param("dst"), c.param("src"), c.param("iv"), c.param("last")
	c.countDown(c.param("groups"), func() {
		for _, l := range c.lanes {
			c.loadNext(src, l.w)
			c.swap(l.w, l.w)
			c.loadState(at(iv), l)
		}
		c.compress()
		c.compressScheduled(at(last))
		for i, l := range c.lanes {
			c.storeState(l, at(dst).plus(i*c.StateSize()))
		}
		c.do("ADD", imm(len(c.lanes)*c.StateSize()), dst)
	})
}
