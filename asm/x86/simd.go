package x86

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// simd is arithmetic on vectors of an algorithm's words. Unless its comment says otherwise,
// an operation leaves its operands alone and returns a new virtual register. Avo assigns
// the real registers afterwards.
type simd struct{ kernel }

// elements returns the number of words in a vector.
func (v simd) elements() int { return v.vectorBytes / v.WordSize }

// result emits an instruction that writes a new register, and returns that register.
func (v simd) result(instruction func(dst Op)) Op {
	dst := v.newVector()
	emit(func() { instruction(dst) })
	return dst
}

// copy returns a new register that holds x.
func (v simd) copy(x Op) Op { return v.result(func(dst Op) { v.move(x, dst) }) }

// store copies x to dst. Either or both may be in memory.
func (v simd) store(x, dst Op) {
	if IsMem(dst) {
		x = v.load(x)
	}
	emit(func() { v.move(x, dst) })
}

// load returns x if it is a register, and otherwise a new register that holds it.
func (v simd) load(x Op) Op {
	if IsMem(x) {
		return v.copy(x)
	}
	return x
}

// reduce combines x and the rest with op, from left to right. Any of them may be in memory.
func (v simd) reduce(op func(y, x, dst Op), x Op, rest []Op) Op {
	x = v.load(x)
	for _, y := range rest {
		left := x
		x = v.result(func(dst Op) { op(y, left, dst) })
	}
	return x
}

func (v simd) bitwise(op bitwise, x Op, rest ...Op) Op {
	return v.reduce(func(y, x, dst Op) { v.apply(op, y, x, dst) }, x, rest)
}

func (v simd) xor(x Op, rest ...Op) Op { return v.bitwise(xor, x, rest...) }
func (v simd) and(x Op, rest ...Op) Op { return v.bitwise(and, x, rest...) }

func (v simd) add(x Op, rest ...Op) Op {
	return v.reduce(func(y, x, dst Op) { byWordSize(v.kernel, VPADDD, VPADDQ)(y, x, dst) }, x, rest)
}

// addTo writes x + y to dst, for a result that a loop expects in a certain place.
func (v simd) addTo(dst, x, y Op) {
	if IsMem(dst) {
		v.store(v.add(x, y), dst)
	} else {
		emit(func() { byWordSize(v.kernel, VPADDD, VPADDQ)(y, x, dst) })
	}
}

// broadcast returns a vector that has a word from memory in every element.
func (v simd) broadcast(word Mem) Op {
	return v.result(func(dst Op) { byWordSize(v.kernel, VPBROADCASTD, VPBROADCASTQ)(word, dst) })
}

// addBroadcast adds a word from memory to every element of x. It needs AVX-512.
func (v simd) addBroadcast(x Op, word Mem) Op {
	return v.result(func(dst Op) { byWordSize(v.kernel, VPADDD_BCST, VPADDQ_BCST)(word, x, dst) })
}

func (v simd) shr(x Op, n int) Op {
	return v.result(func(dst Op) { byWordSize(v.kernel, VPSRLD, VPSRLQ)(U8(n), x, dst) })
}

func (v simd) shl(x Op, n int) Op {
	if n == 1 {
		return v.add(x, x) // more of a CPU's units can add than can shift
	}
	return v.result(func(dst Op) { byWordSize(v.kernel, VPSLLD, VPSLLQ)(U8(n), x, dst) })
}

// shuffle takes byte i of each row from byte from(i), or zero if that is negative.
func (v simd) shuffle(x Op, name string, from func(i int) int) Op {
	return v.bitwise(shuffle, x, shuffleTable(name, from))
}

// rotr rotates each word right by n bits. AVX2 needs two shifts for that, unless it can
// move whole bytes.
func (v simd) rotr(x Op, n int) Op {
	switch {
	case v.encoding == evex:
		return v.result(func(dst Op) { byWordSize(v.kernel, VPRORD, VPRORQ)(U8(n), x, dst) })
	case n == 8:
		return v.shuffle(x, "rotr8", func(i int) int { return i - i%v.WordSize + (i+1)%v.WordSize })
	}
	return v.xor(v.shr(x, n), v.shl(x, v.WordBits()-n))
}

func (v simd) rotl(x Op, n int) Op { return v.rotr(x, v.WordBits()-n) }

// A logicFunction is a bitwise function of three arguments.
type logicFunction func(x, y, z uint8) uint8

// These are the logic functions of FIPS 180-4, section 4.1.

func parity(x, y, z uint8) uint8 { return x ^ y ^ z }
func ch(x, y, z uint8) uint8     { return x&y ^ ^x&z }
func maj(x, y, z uint8) uint8    { return x&y ^ x&z ^ y&z }

// truthTable returns the operand that makes VPTERNLOG compute f.
func truthTable(f logicFunction) U8 { return U8(f(0b10101010, 0b11001100, 0b11110000)) }

// ternary overwrites z with f(x, y, z), and returns z. It needs AVX-512. Only x may be in memory.
func (v simd) ternary(f logicFunction, x, y, z Op) Op {
	emit(func() { VPTERNLOGD(truthTable(f), x, y, z) })
	return z
}

// xor3 returns x ^ y ^ z(), and may overwrite x. It calls z as late as it can, so that AVX2
// needs one register fewer.
func (v simd) xor3(x, y Op, z func() Op) Op {
	if v.encoding == evex {
		return v.ternary(parity, z(), v.load(y), v.load(x))
	}
	return v.xor(v.xor(x, y), z())
}

func (v simd) parity(x, y, z Op) Op { return v.xor(y, z, x) }

func (v simd) ch(x, y, z Op) Op {
	if v.encoding == evex {
		return v.ternary(ch, x, y, v.copy(z))
	}
	return v.xor(v.and(v.xor(y, z), x), z)
}

func (v simd) maj(x, y, z Op) Op {
	if v.encoding == evex {
		return v.ternary(maj, x, y, v.copy(z))
	}
	return v.xor(v.and(v.xor(y, z), x), v.and(y, z))
}

// Σ returns the xor of three right rotations of x.
func (v simd) Σ(x Op, by [3]int) Op {
	return v.xor3(v.rotr(x, by[0]), v.rotr(x, by[1]), func() Op { return v.rotr(x, by[2]) })
}

// σ returns the xor of two right rotations of x and one right shift.
func (v simd) σ(x Op, by [3]int) Op {
	return v.xor3(v.shr(x, by[2]), v.rotr(x, by[0]), func() Op { return v.rotr(x, by[1]) })
}

// σFewRegisters is like σ, but in AVX2 it needs fewer registers and takes longer.
func (v simd) σFewRegisters(x Op, by [3]int) Op {
	if v.encoding == evex {
		return v.σ(x, by)
	}
	sum := v.shr(x, by[2])
	for _, n := range by[:2] {
		sum = v.xor(sum, v.shr(x, n))
		sum = v.xor(sum, v.shl(x, v.WordBits()-n))
	}
	return sum
}

// window returns the row that starts the given number of words into lo, and continues in hi.
func (v simd) window(lo, hi Op, words int) Op {
	return v.result(func(dst Op) { VPALIGNR(U8(words*v.WordSize), lo, hi, dst) })
}

// join puts rows of big-endian bytes into one vector, and converts them to words.
func (v simd) join(rows ...Op) Op {
	x := v.joinRows(rows)
	v.update(shuffle, byteSwap(v.WordSize), x)
	return x
}
