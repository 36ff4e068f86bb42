package x86

import (
	"fmt"
	"slices"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/hashcore/hashcore/asm/spec"
)

// This file has the rounds of SHA-256 and SHA-512 (FIPS 180-4, sections 6.2.2 and 6.4.2),
// for each compressor:
//
//	W[t] = σ1(W[t-2]) + W[t-7] + σ0(W[t-15]) + W[t-16]
//	T1 = h + Σ1(e) + Ch(e, f, g) + K[t] + W[t]
//	T2 = Σ0(a) + Maj(a, b, c)
//	a, b, c, d, e, f, g, h = T1 + T2, a, b, c, d + T1, e, f, g
//
// Without AVX-512, Maj is computed as ((a ^ b) & (b ^ c)) ^ b, because one
// round's a ^ b is the next round's b ^ c.

// sha256NI is SHA-256 for a shaniCompressor. The first register of a state has a, b, e and
// f, from the top word down, and the second has c, d, g and h.
type sha256NI struct{ kernel }

func (sha256NI) byteOrder() Mem { return byteSwap(4) }

func (k sha256NI) loadState(state Mem) shaniState {
	return k.exchangeHalves(reverseBytes(k.copyRow(state)), reverseBytes(k.copyRow(state.Offset(rowSize))))
}

func (k sha256NI) stateRows(s shaniState) [2]VecVirtual {
	rows := k.exchangeHalves(s[0], s[1])
	return [2]VecVirtual{reverseBytes(rows[0]), reverseBytes(rows[1])}
}

// exchangeHalves returns a row with the top halves of x and y, and a row with their bottom
// halves, with x's half above y's. That turns abcd and efgh into abef and cdgh, and back.
func (k sha256NI) exchangeHalves(x, y VecVirtual) shaniState {
	top := k.copyRow(y)
	PUNPCKHQDQ(x, top)
	PUNPCKLQDQ(x, y)
	return shaniState{top, y}
}

func (k sha256NI) nextRow(w VecVirtual, back3, back2, back1 Op) {
	if k.scheduleEncoding == legacy {
		SHA256MSG1(back3, w)
		minus7 := k.copyRow(back1)
		PALIGNR(U8(4), back2, minus7)
		PADDD(minus7, w)
	} else {
		// On Ice Lake, SHA256MSG1 delays the rounds for longer than these instructions do.
		v := k.scheduleSIMD()
		v.addTo(w, w, v.σFewRegisters(v.window(w, back3, 1), k.Smallσ0))
		v.addTo(w, w, v.window(back2, back1, 1))
	}
	SHA256MSG2(back1, w)
}

func (k sha256NI) rounds(s *shaniState, row int, w Op) {
	MOVO(w, X0)
	PADDD(k.wordTable("k", k.K, 4, rowSize).Offset(row*rowSize), X0)
	SHA256RNDS2(X0, s[0], s[1])
	PSHUFD(U8(0b1110), X0, X0)
	SHA256RNDS2(X0, s[1], s[0])
}

func (sha256NI) addState(s *shaniState, before [2]Op) {
	PADDD(before[0], s[0])
	PADDD(before[1], s[1])
}

// sha2Scalar emits the rounds for a scalarCompressor. They are loops, because unrolled they
// would overflow the CPU's cache of decoded instructions. They take all thirteen general
// registers that a kernel may use.
func sha2Scalar(s *scalarCompressor, v []Register, w []Op) []Register {
	wk := s.beginSchedule(w)
	bc := s.newWord()
	s.mov(v[1], bc)
	s.xor(v[2], bc)
	v = append(slices.Clone(v), bc)

	rounds := func(from, n int) {
		for t := from; t < from+n; t++ {
			v = sha2Round(s, v, s.scheduleWord(at(wk), t))
		}
	}
	loop := func(total, perPass int, body func()) {
		s.loopRounds(wk, total, perPass, func() {
			body()
			s.mov(v[8], bc)
			v[8] = bc
		})
	}

	roundsWithoutSchedule := s.Rounds()
	if w != nil {
		roundsWithoutSchedule = 16
		k := address(s.constants())
		loop(s.Rounds()-roundsWithoutSchedule, 16, func() { sha2ExtendSchedule(&s.oneLane, w, k, wk, rounds) })
	}
	loop(roundsWithoutSchedule, 8, func() { rounds(0, 8) })
	return v[:8]
}

