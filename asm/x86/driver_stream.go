package x86

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// streamDriver is the whole of hashing one message, short or long.
func streamDriver(k kernel) {
	c := k.newCore()
	k.absorbMessage(c, func(length, paddedLength Register) {
		CMPQ(resolve(Param("padding")), U8(0)) // kernel.Pad
		CMOVQNE(length, paddedLength)
	})
	k.storeStates(c, param("out"))
}

// absorbMessage takes c from the parameter in through the parameter msg. The code
// from skipPadding may replace the padded length with the plain one.
func (k kernel) absorbMessage(c core, skipPadding func(length, paddedLength Register)) {
	in, msg := param("in"), Param("msg")
	c.setState(func(int) Mem { return at(in) })
	next, left, before := Load(msg.Base(), GP64()), Load(msg.Len(), GP64()), param("before")

	// Count the blocks with a marker and a length, rounding up.
	blocks := address(at(left).Offset(1 + k.LengthSize() + k.BlockSize() - 1))
	skipPadding(left, blocks)
	SHRQ(U8(k.BlockShift()), blocks)

	bits := before
	ADDQ(left, bits)
	SHLQ(U8(3), bits)
	c.(fedCore).absorb([]feed{{k, next, left, bits}}, blocks)
}
