package arm64

import "github.com/hashcore/hashcore/asm/spec"

// streamJob hashes one message, or whole blocks of one.
func streamJob(c *compressor) {
	m, padding := c.loadMessage(), c.param("padding") // zero for kernel.Pad
	done := c.newLabel("done")
	if c.Algorithm == spec.SHA256 {
		// A whole message of exactly one block is a pair of digests, the commonest input
		// in Merkle trees. The schedule of its block of padding is a constant.
		difference, w := c.newGeneral(), c.lanes[0].w
		c.do("SUB", imm(c.BlockSize()), m.length, difference)
		c.do("ORR", m.bytesHashed, difference)
		c.do("ORR", padding, difference)
		c.unless("CBNZ", func() {
			c.loadAndAdvance(m.start, w)
			c.swapBytes(w, w)
			c.compress()
			c.compressScheduled(c.table("oneBlockPadding", c.WordSize, spec.OneBlockPaddingSchedule()))
			c.do("B", done)
		}, difference)
	}
	paddedLength := c.paddedLength(m)
	c.do("CMP", imm(0), padding)
	c.do("CSEL", literal("NE"), m.length, paddedLength, paddedLength)
	c.compressMessage(m, paddedLength)
	c.placeLabel(done)
	c.storeState(c.lanes[0], at(c.param("out")))
}

// A message holds the parameters msg and bytesHashed of the Stream and MAC jobs.
type message struct{ start, length, bytesHashed literal }

// loadMessage sets c to the parameter state, and loads the message that continues it.
func (c *compressor) loadMessage() message {
	c.loadState(at(c.param("state")), c.lanes[0])
	return message{c.param("msg_base"), c.param("msg_len"), c.param("bytesHashed")}
}

// paddedLength returns a number of bytes that has as many whole blocks as the message m
// has with its marker and its length.
func (c *compressor) paddedLength(m message) literal {
	n := c.newGeneral()
	c.do("ADD", imm(c.LengthSize()+c.BlockSize()), m.length, n)
	return n
}

// compressMessage compresses the whole blocks among the first byteCount bytes of the padded
// message m. It overwrites byteCount and the registers of m.
func (c *compressor) compressMessage(m message, byteCount literal) {
	blocks, totalLength := byteCount, m.bytesHashed
	c.do("LSR", imm(c.BlockSizeLog2()), blocks)
	c.do("ADD", m.length, totalLength)
	c.compressFrom([]blockReader{{c, m.start, m.length, totalLength}}, blocks)
}
