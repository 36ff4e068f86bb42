package x86

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// This file has the rounds of SHA-1 (FIPS 180-4, section 6.1.2), for each compressor:
//
//	W[t] = ROTL1(W[t-3] ^ W[t-8] ^ W[t-14] ^ W[t-16])
//	a, b, c, d, e = ROTL5(a) + f(b, c, d) + e + K[t] + W[t], a, ROTL30(b), c, d
//
// where f is Ch, Parity, Maj and Parity, for twenty rounds each.

// sha1NI is SHA-1 for a shaniCompressor. The first register of a state has a, b, c and d,
// from the top word down. Between blocks, the second has e in its top word. Within a block,
// it has a, b, c and d from four rounds back, from which SHA1NEXTE computes e.
type sha1NI struct{ kernel }

func (sha1NI) byteOrder() Mem { return byteSwap(rowSize) }

func (k sha1NI) loadState(state Mem) shaniState {
	e := XMM()
	MOVSS(state.Offset(rowSize), e)
	return shaniState{reverseBytes(k.copyRow(state)), reverseBytes(e)}
}

func (sha1NI) stateRows(s shaniState) [2]VecVirtual {
	return [2]VecVirtual{reverseBytes(s[0]), reverseBytes(s[1])}
}

func (k sha1NI) nextRow(w VecVirtual, back3, back2, back1 Op) {
	SHA1MSG1(back3, w)
	if k.scheduleEncoding == legacy {
		PXOR(back2, w)
		SHA1MSG2(back1, w)
		return
	}
	// On Ice Lake, SHA1MSG2 delays the rounds for longer than these instructions do. The
	// last word of the row needs the first as its W[t-3], so that term is added afterwards.
	v := k.scheduleSIMD()
	x := v.xor3(w, back2, func() Op { return v.result(func(dst Op) { VPSLLDQ(U8(4), back1, dst) }) })
	first := v.result(func(dst Op) { VPSRLDQ(U8(12), x, dst) })
	v.apply(xor, v.rotl(x, 1), v.rotl(first, 2), w)
}

func (k sha1NI) rounds(s *shaniState, row int, w Op) {
	abcd, e := s[0], s[1]
	if row == 0 {
		PADDD(w, e)
	} else {
		SHA1NEXTE(w, e)
	}
	s[1] = k.copyRow(abcd)
	SHA1RNDS4(U8(row/5), e, abcd)
}

func (sha1NI) addState(s *shaniState, before [2]Op) {
	PADDD(before[0], s[0])
	SHA1NEXTE(before[1], s[1])
}

// sha1Scalar emits the rounds for a scalarCompressor. They are unrolled, because f changes
// as they go. Each round computes f and ROTL30(b) for the next round, which takes those
// off the critical path from one a to the next.
func sha1Scalar(s *scalarCompressor, v []Register, w []Op) []Register {
	wk := at(s.beginSchedule(w))
	b, c, d, f, b30 := v[1], v[2], v[3], s.newWord(), s.newWord()
	s.mov(c, f)
	s.xor(d, f)
	s.and(b, f)
	s.xor(d, f)
	s.rorx(32-30, b, b30)
	v = []Register{v[0], b30, c, d, v[4], f}

	for row := range s.Rounds() / 4 {
		interleave(func() {
			for t := 4 * row; t < 4*row+4; t++ {
				v = sha1Round(s, v, t, s.scheduleWord(wk, t))
			}
		}, func() {
			if w != nil && len(w) < s.Rounds()/4 {
				w = append(w, sha1NextRow(s.simd, w))
				s.storeScheduleRow(w[row+4], s.constants(), wk, row+4)
			}
		})
	}
	return v[:5]
}

