package kernel

import (
	"encoding/binary"
	"math/bits"
)

// SHA-256 and SHA-512 differ only in their word size, round count and rotation counts. They
// have separate functions because the compiler uses rotate instructions only for constant
// counts. Their loops run four rounds at a time, which saves most moves of the variables.

// sha256Blocks compresses the whole blocks in p into s (FIPS 180-4, section 6.2.2).
//
//go:noinline
func sha256Blocks(s *State, p []byte) {
	var w [64]uint32
	word := func(b []byte, i int) uint32 { return binary.BigEndian.Uint32(b[4*i:]) }
	for ; len(p) >= 64; p = p[64:] {
		for t := range 16 {
			w[t] = word(p[:64], t)
		}
		for t := 16; t < len(w); t++ {
			w[t] = sha256Word(w[t-16], w[t-15], w[t-7], w[t-2])
		}
		v := s[:]
		a, b, c, d, e, f, g, h := word(v, 0), word(v, 1), word(v, 2), word(v, 3), word(v, 4), word(v, 5), word(v, 6), word(v, 7)
		for t := 0; t <= len(w)-4; t += 4 {
			h += sha256K[t] + w[t] + sha256T1(e, f, g)
			d, h = d+h, h+sha256T2(a, b, c)
			g += sha256K[t+1] + w[t+1] + sha256T1(d, e, f)
			c, g = c+g, g+sha256T2(h, a, b)
			f += sha256K[t+2] + w[t+2] + sha256T1(c, d, e)
			b, f = b+f, f+sha256T2(g, h, a)
			e += sha256K[t+3] + w[t+3] + sha256T1(b, c, d)
			a, e = a+e, e+sha256T2(f, g, h)
			a, b, c, d, e, f, g, h = e, f, g, h, a, b, c, d
		}
		for i, x := range [...]uint32{a, b, c, d, e, f, g, h} {
			binary.BigEndian.PutUint32(s[4*i:], word(v, i)+x)
		}
	}
}

// sha256T1 returns the terms of the standard's T1 that depend on e, f and g.
func sha256T1(e, f, g uint32) uint32 {
	return ch(e, f, g) + (rotr32(e, 6) ^ rotr32(e, 11) ^ rotr32(e, 25))
}

// sha256T2 returns the standard's T2, which is Σ0(a) + Maj(a, b, c).
func sha256T2(a, b, c uint32) uint32 {
	return maj(a, b, c) + (rotr32(a, 2) ^ rotr32(a, 13) ^ rotr32(a, 22))
}

// sha512Blocks compresses the whole blocks in p into s (FIPS 180-4, section 6.4.2).
//
//go:noinline
func sha512Blocks(s *State, p []byte) {
	var w [80]uint64
	word := func(b []byte, i int) uint64 { return binary.BigEndian.Uint64(b[8*i:]) }
	for ; len(p) >= 128; p = p[128:] {
		for t := range 16 {
			w[t] = word(p[:128], t)
		}
		for t := 16; t < len(w); t++ {
			w[t] = sha512Word(w[t-16], w[t-15], w[t-7], w[t-2])
		}
		v := s[:]
		a, b, c, d, e, f, g, h := word(v, 0), word(v, 1), word(v, 2), word(v, 3), word(v, 4), word(v, 5), word(v, 6), word(v, 7)
		for t := 0; t <= len(w)-4; t += 4 {
			h += sha512K[t] + w[t] + sha512T1(e, f, g)
			d, h = d+h, h+sha512T2(a, b, c)
			g += sha512K[t+1] + w[t+1] + sha512T1(d, e, f)
			c, g = c+g, g+sha512T2(h, a, b)
			f += sha512K[t+2] + w[t+2] + sha512T1(c, d, e)
			b, f = b+f, f+sha512T2(g, h, a)
			e += sha512K[t+3] + w[t+3] + sha512T1(b, c, d)
			a, e = a+e, e+sha512T2(f, g, h)
			a, b, c, d, e, f, g, h = e, f, g, h, a, b, c, d
		}
		for i, x := range [...]uint64{a, b, c, d, e, f, g, h} {
			binary.BigEndian.PutUint64(s[8*i:], word(v, i)+x)
		}
	}
}

// sha512T1 returns the terms of the standard's T1 that depend on e, f and g.
func sha512T1(e, f, g uint64) uint64 {
	return ch(e, f, g) + (rotr64(e, 14) ^ rotr64(e, 18) ^ rotr64(e, 41))
}

// sha512T2 returns the standard's T2, which is Σ0(a) + Maj(a, b, c).
func sha512T2(a, b, c uint64) uint64 {
	return maj(a, b, c) + (rotr64(a, 28) ^ rotr64(a, 34) ^ rotr64(a, 39))
}

// sha256Word returns W[t], given W[t-16], W[t-15], W[t-7] and W[t-2].
func sha256Word(w16, w15, w7, w2 uint32) uint32 {
	return w16 + (rotr32(w15, 7) ^ rotr32(w15, 18) ^ w15>>3) + w7 + (rotr32(w2, 17) ^ rotr32(w2, 19) ^ w2>>10)
}

// sha512Word returns W[t], given W[t-16], W[t-15], W[t-7] and W[t-2].
func sha512Word(w16, w15, w7, w2 uint64) uint64 {
	return w16 + (rotr64(w15, 1) ^ rotr64(w15, 8) ^ w15>>7) + w7 + (rotr64(w2, 19) ^ rotr64(w2, 61) ^ w2>>6)
}

func rotr32(x uint32, n int) uint32 { return bits.RotateLeft32(x, -n) }
func rotr64(x uint64, n int) uint64 { return bits.RotateLeft64(x, -n) }
