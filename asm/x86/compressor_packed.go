package x86

import (
	"slices"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// A packedCompressor runs SHA-2's rounds for one message in AVX-512, with two working
// variables packed into each register. A round computes two new words, in much the
// same way:
//
//	e[t+1] = Σ1(e[t]) +  Ch(e[t], e[t-1], e[t-2]) + a[t-3] + e[t-3] + K[t] + W[t]
//	a[t+1] = Σ0(a[t]) + Maj(a[t], a[t-1], a[t-2]) + e[t+1] - a[t-3]
//
// So the register x[t] holds e[t] and a[t-2] in its two lowest words, which are called its
// e half and its a half. One step of twelve instructions computes both halves of x[t+1].
// Because a is two rounds behind, what each half needs from the other (a[t-3] and e[t-1])
// is already in x[t-1], and the shuffle that fetches it delays nothing. The price is two
// more steps: the first two compute only e, and the last two only a.
type packedCompressor struct {
	oneLane
	row          simd          // arithmetic on 16-byte registers
	x            [4]Op         // x[t], x[t-1], x[t-2] and x[t-3]
	eHalf, aHalf OpmaskVirtual // each selects one half of an x
	rotations    [3]Op         // the counts of Σ1 in the e half, and of Σ0 in the a half
	zero         Op
}

// packedWords has the indexes of the two state words that each x holds between blocks.
// They are e and c, f and d, g and a, and h and b. The words b and a wait beside h and g
// because the first two steps replace only those e halves, which puts b and a in place.
var packedWords = [4][2]int{{4, 2}, {5, 3}, {6, 0}, {7, 1}}

func newPackedCompressor(k kernel) compressor {
	p := &packedCompressor{row: simd{k}, eHalf: K(), aHalf: K(), zero: k.zeroRow()}
	p.oneLane, p.row.vectorBytes = newOneLane(k, p.updateState), rowSize
	KMOVW(inRegister(U32(0b01)).As32(), p.eHalf)
	KMOVW(inRegister(U32(0b10)).As32(), p.aHalf)
	var counts []uint64
	for i := range p.rotations {
		counts = append(counts, uint64(k.Σ1[i]), uint64(k.Σ0[i]))
	}
	for i, row := range rowsAt(k.wordTable("rotations", counts, 2, rowSize), len(p.rotations)) {
		p.rotations[i] = p.row.load(row)
	}
	return p
}

func (p *packedCompressor) setState(from func(lane int) Mem) {
	src := from(0)
	for i, words := range packedWords {
		x := XMM()
		byWordSize(p.kernel, VPBROADCASTD, VPBROADCASTQ)(src.Offset(words[0]*p.WordSize), x)
		byWordSize(p.kernel, VPBROADCASTD, VPBROADCASTQ)(src.Offset(words[1]*p.WordSize), p.aHalf, x)
		p.x[i] = p.row.bitwise(shuffle, x, byteSwap(p.WordSize))
	}
}

func (p *packedCompressor) getState(to func(lane, i int, row VecVirtual)) {
	zip := func(op func(...Op), x, y Op) Op { return p.row.result(func(dst Op) { op(y, x, dst) }) }
	ec, fd, ga, hb := p.x[0], p.x[1], p.x[2], p.x[3]
	var rows []Op
	if p.WordSize == 8 {
		rows = []Op{zip(VPUNPCKHQDQ, ga, hb), zip(VPUNPCKHQDQ, ec, fd), zip(VPUNPCKLQDQ, ec, fd), zip(VPUNPCKLQDQ, ga, hb)}
	} else {
		efcd, ghab := zip(VPUNPCKLDQ, ec, fd), zip(VPUNPCKLDQ, ga, hb)
		rows = []Op{zip(VPUNPCKHQDQ, ghab, efcd), zip(VPUNPCKLQDQ, efcd, ghab)}
	}
	for i, row := range rows {
		to(0, i, p.row.bitwise(shuffle, row, byteSwap(p.WordSize)).(VecVirtual))
	}
}

// updateState runs the rounds of one block, and adds the state from before them to
// their result. w holds the first sixteen words of the schedule, which it extends on the
// way, or is nil if the whole schedule is already on the stack.
func (p *packedCompressor) updateState(w []Op) {
	stateRegisters, before := p.x, p.x
	for i, x := range p.x {
		before[i] = p.row.copy(x)
	}
	wk := p.beginSchedule(w)
	// steps emits count steps. first counts schedule words from wk, which the loops advance.
	steps := func(first, count int, onlyHalf ...Op) {
		for t := first; t < first+count; t++ {
			p.step(p.scheduleWord(at(wk), t), onlyHalf...)
		}
	}
	steps(0, 2, p.eHalf)
	if w != nil {
		k := address(p.constants())
		p.loopRounds(wk, p.Rounds()-16, 16, func() {
			sha2ExtendSchedule(&p.oneLane, w, k, wk, func(from, n int) { steps(2+from, n) })
		})
	} else {
		p.loopRounds(wk, p.Rounds()-16, 8, func() { steps(2, 8) })
	}
	steps(2, 14)
	steps(0, 2, p.aHalf) // the a half does not use the schedule, so any words will do

	// The last two steps rotated the array p.x by two places, and changed only a halves.
	// So each pair of words is now two places from where it started.
	var after [4]Op
	for i := range p.x {
		after[i] = p.row.add(before[i], p.x[(i+2)%4])
	}
	for i, x := range after {
		p.row.store(x, stateRegisters[i])
	}
	p.x = stateRegisters
}

// step replaces x[t-3] by x[t+1], given W[t]+K[t] in wk. If there is a mask in onlyHalf,
// it replaces only that half. Of the orders of these instructions that were timed on Ice
// Lake, this one was the fastest.
func (p *packedCompressor) step(wk Mem, onlyHalf ...Op) {
	comment("e, a = Σ1(e) + Ch + d + h + W + K, Σ0(a) + Maj + e - d")
	v, x := p.row, p.x
	do := func(op32, op64 func(...Op), operands ...Op) {
		emit(func() { byWordSize(p.kernel, op32, op64)(operands...) })
	}
	rotated := func(i int) Op {
		return v.result(func(dst Op) { byWordSize(p.kernel, VPRORVD, VPRORVQ)(p.rotations[i], x[0], dst) })
	}

	first, second := rotated(0), rotated(1)
	chAndMaj := v.copy(x[2])
	do(VPTERNLOGD, VPTERNLOGQ, truthTable(ch), x[0], x[1], p.eHalf, chAndMaj)
	third := rotated(2)

	sum := x[3]
	if onlyHalf != nil {
		sum = v.copy(sum)
	}
	do(VPSUBD, VPSUBQ, sum, p.zero, p.aHalf, sum)
	do(VPADDD_BCST, VPADDQ_BCST, wk, sum, p.eHalf, sum)
	swapHalves := byWordSize[U8](p.kernel, 0b10_11_00_01, 0b01_00_11_10)
	sum = v.add(sum, v.result(func(dst Op) { VPSHUFD(swapHalves, x[1], dst) }))

	do(VPTERNLOGD, VPTERNLOGQ, truthTable(maj), x[0], x[1], p.aHalf, chAndMaj)
	Σ := v.ternary(parity, third, second, first)
	do(VPADDD, VPADDQ, slices.Concat([]Op{Σ, v.add(sum, chAndMaj)}, onlyHalf, x[3:])...)
	p.x = [4]Op{x[3], x[0], x[1], x[2]}
}