// sha1Round emits round t. v has a, ROTL30(b), c, d, e and f, and the result has the same
// for the next round. The three orders of instructions are the fastest that a search found
// on Zen 3, where moving one instruction by one place can cost 5%.
func sha1Round(s *scalarCompressor, v []Register, t int, wk Mem) []Register {
	comment(fmt.Sprint("Round ", t))
	a, b, c, d, e, f := v[0], v[1], v[2], v[3], v[4], v[5]
	a5, a30, x := s.newWord(), s.newWord(), s.newWord()
	next := []Register{e, a30, b, c, d, a}
	s.add(wk, e)
	switch (t + 1) / 20 {
	case 0: // Ch = (a & b) ^ (^a & c)
		s.rorx(32-5, a, a5)
		s.andn(c, a, x)
		s.add(f, e)
		s.rorx(32-30, a, a30)
		s.and(b, a)
		s.add(a5, e)
		s.xor(x, a)
	case 1, 3: // Parity = a ^ b ^ c
		s.rorx(32-5, a, a5)
		s.add(f, e)
		s.rorx(32-30, a, a30)
		s.mov(b, x)
		s.xor(c, x)
		s.xor(a, x)
		s.add(a5, e)
		next[5] = x
	case 2: // Maj = (a & (b ^ c)) ^ (b & c)
		s.mov(b, x)
		s.add(f, e)
		s.rorx(32-5, a, a5)
		s.add(a5, e)
		s.xor(c, x)
		s.rorx(32-30, a, a30)
		s.and(x, a)
		s.andn(b, x, x)
		s.xor(x, a)
	default: // the last round leaves a as it is
		s.add(f, e)
		s.rorx(32-5, a, a5)
		s.add(a5, e)
		next[1] = a
	}
	return next
}

// sha1NextRow returns the row of the schedule that follows the rows w.
func sha1NextRow(v simd, w []Op) Op {
	back := func(rows int) Op { return w[len(w)-rows] }
	if len(w) >= 8 {
		// Applied to itself, the recurrence has no term that lies within the new row:
		// W[t] = ROTL2(W[t-6] ^ W[t-16] ^ W[t-28] ^ W[t-32]).
		return v.rotl(v.xor(back(8), back(7), back(4), v.window(back(2), back(1), 2)), 2)
	}
	// The last word of the row needs the first as its W[t-3], so that term is added afterwards.
	minus3 := v.result(func(dst Op) { VPSRLDQ(U8(4), back(1), dst) })
	x := v.xor(back(4), v.window(back(4), back(3), 2), back(2), minus3)
	first := v.result(func(dst Op) { VPSLLDQ(U8(12), x, dst) })
	return v.xor(v.rotl(x, 1), v.rotl(first, 2))
}

// sha1Vector emits the rounds for a vectorCompressor. They are unrolled, because f
// changes as they go.
func sha1Vector(v *vectorCompressor, _ Register) {
	k := v.wordTable(fmt.Sprint("k", v.elements()), []uint64{v.K[0], v.K[20], v.K[40], v.K[60]}, 1, v.vectorBytes)
	var schedules []*sha1Schedule
	for _, g := range v.groups {
		schedules = append(schedules, &sha1Schedule{laneGroup: g})
	}
	var constant Op
	for t := range v.Rounds() {
		Commentf("Round %d", t)
		if t%20 == 0 {
			constant = v.load(k.Offset(t / 20 * v.vectorBytes))
		}
		for i, g := range v.groups {
			a, b, c, d, e := g.vars[0], g.vars[1], g.vars[2], g.vars[3], g.vars[4]
			w := schedules[i].word(t)
			if v.encoding == evex {
				// Once b has been rotated, f can overwrite it, which saves a copy.
				b30, f := v.rotl(b, 30), []logicFunction{ch, parity, maj, parity}[t/20]
				v.ternary(func(c, d, b uint8) uint8 { return f(b, c, d) }, c, d, b)
				g.vars = []Op{v.add(e, constant, w, b, v.rotl(a, 5)), a, b30, c, d}
			} else {
				f := []func(x, y, z Op) Op{v.ch, v.parity, v.maj, v.parity}[t/20](b, c, d)
				g.vars = []Op{v.add(e, constant, w, f, v.rotl(a, 5)), a, v.rotl(b, 30), c, d}
			}
		}
	}
}

// A sha1Schedule makes the words of one group's schedule, in order.
type sha1Schedule struct {
	*laneGroup
	inRegisters [80]Op // W[t], in the register in which it was made
}

// word returns W[t], and makes it first if it is not a word of the block.
func (s *sha1Schedule) word(t int) Op {
	if t < 16 {
		return s.w(t)
	}
	// Where the schedule is on the stack, AVX-512 still has registers for the eight
	// newest words. That halves the loads, and no round waits for a store.
	keepsNewest := s.scheduleOnStack && s.encoding == evex
	back := func(n int) Op {
		if keepsNewest && n <= 8 && t-n >= 16 {
			return s.inRegisters[t-n]
		}
		return s.w(t - n)
	}
	w := s.rotl(s.xor(s.xor3(back(16), back(8), func() Op { return back(14) }), back(3)), 1)
	s.inRegisters[t] = w
	firstRead := t + 3
	if keepsNewest {
		firstRead = t + 14
	}
	if firstRead < s.Rounds() {
		s.setW(t, w)
	}
	return w
}
