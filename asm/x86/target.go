package x86

import (
	"log"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
	avox86 "github.com/mmcloughlin/avo/x86"
)

// An encoding is a format of vector instructions. A kernel keeps to one: SHA-NI must run on
// CPUs without AVX, wide AVX must not mix with SSE, and only EVEX can name the registers
// above 15, which Avo assigns whenever it runs out of the others.
type encoding int

const (
	legacy encoding = iota // SSE
	vex                    // AVX and AVX2
	evex                   // AVX-512
)

// A target is the kind of vectors that a kernel is written for. Its methods emit the
// instructions whose names depend on the encoding.
type target struct {
	encoding    encoding
	vectorBytes int

	// scheduleEncoding is for a SHA-NI kernel, which may compute part of its schedule in
	// another encoding than legacy, as long as it keeps to single rows.
	scheduleEncoding encoding
}

// newVector returns a new virtual register of the target's width.
func (t target) newVector() VecVirtual {
	if t.vectorBytes == 64 {
		return ZMM()
	}
	if t.vectorBytes == 32 {
		return YMM()
	}
	return XMM()
}

// enter begins a function. A CPU stalls at every change between SSE and AVX while the upper
// halves of the YMM registers are in use, and the caller may have left them so.
func (t target) enter() {
	if t.scheduleEncoding != legacy {
		VZEROUPPER()
	}
}

// leave returns from a function. It first clears the upper halves of the YMM registers,
// because Intel CPUs run SSE code and SHA-NI many times slower while those are in use.
//
// An AVX-512 kernel also clears the registers from 16 up. They may hold a keyed state, and
// Go code can neither clear them nor is likely to overwrite them.
func (t target) leave() {
	if t.encoding == evex {
		for _, x := range []Register{X16, X17, X18, X19, X20, X21, X22, X23, X24, X25, X26, X27, X28, X29, X30, X31} {
			t.clear(x)
		}
	}
	if t.encoding != legacy {
		VZEROUPPER()
	}
	RET()
}

// move copies a row or a vector, which need not be aligned.
func (t target) move(src, dst Op) {
	switch t.encoding {
	case legacy:
		MOVOU(src, dst)
	case vex:
		VMOVDQU(src, dst)
	case evex:
		VMOVDQU64(src, dst)
	}
}

// copyRow returns a new register that holds src.
func (t target) copyRow(src Op) VecVirtual {
	x := XMM()
	t.move(src, x)
	return x
}

// A bitwise holds the three encodings of an instruction that does not depend on the word size.
type bitwise struct {
	legacy func(src, dst Op)
	vex    func(y, x, dst Op)
	evex   func(...Op)
}

var (
	and     = bitwise{PAND, VPAND, VPANDD}
	or      = bitwise{POR, VPOR, VPORD}
	xor     = bitwise{PXOR, VPXOR, VPXORD}
	shuffle = bitwise{PSHUFB, func(mask, x, dst Op) { VPSHUFB(mask, x, dst) }, VPSHUFB}
)

// apply emits "dst = x op y". In the legacy encoding, dst must be x, and if y is in memory
// it must be aligned.
func (t target) apply(op bitwise, y, x, dst Op) {
	switch t.encoding {
	case legacy:
		op.legacy(y, dst)
	case vex:
		op.vex(y, x, dst)
	case evex:
		op.evex(y, x, dst)
	}
}

// update emits "dst = dst op src".
func (t target) update(op bitwise, src, dst Op) { t.apply(op, src, dst, dst) }

// zeroRow returns a new register that holds a row of zeros.
func (t target) zeroRow() VecVirtual {
	x := XMM()
	t.clear(x)
	return x
}

// clear sets the register x to zero, in a way that tells Avo that its old value is not needed.
func (t target) clear(x Register) {
	if t.encoding != evex {
		t.update(xor, x, x)
		return
	}
	instruction, err := avox86.VPXORD(x, x, x)
	if err != nil {
		log.Fatal(err)
	}
	instruction.CancellingInputs = true // Avo knows this of the older forms only
	Instruction(instruction)
}

// insert sets element i of the row x to src. The elements have size bytes.
func (t target) insert(size, i int, src Op, x VecVirtual) {
	if t.encoding == legacy {
		map[int]func(_, _, _ Op){1: PINSRB, 4: PINSRD, 8: PINSRQ}[size](U8(i), src, x)
	} else {
		map[int]func(_, _, _, _ Op){1: VPINSRB, 4: VPINSRD, 8: VPINSRQ}[size](U8(i), src, x, x)
	}
}

// joinRows returns a vector that consists of the given rows, the first one lowest.
func (t target) joinRows(rows []Op) VecVirtual {
	x := t.newVector()
	switch {
	case !IsMem(rows[0]):
		t.clear(x) // tells Avo that the upper rows are not live
		t.move(rows[0], x.AsX())
	case t.encoding == vex:
		VBROADCASTI128(rows[0], x)
	default:
		VBROADCASTI32X4(rows[0], x)
	}
	for i, row := range rows[1:] {
		if t.encoding == vex {
			VINSERTI128(U8(1+i), row, x, x)
		} else {
			VINSERTI32X4(U8(1+i), row, x, x)
		}
	}
	return x
}

// rowOf returns row i of the vector x.
func (t target) rowOf(x VecVirtual, i int) VecVirtual {
	if i == 0 {
		return x.AsX().(VecVirtual)
	}
	row := XMM()
	if t.encoding == vex {
		VEXTRACTI128(U8(i), x, row)
	} else {
		VEXTRACTI32X4(U8(i), x, row)
	}
	return row
}

// rowsAt returns the n rows that start at m.
func rowsAt(m Mem, n int) []Op {
	rows := make([]Op, n)
	for i := range rows {
		rows[i] = m.Offset(i * rowSize)
	}
	return rows
}

// storeStateRow writes x as row i of the state at m. It writes nothing past the end of the
// state, which matters for SHA-1, whose second row has one word.
func (k kernel) storeStateRow(x Register, i int, m Mem) {
	switch dst := m.Offset(i * rowSize); {
	case (i+1)*rowSize <= k.StateSize():
		k.move(x, dst)
	case k.encoding == legacy:
		MOVSS(x, dst)
	default:
		VMOVD(x, dst)
	}
}
