package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// vex selects the encoding of operations on rows. SHA-NI kernels must run
// where there is no AVX, and AVX2 kernels must not mix in legacy SSE, so code
// that serves both goes through this file.
var vex bool

func moveRow(src, dst Op) {
	if vex {
		VMOVDQU(src, dst)
	} else {
		MOVOU(src, dst)
	}
}

// copyRow returns a new register that holds src, which need not be aligned.
func copyRow(src Op) VecVirtual {
	x := XMM()
	moveRow(src, x)
	return x
}

// rowOp makes "dst = dst op src" from an instruction's two encodings. A src in
// memory must be aligned.
func rowOp(sse func(src, dst Op), avx func(src, a, dst Op)) func(src, dst Op) {
	return func(src, dst Op) {
		if vex {
			avx(src, dst, dst)
		} else {
			sse(src, dst)
		}
	}
}

var (
	andRow     = rowOp(PAND, VPAND)
	orRow      = rowOp(POR, VPOR)
	xorRow     = rowOp(PXOR, VPXOR)
	shuffleRow = rowOp(PSHUFB, func(mask, a, dst Op) { VPSHUFB(mask, a, dst) })
)

func zeroRow() VecVirtual {
	x := XMM()
	xorRow(x, x)
	return x
}

// insert sets element i of x, whose elements have the given size.
func insert(size, i int, src Op, x VecVirtual) {
	if vex {
		map[int]func(_, _, _, _ Op){1: VPINSRB, 4: VPINSRD, 8: VPINSRQ}[size](U8(i), src, x, x)
	} else {
		map[int]func(_, _, _ Op){1: PINSRB, 4: PINSRD, 8: PINSRQ}[size](U8(i), src, x)
	}
}

// rowsAt returns the n rows that start at m.
func rowsAt(m Mem, n int) []Op {
	rows := make([]Op, n)
	for i := range rows {
		rows[i] = m.Offset(i * rowSize)
	}
	return rows
}

// storeStateRow writes row i of a state to m, and nothing past the state's
// end: SHA-1's second row is one word.
func (a *algorithm) storeStateRow(x Register, i int, m Mem) {
	switch dst := m.Offset(i * rowSize); {
	case (i+1)*rowSize <= a.stateSize():
		moveRow(x, dst)
	case vex:
		VMOVD(x, dst)
	default:
		MOVSS(x, dst)
	}
}