// sha2ExtendSchedule replaces w by the next sixteen words of both schedules, and stores them
// with their constants from k. It interleaves that with sixteen rounds, which it emits by
// calling rounds.
func sha2ExtendSchedule(s *oneLane, w []Op, k, wk Register, rounds func(from, n int)) {
	for i := range w {
		interleave(func() { rounds(i*s.RowWords(), s.RowWords()) }, func() {
			sha2NextRow(s.simd, slices.Concat(w[i:], w[:i]))
			s.storeScheduleRow(w[i], at(k), at(wk), len(w)+i)
		})
	}
	ADDQ(U32(len(w)*s.vectorBytes), k)
}

// sha2Round emits one scalar round. v has a to h and then b ^ c, and the result has the same
// for the next round. The order of the instructions is the fastest that a search found on
// Zen 3, where only two of the four integer units can rotate.
func sha2Round(s *scalarCompressor, v []Register, wk Mem) []Register {
	a, b, c, d, e, f, g, h, bc := v[0], v[1], v[2], v[3], v[4], v[5], v[6], v[7], v[8]
	Σ := func(of Register, by [3]int) Register {
		sum, x := s.newWord(), s.newWord()
		s.rorx(by[0], of, sum)
		s.rorx(by[1], of, x)
		s.xor(x, sum)
		s.rorx(by[2], of, x)
		s.xor(x, sum)
		return sum
	}
	comment("h += Ch(e, f, g) + W + K + Σ1(e); d += h; h += Maj(a, b, c) + Σ0(a)")
	ch, ab := s.newWord(), s.newWord()
	s.mov(f, ch)
	s.xor(g, ch)
	s.and(e, ch)
	s.xor(g, ch)
	s.add(wk, h)
	s.add(ch, h)
	Σ1 := Σ(e, [3]int{s.Σ1[1], s.Σ1[0], s.Σ1[2]}) // the same sum, in a faster order
	s.mov(a, ab)
	s.xor(b, ab)
	s.and(ab, bc)
	s.add(Σ1, h)
	s.add(h, d)
	s.xor(b, bc)
	s.add(bc, h)
	s.add(Σ(a, s.Σ0), h)
	return []Register{h, a, b, c, d, e, f, g, ab}
}

// sha2NextRow takes the last sixteen words of the schedule in w, and replaces the oldest
// row, w[0], by the next row.
func sha2NextRow(v simd, w []Op) {
	from := func(word int) Op {
		row := word / v.RowWords()
		return v.window(w[row], w[row+1], word%v.RowWords())
	}
	newest := w[len(w)-1]
	sum := v.add(w[0], from(16-7), v.σ(from(16-15), v.Smallσ0))
	if v.WordSize == 8 {
		v.addTo(w[0], sum, v.σ(newest, v.Smallσ1))
		return
	}

	// With four words in a row, the upper two need σ1 of the lower two, so σ1 is computed
	// for two words at a time. If a word is in both halves of a 64-bit element, one 64-bit
	// shift rotates it.
	σ1 := func(row Op, pick uint8, toHalf int) Op {
		doubled, wide := v.result(func(dst Op) { VPSHUFD(U8(pick), row, dst) }), v
		wide.Algorithm = spec.SHA512
		x := v.xor(wide.shr(doubled, v.Smallσ1[0]), wide.shr(doubled, v.Smallσ1[1]), v.shr(doubled, v.Smallσ1[2]))
		return v.shuffle(x, fmt.Sprint("evenWordsToHalf", toHalf), func(i int) int {
			if i/8 != toHalf {
				return -1
			}
			return i%4 + i%8/4*8
		})
	}
	sum = v.add(sum, σ1(newest, 0b11_11_10_10, 0))
	v.addTo(w[0], sum, σ1(sum, 0b01_01_00_00, 1))
}

