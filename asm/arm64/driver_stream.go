package arm64

// streamDriver is the whole of hashing one message, short or long.
func streamDriver(c *core) {
	c.absorbMessage(func(length, paddedLength literal) {
		c.do("CMP", imm(0), c.param("padding")) // kernel.Pad
		c.do("CSEL", literal("NE"), length, paddedLength, paddedLength)
	})
	c.storeState(c.lanes[0], at(c.param("out")))
}

// absorbMessage takes c from the parameter in through the parameter msg. The code
// from skipPadding may replace the padded length with the plain one.
func (c *core) absorbMessage(skipPadding func(length, paddedLength literal)) {
	c.loadState(at(c.param("in")), c.lanes[0])
	next, left, before, blocks := c.param("msg_base"), c.param("msg_len"), c.param("before"), c.general()

	// Count the blocks with a marker and a length, rounding up.
	c.do("ADD", imm(1+c.LengthSize()+c.BlockSize()-1), left, blocks)
	skipPadding(left, blocks)
	c.do("LSR", imm(c.BlockShift()), blocks)

	total := before
	c.do("ADD", left, total)
	c.absorb([]feed{{c, next, left, total}}, blocks)
}
