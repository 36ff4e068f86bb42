package arm64

// padsJob compresses HMAC's two key blocks, key^ipad and key^opad, in two lanes.
func padsJob(c *compressor) {
	inner, outer := c.lanes[0], c.lanes[1]
	key, ipad, opad := inner.w, c.wk, c.temp
	blockReader{c, c.param("key_base"), c.param("key_len"), ""}.nextBlock(key)
	c.swapBytes(key, key)
	c.do("VMOVI", imm(0x36), ipad.bytes())
	c.do("VMOVI", imm(0x5c), opad.bytes())
	for i, row := range key {
		c.bitwise("VEOR", opad, row, outer.w[i])
		c.bitwise("VEOR", ipad, row, inner.w[i])
	}
	iv := at(c.param("iv"))
	c.loadState(iv, inner)
	c.loadState(iv, outer)
	c.compress()
	out := at(c.param("out"))
	c.storeState(inner, out.field("Pads_Inner"))
	c.storeState(outer, out.field("Pads_Outer"))
}

// macJob ends an HMAC whose digest is the whole state. The inner digest goes into the
// outer hash without leaving the registers.
func macJob(c *compressor) {
	m := c.loadMessage()
	c.compressMessage(m, c.paddedLength(m))

	l, padding := c.lanes[0], make([]uint64, 16)
	padding[c.StateWords] = 1 << (c.WordBits() - 1)
	padding[15] = uint64(8 * (c.BlockSize() + c.StateSize()))
	c.padDigest(l, c.StateSize(), c.table("digestPadding", c.WordSize, padding), func(i int) {
		c.bitwise("VORR", l.state[i], l.w[i], l.w[i]) // there are zeros past the state
	})
	c.loadState(at(c.param("outer")), l)
	c.compress()
	c.storeState(l, at(c.param("out")))
}

// padDigest builds the next block of the lane l from its state and the block at padding.
// The rows that lie within the first size bytes are copies of the state. The other rows
// come from padding, and merge is called for each of them that also overlaps the state.
func (c *compressor) padDigest(l lane, size int, padding mem, merge func(row int)) {
	whole := size / rowSize
	c.loadRows(padding.row(whole), l.w[whole:])
	for i, x := range l.state {
		if i < whole {
			c.move(x, l.w[i])
		} else {
			merge(i)
		}
	}
}
