package kernel

import (
	"encoding/binary"
	"math/bits"
)

// The two functions differ only in word size and rotation counts. They stand
// apart because the counts must be constants for the compiler to use rotate
// instructions. Eight rounds bring the variables back to their places.

// sha256Blocks is FIPS 180-4, section 6.2.2.
func sha256Blocks(s *State, p []byte) {
	var w [64]uint32
	// A round returns the two variables that it changes.
	round := func(a, b, c, d, e, f, g, h uint32, t int) (newE, newA uint32) {
		if t >= 16 {
			w[t] = sha256Word(w[t-16], w[t-15], w[t-7], w[t-2])
		}
		t1 := h + sha256K[t] + w[t] + ch(e, f, g) + (rotr32(e, 6) ^ rotr32(e, 11) ^ rotr32(e, 25))
		return d + t1, t1 + maj(a, b, c) + (rotr32(a, 2) ^ rotr32(a, 13) ^ rotr32(a, 22))
	}
	word := func(i int) uint32 { return binary.BigEndian.Uint32(s[4*i:]) }
	for ; len(p) >= 64; p = p[64:] {
		for t := range 16 {
			w[t] = binary.BigEndian.Uint32(p[4*t:])
		}
		a, b, c, d, e, f, g, h := word(0), word(1), word(2), word(3), word(4), word(5), word(6), word(7)
		for t := 0; t <= len(w)-8; t += 8 {
			d, h = round(a, b, c, d, e, f, g, h, t)
			c, g = round(h, a, b, c, d, e, f, g, t+1)
			b, f = round(g, h, a, b, c, d, e, f, t+2)
			a, e = round(f, g, h, a, b, c, d, e, t+3)
			h, d = round(e, f, g, h, a, b, c, d, t+4)
			g, c = round(d, e, f, g, h, a, b, c, t+5)
			f, b = round(c, d, e, f, g, h, a, b, t+6)
			e, a = round(b, c, d, e, f, g, h, a, t+7)
		}
		for i, x := range [...]uint32{a, b, c, d, e, f, g, h} {
			binary.BigEndian.PutUint32(s[4*i:], word(i)+x)
		}
	}
}

// sha512Blocks is FIPS 180-4, section 6.4.2.
func sha512Blocks(s *State, p []byte) {
	var w [80]uint64
	// A round returns the two variables that it changes.
	round := func(a, b, c, d, e, f, g, h uint64, t int) (newE, newA uint64) {
		if t >= 16 {
			w[t] = sha512Word(w[t-16], w[t-15], w[t-7], w[t-2])
		}
		t1 := h + sha512K[t] + w[t] + ch(e, f, g) + (rotr64(e, 14) ^ rotr64(e, 18) ^ rotr64(e, 41))
		return d + t1, t1 + maj(a, b, c) + (rotr64(a, 28) ^ rotr64(a, 34) ^ rotr64(a, 39))
	}
	word := func(i int) uint64 { return binary.BigEndian.Uint64(s[8*i:]) }
	for ; len(p) >= 128; p = p[128:] {
		for t := range 16 {
			w[t] = binary.BigEndian.Uint64(p[8*t:])
		}
		a, b, c, d, e, f, g, h := word(0), word(1), word(2), word(3), word(4), word(5), word(6), word(7)
		for t := 0; t <= len(w)-8; t += 8 {
			d, h = round(a, b, c, d, e, f, g, h, t)
			c, g = round(h, a, b, c, d, e, f, g, t+1)
			b, f = round(g, h, a, b, c, d, e, f, t+2)
			a, e = round(f, g, h, a, b, c, d, e, t+3)
			h, d = round(e, f, g, h, a, b, c, d, t+4)
			g, c = round(d, e, f, g, h, a, b, c, t+5)
			f, b = round(c, d, e, f, g, h, a, b, t+6)
			e, a = round(b, c, d, e, f, g, h, a, t+7)
		}
		for i, x := range [...]uint64{a, b, c, d, e, f, g, h} {
			binary.BigEndian.PutUint64(s[8*i:], word(i)+x)
		}
	}
}

// sha256Word returns a word of the schedule, from those so many places back.
func sha256Word(w16, w15, w7, w2 uint32) uint32 {
	return w16 + (rotr32(w15, 7) ^ rotr32(w15, 18) ^ w15>>3) + w7 + (rotr32(w2, 17) ^ rotr32(w2, 19) ^ w2>>10)
}

func sha512Word(w16, w15, w7, w2 uint64) uint64 {
	return w16 + (rotr64(w15, 1) ^ rotr64(w15, 8) ^ w15>>7) + w7 + (rotr64(w2, 19) ^ rotr64(w2, 61) ^ w2>>6)
}

func rotr32(x uint32, n int) uint32 { return bits.RotateLeft32(x, -n) }
func rotr64(x uint64, n int) uint64 { return bits.RotateLeft64(x, -n) }
