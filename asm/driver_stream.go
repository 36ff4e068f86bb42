package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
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
	next, left, bits := Load(msg.Base(), GP64()), Load(msg.Len(), GP64()), param("before")
	blocks := address(at(left).Offset(a.blockSize() + a.lengthSize()))
	TESTQ(U32(1), bits)
	CMOVQNE(left, blocks)
	SHRQ(U8(a.blockShift()), blocks)
	ADDQ(left, bits)
	SHLQ(U8(3), bits)
	c.absorb([]feed{{a, next, left, bits}}, blocks)
}
