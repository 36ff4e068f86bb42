package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

const vectorBytes = 32

// simd is arithmetic on vectors of an algorithm's words. Each operation leaves
// its operands alone and returns a new register; Avo assigns the real ones.
type simd struct{ *algorithm }

// result issues an instruction that writes a new register.
func result(emit func(dst Op)) Op {
	dst := YMM()
	issue(func() { emit(dst) })
	return dst
}

func (v simd) load(m Op) Op    { return result(func(dst Op) { VMOVDQA(m, dst) }) }
func (v simd) store(x, dst Op) { issue(func() { VMOVDQA(x, dst) }) }

// fold combines operands from left to right. Any of them may be in memory.
func (v simd) fold(op func(a, b, dst Op), x Op, rest []Op) Op {
	if IsMem(x) {
		x = v.load(x)
	}
	for _, y := range rest {
		a := x
		x = result(func(dst Op) { op(y, a, dst) })
	}
	return x
}

func (v simd) xor(x Op, rest ...Op) Op { return v.fold(VPXOR, x, rest) }
func (v simd) and(x Op, rest ...Op) Op { return v.fold(VPAND, x, rest) }

func (v simd) add(x Op, rest ...Op) Op {
	return v.fold(func(a, b, dst Op) { bySize(v.algorithm, VPADDD, VPADDQ)(a, b, dst) }, x, rest)
}

// addTo is add for a result that a loop expects in a certain register.
func (v simd) addTo(dst, x, y Op) { issue(func() { bySize(v.algorithm, VPADDD, VPADDQ)(y, x, dst) }) }

func (v simd) shr(x Op, n int) Op {
	return result(func(dst Op) { bySize(v.algorithm, VPSRLD, VPSRLQ)(U8(n), x, dst) })
}

func (v simd) shl(x Op, n int) Op {
	if n == 1 {
		return v.add(x, x) // more ports can add than shift
	}
	return result(func(dst Op) { bySize(v.algorithm, VPSLLD, VPSLLQ)(U8(n), x, dst) })
}

// shuffle takes byte i of each row from byte from(i), or zero if that is negative.
func (v simd) shuffle(x Op, name string, from func(i int) int) Op {
	return result(func(dst Op) { VPSHUFB(shuffleTable(name, from), x, dst) })
}

// rotr takes two shifts, since AVX2 cannot rotate, except by whole bytes.
func (v simd) rotr(x Op, n int) Op {
	if n == 8 {
		return v.shuffle(x, "rotr8", func(i int) int { return i - i%v.wordSize + (i+1)%v.wordSize })
	}
	return v.xor(v.shr(x, n), v.shl(x, v.wordBits()-n))
}

func (v simd) rotl(x Op, n int) Op { return v.rotr(x, v.wordBits()-n) }

func (v simd) ch(x, y, z Op) Op { return v.xor(v.and(v.xor(y, z), x), z) }

func (v simd) Σ(x Op, by [3]int) Op {
	return v.xor(v.xor(v.rotr(x, by[0]), v.rotr(x, by[1])), v.rotr(x, by[2]))
}

func (v simd) σ(x Op, by [3]int) Op {
	return v.xor(v.xor(v.shr(x, by[2]), v.rotr(x, by[0])), v.rotr(x, by[1]))
}

// window returns the row that starts so many words into lo and runs on into hi.
func (v simd) window(lo, hi Op, words int) Op {
	return result(func(dst Op) { VPALIGNR(U8(words*v.wordSize), lo, hi, dst) })
}

// join returns a vector of two rows of big-endian bytes, as words.
func (v simd) join(lo, hi Op) Op {
	x := YMM()
	if IsMem(lo) {
		VBROADCASTI128(lo, x)
	} else {
		VPXOR(x, x, x) // tells Avo that the upper half is not live
		VMOVDQA(lo, x.AsX())
	}
	VINSERTI128(U8(1), hi, x, x)
	VPSHUFB(byteSwap(v.wordSize), x, x)
	return x
}
