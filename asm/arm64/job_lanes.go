package arm64

import "github.com/hashcore/hashcore/asm/spec"

// lanesJob compresses the same number of blocks of each message, and takes as many messages
// at a time as the kernel has lanes. If the messages run out, the idle lane repeats the last
// one: it reads the same bytes and writes the same result to the same place.
func lanesJob(c *compressor) {
	const sliceHeaderSize = 24
	out, outStride := c.param("out"), c.param("outStride")
	lane, laneStride := c.param("lanes"), c.param("laneStride")
	msgs, count := c.param("msgs_base"), c.param("msgs_len")

	nextMessages, offset := c.newLabel("nextMessages"), c.newGeneral()
	c.placeLabel(nextMessages)
	var readers []blockReader
	var outputs []mem
	for _, l := range c.lanes {
		r := blockReader{c, c.newGeneral(), c.newGeneral(), c.inRegister(at(lane).field("Lane_BytesHashed"))}
		c.do("LDP", at(msgs), pair(r.next, r.left))
		c.do("MOVD", at(lane).field("Lane_Offset"), offset)
		c.do("ADD", r.left, r.totalLength)
		c.do("ADD", offset, r.next)
		c.do("SUB", offset, r.left)
		c.loadState(at(lane).field("Lane_State"), l)
		readers, outputs = append(readers, r), append(outputs, at(c.inRegister(out)))

		c.do("SUBS", imm(1), count)
		c.unless("BLE", func() {
			c.do("ADD", outStride, out)
			c.do("ADD", laneStride, lane)
			c.do("ADD", imm(sliceHeaderSize), msgs)
		})
	}

	if blocks := c.param("blocks"); c.Algorithm == spec.SHA256 {
		lastBlock := c.param("lastBlock")
		c.unless("CBZ", func() { c.do("SUB", imm(1), blocks) }, lastBlock)
		c.compressFrom(readers, blocks)
		c.unless("CBZ", func() { c.compressScheduled(at(lastBlock)) }, lastBlock)
	} else {
		c.compressFrom(readers, blocks)
	}
	for i, l := range c.lanes {
		c.storeState(l, outputs[i])
	}
	c.do("CMP", imm(0), count)
	c.do("BGT", nextMessages)
}

// pairsJob hashes messages of 64 bytes that lie side by side. Their second block is all
// padding, so it is always the same.
func pairsJob(c *compressor) {
	dst, src, iv, lastBlock := c.param("dst"), c.param("src"), c.param("iv"), c.param("lastBlock")
	c.countDown(c.param("groups"), func() {
		for _, l := range c.lanes {
			c.loadAndAdvance(src, l.w)
			c.swapBytes(l.w, l.w)
			c.loadState(at(iv), l)
		}
		c.compress()
		c.compressScheduled(at(lastBlock))
		for i, l := range c.lanes {
			c.storeState(l, at(dst).plus(i*c.StateSize()))
		}
		c.do("ADD", imm(len(c.lanes)*c.StateSize()), dst)
	})
}
