package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// streamKernel is the whole of hashing one message, short or long.
func streamKernel(a *algorithm, isa string, v variant) {
	function(a.name+isa, "func(out *byte, in *State, msg []byte, before uint64)",
		"compresses msg into in, giving out. It pads msg unless before is odd.", func() {
			c := v.core()
			a.absorbMessage(c)
			a.storeStates(c, param("out"))
			leave()
		})
}

// absorbMessage takes c from the parameter in through the parameter msg.
func (a *algorithm) absorbMessage(c core) {
	in, msg := param("in"), Param("msg")
	c.setState(func(int) Mem { return at(in) })
	next, left, before := Load(msg.Base(), GP64()), Load(msg.Len(), GP64()), param("before")

	// Count the blocks with a marker and a length, rounding up. An odd before
	// asks for no padding: then msg is whole blocks, and the loop stops after them.
	blocks := address(at(left).Offset(1 + a.lengthSize() + a.blockSize() - 1))
	TESTQ(U32(1), before)
	CMOVQNE(left, blocks)
	SHRQ(U8(a.blockShift()), blocks)

	bits := before
	ADDQ(left, bits)
	SHLQ(U8(3), bits)
	c.absorb([]feed{{a, next, left, bits}}, blocks)
}