// sha2Vector emits the rounds for a vectorCompressor, as loops of sixteen rounds. That
// is as long as the schedule takes to come back to the same registers or stack slots.
func sha2Vector(v *vectorCompressor, wk Register) {
	// k points to the constants of the next sixteen rounds, which are kStride bytes apart.
	k, kStride := wk, v.WordSize
	if wk == nil {
		if v.encoding == vex {
			kStride = v.vectorBytes // AVX2 cannot broadcast an operand, so the table has whole vectors
		}
		k = address(v.wordTable("vectorK", v.K, 1, kStride))
	}
	// constant returns a function that adds the constant of round t to a vector.
	constant := func(t int) func(Op) Op {
		m := at(k).Offset(t * kStride)
		switch {
		case kStride == v.vectorBytes:
			return func(x Op) Op { return v.add(x, m) }
		case v.encoding == evex && len(v.groups) == 1:
			return func(x Op) Op { return v.addBroadcast(x, m) }
		}
		shared := v.broadcast(m)
		return func(x Op) Op { return v.add(x, shared) }
	}

	var groups []*sha2Group
	for _, g := range v.groups {
		groups = append(groups, newSHA2Group(g))
	}
	loop := func(rounds int, extendSchedule bool) {
		countDown(inRegister(U32(rounds/16)), func() {
			for t := range 16 {
				Commentf("Round %d of 16", t)
				addConstant := constant(t)
				for _, g := range groups {
					kw := addConstant(g.vars[7])
					if wk == nil {
						kw = v.add(kw, g.w(t))
					}
					g.round(kw)
					if extendSchedule {
						g.makeWord(t + 16)
					}
				}
			}
			for _, g := range groups {
				g.endLoop()
			}
			ADDQ(U32(16*kStride), k)
		})
	}
	if wk != nil {
		loop(v.Rounds(), false)
	} else {
		loop(v.Rounds()-16, true)
		loop(16, false)
	}
}

// A sha2Group emits the SHA-2 rounds of one group of lanes.
type sha2Group struct {
	*laneGroup
	// AVX2 only: b ^ c for the next round, and its register at the top of the loop.
	bc, bcAtLoopStart Op
}

func newSHA2Group(g *laneGroup) *sha2Group {
	s := &sha2Group{laneGroup: g}
	if g.encoding == vex {
		s.bc = g.xor(g.vars[1], g.vars[2])
		s.bcAtLoopStart = s.bc
	}
	return s
}

// round emits one round, given h + K[t] + W[t]. The new e and a go into the registers
// of d and h, so after eight rounds every variable is back in its first register.
func (s *sha2Group) round(hkw Op) {
	a, b, c, d, e, f, g, h := s.vars[0], s.vars[1], s.vars[2], s.vars[3], s.vars[4], s.vars[5], s.vars[6], s.vars[7]
	t1 := s.add(hkw, s.ch(e, f, g), s.Σ(e, s.Σ1))
	s.addTo(d, d, t1)
	s.addTo(h, s.add(t1, s.majority(a, b, c)), s.Σ(a, s.Σ0))
	s.vars = []Op{h, a, b, c, d, e, f, g}
}

// majority returns Maj(a, b, c). In AVX2 it reuses the last round's a ^ b as b ^ c.
func (s *sha2Group) majority(a, b, c Op) Op {
	if s.encoding == evex {
		return s.maj(a, b, c)
	}
	bc := s.bc
	s.bc = s.xor(a, b)
	return s.xor(s.and(s.bc, bc), b)
}

// makeWord replaces W[t-16] by W[t].
func (s *sha2Group) makeWord(t int) {
	s0, s1 := s.σ(s.load(s.w(t-15)), s.Smallσ0), s.σ(s.load(s.w(t-2)), s.Smallσ1)
	s.addTo(s.w(t), s.add(s0, s.w(t-16), s.w(t-7)), s1)
}

// endLoop moves b ^ c to where the top of the loop expects it.
func (s *sha2Group) endLoop() {
	if s.encoding == vex {
		s.store(s.bc, s.bcAtLoopStart)
		s.bc = s.bcAtLoopStart
	}
}
