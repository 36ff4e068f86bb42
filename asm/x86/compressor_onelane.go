package x86

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// oneLane is the part that the scalar and the packed compressor share. Both hash one
// message, and compute the schedules of two blocks at once while they run the rounds of
// the first. The lower row of each vector is for the first block, and the upper row for
// the second.
type oneLane struct {
	simd
	wk alignedStack // W[t]+K[t] for both blocks, whose rows alternate

	// compressBlock compresses one block. If w holds the first sixteen words of two
	// blocks, it runs the first block's rounds and completes both schedules. If w is
	// nil, it runs the second block's rounds, from the schedule that is then in wk.
	compressBlock func(w []Op)
}

func newOneLane(k kernel, compressBlock func(w []Op)) oneLane {
	return oneLane{simd{k}, k.newAlignedStack(2 * k.Rounds() * k.WordSize), compressBlock}
}

func (s *oneLane) compress(block func(lane int) []Op) {
	rows := block(0)
	s.compressBlock(s.joinBlocks(rows, rows))
}

func (s *oneLane) compressFrom(readers []blockReader, blocks Register) {
	// The rounds need all the general registers.
	r, count := readers[0], onStack(blocks)
	r.next, r.left, r.lengthBits = onStack(r.next), onStack(r.left), onStack(r.lengthBits)
	twoBlocks, haveBlocks, done := labelHere("twoBlocks"), newLabel("haveBlocks"), newLabel("done")

	// If only one block is left, it also stands in for the second.
	first := onStack(r.nextAddress())
	second := inRegister(first)
	CMPQ(count, U8(1))
	JEQ(haveBlocks)
	MOVQ(r.nextAddress(), second)
	placeLabel(haveBlocks)
	s.compressBlock(s.joinBlocks(rowsAt(at(inRegister(first)), s.BlockRows()), rowsAt(at(second), s.BlockRows())))
	DECQ(count)
	JZ(done)
	s.compressBlock(nil)
	DECQ(count)
	JNZ(twoBlocks)
	placeLabel(done)
}

// joinBlocks returns vectors of words, each with a row of the first block and the same
// row of the second.
func (s *oneLane) joinBlocks(first, second []Op) (w []Op) {
	for i := range first {
		w = append(w, s.join(first[i], second[i]))
	}
	return w
}

// beginSchedule stores the words w at the start of the schedules, and returns the address
// of the first block's schedule. If w is nil, it returns the address of the second's.
func (s *oneLane) beginSchedule(w []Op) Register {
	wk := s.wk.base()
	for i, row := range w {
		s.storeScheduleRow(row, s.constants(), at(wk), i)
	}
	if w == nil {
		ADDQ(U8(rowSize), wk)
	}
	return wk
}

// constants returns a table of K that is laid out like the two schedules.
func (s *oneLane) constants() Mem { return s.wordTable("rowK", s.K, s.RowWords(), s.vectorBytes) }

// storeScheduleRow adds row i of the constants at k to the words w, and stores the sum as
// row i of both schedules at wk.
func (s *oneLane) storeScheduleRow(w Op, k, wk Mem, i int) {
	s.store(s.add(w, k.Offset(i*s.vectorBytes)), wk.Offset(i*s.vectorBytes))
}

// scheduleWord returns the address of W[t]+K[t] in the schedule at wk.
func (s *oneLane) scheduleWord(wk Mem, t int) Mem {
	return wk.Offset(t/s.RowWords()*s.vectorBytes + t%s.RowWords()*s.WordSize)
}

// loopRounds emits a loop that runs total rounds. Its body runs perPass of them, after
// which the loop moves wk along the schedule by as many words.
func (s *oneLane) loopRounds(wk Register, total, perPass int, body func()) {
	end := onStack(address(s.scheduleWord(at(wk), total)))
	loop := labelHere("rounds")
	body()
	ADDQ(U32(perPass/s.RowWords()*s.vectorBytes), wk)
	CMPQ(wk, end)
	JNE(loop)
}
