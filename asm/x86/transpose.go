package x86

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// In memory, a lane's words lie side by side. In a vector kernel, a register holds
// the same word of all the lanes of a group. This file converts between the two.

// gather reads the first wordCount words of each of g's lanes from the rows that rowsOf
// returns, and passes a vector for each word to the function to. The loads already put
// each lane into the right row of a vector, so no shuffle has to cross rows.
func (g *laneGroup) gather(wordCount int, rowsOf func(lane int) []Op, to func(word int, x Op)) {
	n := g.RowWords()
	rows, joined := make([][]Op, g.elements()), make([][]Op, (wordCount+n-1)/n)
	// join loads row i of every n-th lane, from the lane first on, into one vector.
	join := func(i, first int) {
		var each []Op
		for lane := first; lane < g.elements(); lane += n {
			each = append(each, rows[lane][i])
		}
		joined[i] = append(joined[i], g.join(each...))
	}
	// With AVX-512 there are too few general registers for the addresses of all lanes,
	// but enough vector registers for all their words. With AVX2 it is the reverse.
	laneByLane := g.encoding == evex
	for first := range n {
		for lane := first; lane < g.elements(); lane += n {
			rows[lane] = rowsOf(g.firstLane + lane)
		}
		for i := 0; laneByLane && i < len(joined); i++ {
			join(i, first)
		}
	}
	for i := range joined {
		for first := 0; !laneByLane && first < n; first++ {
			join(i, first)
		}
		for j, x := range g.transpose(joined[i])[:min(n, wordCount-i*n)] {
			to(i*n+j, x)
		}
	}
}

// scatter is the reverse of gather, for a state: it passes row i of each of g's lanes
// to the function to.
func (g *laneGroup) scatter(state []Op, to func(lane, i int, row VecVirtual)) {
	n := g.RowWords()
	for i := range g.StateRows() {
		words := make([]Op, n)
		for j := range words {
			// Any word will do for the three that SHA-1's second row lacks.
			words[j] = g.load(state[min(i*n+j, len(state)-1)])
		}
		for first, x := range g.transpose(words) {
			rows := g.bitwise(shuffle, x, byteSwap(g.WordSize)).(VecVirtual)
			for lane := first; lane < g.elements(); lane += n {
				to(g.firstLane+lane, i, g.rowOf(rows, lane/n))
			}
		}
	}
}

// transpose takes as many vectors as a row has words. Row i of all of them together
// is a square of words, and transpose mirrors each such square.
func (v simd) transpose(x []Op) []Op {
	zip := func(low, high func(...Op), a, b Op) []Op {
		return []Op{v.result(func(dst Op) { low(b, a, dst) }), v.result(func(dst Op) { high(b, a, dst) })}
	}
	if len(x) == 2 {
		return zip(VPUNPCKLQDQ, VPUNPCKHQDQ, x[0], x[1])
	}
	p, q := zip(VPUNPCKLDQ, VPUNPCKHDQ, x[0], x[1]), zip(VPUNPCKLDQ, VPUNPCKHDQ, x[2], x[3])
	return append(zip(VPUNPCKLQDQ, VPUNPCKHQDQ, p[0], q[0]), zip(VPUNPCKLQDQ, VPUNPCKHQDQ, p[1], q[1])...)
}
