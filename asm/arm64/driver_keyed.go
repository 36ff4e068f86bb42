package arm64

// padsDriver absorbs HMAC's two key blocks side by side.
func padsDriver(c *core) {
	inner, outer := c.lanes[0], c.lanes[1]
	key, ipad, opad := inner.w, c.wk, c.temp
	feed{c, c.param("key_base"), c.param("key_len"), ""}.nextBlock(key)
	c.swap(key, key)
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

// macDriver is the end of an HMAC whose digest is the whole state: the inner
// digest goes into the outer hash without leaving the registers.
func macDriver(c *core) {
	c.absorbMessage(func(_, _ literal) {})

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

// padDigest makes a lane's block of its state and the words at padding. The
// rows within size bytes are all state, and merge adds the state to the others.
func (c *core) padDigest(l lane, size int, padding mem, merge func(row int)) {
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
