package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// vectorRounds emits all rounds on the working variables, and returns where
// they end up. The block is in v.w(0) to v.w(15), unless wk points to W[t]+K[t].
type vectorRounds func(v *vector, state []Op, wk Register) []Op

// The vector core is the standard's algorithm with a vector in place of every
// word: element i of each belongs to lane i.
type vector struct {
	simd
	emitRounds vectorRounds
	lanes      int
	state      []Op
	stack      Mem // the last sixteen W, then the state before the block
}

func newVector(a *algorithm, rounds vectorRounds) core {
	return &vector{
		simd: simd{a}, emitRounds: rounds, lanes: vectorBytes / a.wordSize,
		stack: at(newArena((16 + a.stateWords) * vectorBytes).base()),
	}
}

func (v *vector) w(t int) Mem { return v.stack.Offset(t % 16 * vectorBytes) }

func (v *vector) setState(from func(int) Mem) {
	rows := perLane(v.lanes, func(lane int) []Op { return rowsAt(from(lane), v.stateRows()) })
	v.state = nil
	for i := range v.stateRows() {
		v.state = append(v.state, v.gather(rows, i)...)
	}
	v.state = v.state[:v.stateWords]
}

func (v *vector) getState(to func(int, int, VecVirtual)) {
	n := v.rowWords()
	for i := range v.stateRows() {
		words := make([]Op, n)
		for j := range words {
			words[j] = v.state[min(i*n+j, v.stateWords-1)] // SHA-1 has too few; any will do
		}
		for lane, x := range v.transpose(words) {
			both, upper := YMM(), XMM()
			VPSHUFB(byteSwap(v.wordSize), x, both)
			VEXTRACTI128(U8(1), both, upper)
			to(lane, i, both.AsX().(VecVirtual))
			to(lane+n, i, upper)
		}
	}
}

func (v *vector) absorb(feeds []feed, count Register) {
	countDown(count, func() {
		v.compress(func(lane int) []Op { return rowsAt(at(feeds[lane].inMemory()), v.blockRows()) })
	})
}

func (v *vector) compress(block func(int) []Op) {
	rows := perLane(v.lanes, block)
	for i := range v.blockRows() {
		for j, x := range v.gather(rows, i) {
			VMOVDQA(x, v.w(i*v.rowWords()+j))
		}
	}
	v.feedForward(nil)
}

func (v *vector) compressScheduled(wk Register) { v.feedForward(wk) }

// feedForward runs the rounds and adds the state from before them.
func (v *vector) feedForward(wk Register) {
	before := func(i int) Mem { return v.stack.Offset((16 + i) * vectorBytes) }
	for i, x := range v.state {
		VMOVDQA(x, before(i))
	}
	for i, x := range v.emitRounds(v, v.state, wk) {
		v.addTo(v.state[i], x, before(i))
	}
}

// gather turns row i of every lane into one vector for each word of that row.
// The loads put each lane in the right half, so that no shuffle crosses halves.
func (v *vector) gather(rows [][]Op, i int) []Op {
	x := make([]Op, v.rowWords())
	for lane := range x {
		x[lane] = v.join(rows[lane][i], rows[lane+len(x)][i])
	}
	return v.transpose(x)
}

// transpose mirrors the square of words in each half of the vectors x.
func (v *vector) transpose(x []Op) []Op {
	zip := func(low, high func(...Op), a, b Op) []Op {
		lo, hi := YMM(), YMM()
		low(b, a, lo)
		high(b, a, hi)
		return []Op{lo, hi}
	}
	if len(x) == 2 {
		return zip(VPUNPCKLQDQ, VPUNPCKHQDQ, x[0], x[1])
	}
	p, q := zip(VPUNPCKLDQ, VPUNPCKHDQ, x[0], x[1]), zip(VPUNPCKLDQ, VPUNPCKHDQ, x[2], x[3])
	return append(zip(VPUNPCKLQDQ, VPUNPCKHQDQ, p[0], q[0]), zip(VPUNPCKLQDQ, VPUNPCKHQDQ, p[1], q[1])...)
}
