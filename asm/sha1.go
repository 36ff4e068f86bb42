package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// SHA-1 (FIPS 180-4, section 6.1.2), once for each core:
//
//	W[t] = ROTL1(W[t-3] ^ W[t-8] ^ W[t-14] ^ W[t-16])
//	a, b, c, d, e = ROTL5(a) + f(b, c, d) + e + K[t] + W[t], a, ROTL30(b), c, d
//
// where f is Ch, Parity, Maj and Parity, for twenty rounds each.

// sha1NI keeps a, b, c, d in one register, from the top word down. The other
// has e at its top between blocks; within a block it has a, b, c, d from four
// rounds back, from which SHA1NEXTE makes e.
type sha1NI struct{}

func (sha1NI) order() Mem { return byteSwap(rowSize) }

func (sha1NI) unpack(state Mem) shaniState {
	e := XMM()
	MOVSS(state.Offset(rowSize), e)
	return shaniState{reversed(copyRow(state)), reversed(e)}
}

func (sha1NI) pack(s shaniState) [2]VecVirtual {
	return [2]VecVirtual{reversed(s[0]), reversed(s[1])}
}

func (sha1NI) schedule(w VecVirtual, back3, back2, back1 Op) {
	SHA1MSG1(back3, w)
	PXOR(back2, w)
	SHA1MSG2(back1, w)
}

func (sha1NI) rounds(s *shaniState, g int, w Op) {
	abcd, e := s[0], s[1]
	if g == 0 {
		PADDD(w, e)
	} else {
		SHA1NEXTE(w, e)
	}
	s[1] = copyRow(abcd)
	SHA1RNDS4(U8(g/5), e, abcd)
}

func (sha1NI) addBack(s *shaniState, before [2]Op) {
	PADDD(before[0], s[0])
	SHA1NEXTE(before[1], s[1])
}

// sha1Scalar is unrolled, since f changes as it goes.
func sha1Scalar(s *scalar, v []Register, w []Op) []Register {
	wk := at(s.schedule(w))
	for row := range s.rounds() / 4 {
		weave(func() {
			for t := 4 * row; t < 4*row+4; t++ {
				v = sha1Round(s, v, t, s.word(wk, t))
			}
		}, func() {
			if w != nil && len(w) < s.rounds()/4 {
				w = append(w, sha1Row(s.simd, w))
				s.storeWK(w[row+4], s.constants(), wk, row+4)
			}
		})
	}
	return v
}

func sha1Round(s *scalar, v []Register, t int, wk Mem) []Register {
	note(fmt.Sprint("Round ", t))
	a, b, c, d, e := v[0], v[1], v[2], v[3], v[4]
	rotated, x, y := s.newWord(), s.newWord(), s.newWord()
	begin := func() {
		s.rorx(32-30, b, rotated) // which leaves b free for f to overwrite
		s.add(wk, e)
	}
	// b is the last to be ready, so f does what it can without it first.
	switch t / 20 {
	case 0: // Ch = (^b & d) + (b & c)
		s.andn(d, b, x)
		begin()
		s.and(c, b)
		s.add(x, e)
	case 2: // Maj = (c & d) + (b & (c ^ d))
		s.mov(c, x)
		begin()
		s.and(d, x)
		s.add(x, e)
		s.mov(c, y)
		s.xor(d, y)
		s.and(y, b)
	default:
		s.mov(c, x)
		begin()
		s.xor(d, x)
		s.xor(x, b)
	}
	s.add(b, e)
	s.rorx(32-5, a, x)
	s.add(x, e)
	return []Register{e, a, rotated, c, d}
}

// sha1Row returns the four words that follow the rows w.
func sha1Row(v simd, w []Op) Op {
	back := func(rows int) Op { return w[len(w)-rows] }
	if len(w) >= 8 {
		// The recurrence applied to itself has no term within the new row:
		// W[t] = ROTL2(W[t-6] ^ W[t-16] ^ W[t-28] ^ W[t-32]).
		return v.rotl(v.xor(back(8), back(7), back(4), v.window(back(2), back(1), 2)), 2)
	}
	// The last word needs the first as its W[t-3]: leave that out, then mend.
	minus3 := result(func(dst Op) { VPSRLDQ(U8(4), back(1), dst) })
	x := v.xor(back(4), v.window(back(4), back(3), 2), back(2), minus3)
	first := result(func(dst Op) { VPSLLDQ(U8(12), x, dst) })
	return v.xor(v.rotl(x, 1), v.rotl(first, 2))
}

func sha1Vector(v *vector, state []Op, _ Register) []Op {
	k := v.wordTable("k", []uint64{v.k[0], v.k[20], v.k[40], v.k[60]}, 1, vectorBytes)
	a, b, c, d, e := state[0], state[1], state[2], state[3], state[4]
	for t := range v.rounds() {
		Commentf("Round %d", t)
		var w, f Op = v.w(t), nil
		if t >= 16 {
			w = v.rotl(v.xor(v.w(t-16), v.w(t-14), v.w(t-8), v.w(t-3)), 1)
			if t+3 < v.rounds() {
				VMOVDQA(w, v.w(t))
			}
		}
		switch t / 20 {
		case 0:
			f = v.ch(b, c, d)
		case 2:
			f = v.xor(v.and(v.xor(c, d), b), v.and(c, d)) // Maj
		default:
			f = v.xor(c, d, b)
		}
		a, b, c, d, e = v.add(e, k.Offset(t/20*vectorBytes), w, f, v.rotl(a, 5)), a, v.rotl(b, 30), c, d
	}
	return []Op{a, b, c, d, e}
}
