package x86

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/hashcore/hashcore/asm/spec"
)

// A scalarCompressor runs the rounds of one message in general registers. The vector
// units, which would otherwise be idle, compute the schedule.
type scalarCompressor struct {
	oneLane
	state      []Register
	savedState Mem // the state from before the present block
}

// scalarRounds has a function for each algorithm that emits all rounds of a block on the
// working variables vars, and returns the registers in which they end up. w is as for
// [oneLane.compressBlock].
var scalarRounds = map[*spec.Algorithm]func(s *scalarCompressor, vars []Register, w []Op) []Register{
	spec.SHA1: sha1Scalar, spec.SHA256: sha2Scalar, spec.SHA512: sha2Scalar,
}

func newScalarCompressor(k kernel) compressor {
	s := &scalarCompressor{savedState: AllocLocal(k.StateRows() * rowSize)}
	s.oneLane = newOneLane(k, s.updateState)
	return s
}

func (s *scalarCompressor) setState(from func(lane int) Mem) {
	src := from(0)
	s.state = nil
	for i := range s.StateWords {
		x := s.newWord()
		s.mov(src.Offset(i*s.WordSize), x)
		byWordSize(s.kernel, BSWAPL, BSWAPQ)(x)
		s.state = append(s.state, x)
	}
}

// getState builds each row in a register. If it stored the words one by one, the next
// load of a whole row would have to wait for those stores to retire.
func (s *scalarCompressor) getState(to func(lane, i int, row VecVirtual)) {
	for i := range s.StateRows() {
		row := s.zeroRow()
		for j, x := range s.state[i*s.RowWords() : min((i+1)*s.RowWords(), s.StateWords)] {
			s.insert(s.WordSize, j, x, row)
		}
		s.update(shuffle, byteSwap(s.WordSize), row)
		to(0, i, row)
	}
}

// clearSavedState overwrites the copy of a state that updateState leaves on the stack.
func (s *scalarCompressor) clearSavedState() {
	zero := s.zeroRow()
	for _, row := range rowsAt(s.savedState, s.StateRows()) {
		s.move(zero, row)
	}
}

// updateState runs the rounds of one block, and adds the state from before them to
// their result. w is as for [oneLane.compressBlock].
func (s *scalarCompressor) updateState(w []Op) {
	for i, x := range s.state {
		s.mov(x, s.savedState.Offset(i*s.WordSize))
	}
	after := scalarRounds[s.Algorithm](s, s.state, w)
	for i, x := range after {
		s.add(s.savedState.Offset(i*s.WordSize), x)
	}
	// The rounds may have permuted the registers, so the words go back by way of new ones.
	moved := make([]Register, len(after))
	for i, x := range after {
		if x != s.state[i] {
			moved[i] = s.newWord()
			s.mov(x, moved[i])
		}
	}
	for i, x := range moved {
		if x != nil {
			s.mov(x, s.state[i])
		}
	}
}

// newWord returns a new general register of the algorithm's word size.
func (s *scalarCompressor) newWord() Register {
	if s.WordSize == 4 {
		return GP32()
	}
	return GP64()
}

// The rest of this file is the instructions that the rounds use, at the algorithm's word size.

func (s *scalarCompressor) op2(op32, op64 func(_, _ Op), src, dst Op) {
	emit(func() { byWordSize(s.kernel, op32, op64)(src, dst) })
}

func (s *scalarCompressor) op3(op32, op64 func(_, _, _ Op), x, y, dst Op) {
	emit(func() { byWordSize(s.kernel, op32, op64)(x, y, dst) })
}

func (s *scalarCompressor) mov(src, dst Op)          { s.op2(MOVL, MOVQ, src, dst) }
func (s *scalarCompressor) add(src, dst Op)          { s.op2(ADDL, ADDQ, src, dst) }
func (s *scalarCompressor) and(src, dst Op)          { s.op2(ANDL, ANDQ, src, dst) }
func (s *scalarCompressor) xor(src, dst Op)          { s.op2(XORL, XORQ, src, dst) }
func (s *scalarCompressor) andn(x, inverted, dst Op) { s.op3(ANDNL, ANDNQ, x, inverted, dst) }
func (s *scalarCompressor) rorx(n int, src, dst Op)  { s.op3(RORXL, RORXQ, U8(n), src, dst) }
