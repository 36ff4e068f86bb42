package arm64

// A blockReader reads one message block by block, and pads the blocks at its end as FIPS
// 180-4, section 5.1 says. It reads no byte outside the message. Its branches depend only on
// the length, and no byte of the message enters a general register.
type blockReader struct {
	*compressor
	next literal // the address of the next block
	left literal // the bytes from there to the end of the message; negative after the end

	// totalLength is the length of the whole message in bytes. It is empty for an HMAC key,
	// which is padded with zeros only.
	totalLength literal
}

// nextBlock loads w with the next block's bytes.
func (r blockReader) nextBlock(w list) {
	lastBlocks, loaded := r.newLabel("lastBlocks"), r.newLabel("loaded")
	r.do("SUBS", imm(r.BlockSize()), r.left)
	r.do("BLT", lastBlocks)
	r.loadAndAdvance(r.next, w)
	r.placeLabel(loaded)
	r.coldPaths = append(r.coldPaths, func() {
		r.placeLabel(lastBlocks)
		r.pad(w)
		r.do("B", loaded)
	})
}

// pad fills w with a block that has less than a block of the message. It works backwards
// from the marker byte 0x80. For each bit that is set in the number of bytes left, it moves
// what it has towards the end, and loads that many bytes in front.
func (r blockReader) pad(w list) {
	n, scratch := r.newGeneral(), r.newGeneral()
	for _, row := range w {
		r.do("VMOVI", imm(0), row.bytes())
	}
	r.do("ADDS", imm(r.BlockSize()), r.left, n)
	r.unless("BLT", func() {
		if r.totalLength != "" {
			r.do("MOVD", imm(0x80), scratch)
			r.do("FMOVD", scratch, w[0].float())
		}
		r.do("ADD", n, r.next)
		for bit := range r.BlockSizeLog2() {
			r.ifBit(n, bit, func() { r.prepend(1<<bit, w) })
		}
	})
	if r.totalLength != "" {
		r.do("CMP", imm(r.BlockSize()-r.LengthSize()), n)
		r.unless("BGE", func() {
			r.do("LSL", imm(3), r.totalLength, scratch)
			r.do("REV", scratch, scratch)
			r.do("VMOV", scratch, w[len(w)-1].element(8, 1))
		})
	}
}

// prepend moves r.next back by size bytes, and puts those bytes in front of what w holds,
// which is at most size bytes.
func (r blockReader) prepend(size int, w list) {
	r.do("SUB", imm(size), r.next)
	if size < rowSize {
		r.window(rowSize-size, w[0], w[0], w[0])
		r.do("VLD1", at(r.next), w[0].element(size, 0))
		return
	}
	front := w[:size/rowSize]
	for i, row := range front {
		r.move(row, w[len(front)+i])
	}
	r.do("VLD1", at(r.next), front)
}
