package kernel

import (
	"encoding/binary"
	"math/bits"
)

// sha1Blocks compresses the whole blocks in p into s (FIPS 180-4, section 6.1.2). Each loop
// runs five rounds at a time, after which the variables are back in their places, so no
// variable has to be moved.
//
//go:noinline
func sha1Blocks(s *State, p []byte) {
	var w [80]uint32
	for ; len(p) >= 64; p = p[64:] {
		for t := range 16 {
			w[t] = binary.BigEndian.Uint32(p[4*t:])
		}
		// word computes W[t] only when its round needs it, so that the CPU can overlap the two.
		word := func(t int) uint32 {
			if t >= 16 {
				w[t] = bits.RotateLeft32(w[t-3]^w[t-8]^w[t-14]^w[t-16], 1)
			}
			return w[t]
		}

		be := binary.BigEndian
		a, b, c, d, e := be.Uint32(s[0:]), be.Uint32(s[4:]), be.Uint32(s[8:]), be.Uint32(s[12:]), be.Uint32(s[16:])
		for t := 0; t < 20; t += 5 {
			e, b = sha1Round(a, b, e+sha1K[0]+word(t)+ch(b, c, d))
			d, a = sha1Round(e, a, d+sha1K[0]+word(t+1)+ch(a, b, c))
			c, e = sha1Round(d, e, c+sha1K[0]+word(t+2)+ch(e, a, b))
			b, d = sha1Round(c, d, b+sha1K[0]+word(t+3)+ch(d, e, a))
			a, c = sha1Round(b, c, a+sha1K[0]+word(t+4)+ch(c, d, e))
		}
		for t := 20; t < 40; t += 5 {
			e, b = sha1Round(a, b, e+sha1K[1]+word(t)+(b^c^d))
			d, a = sha1Round(e, a, d+sha1K[1]+word(t+1)+(a^b^c))
			c, e = sha1Round(d, e, c+sha1K[1]+word(t+2)+(e^a^b))
			b, d = sha1Round(c, d, b+sha1K[1]+word(t+3)+(d^e^a))
			a, c = sha1Round(b, c, a+sha1K[1]+word(t+4)+(c^d^e))
		}
		for t := 40; t < 60; t += 5 {
			e, b = sha1Round(a, b, e+sha1K[2]+word(t)+maj(b, c, d))
			d, a = sha1Round(e, a, d+sha1K[2]+word(t+1)+maj(a, b, c))
			c, e = sha1Round(d, e, c+sha1K[2]+word(t+2)+maj(e, a, b))
			b, d = sha1Round(c, d, b+sha1K[2]+word(t+3)+maj(d, e, a))
			a, c = sha1Round(b, c, a+sha1K[2]+word(t+4)+maj(c, d, e))
		}
		for t := 60; t < 80; t += 5 {
			e, b = sha1Round(a, b, e+sha1K[3]+word(t)+(b^c^d))
			d, a = sha1Round(e, a, d+sha1K[3]+word(t+1)+(a^b^c))
			c, e = sha1Round(d, e, c+sha1K[3]+word(t+2)+(e^a^b))
			b, d = sha1Round(c, d, b+sha1K[3]+word(t+3)+(d^e^a))
			a, c = sha1Round(b, c, a+sha1K[3]+word(t+4)+(c^d^e))
		}
		for i, x := range [...]uint32{a, b, c, d, e} {
			be.PutUint32(s[4*i:], be.Uint32(s[4*i:])+x)
		}
	}
}

// sha1Round returns the two variables that a round changes, given sum = e + K + W + f(b, c, d).
func sha1Round(a, b, sum uint32) (newA, newC uint32) {
	return sum + bits.RotateLeft32(a, 5), bits.RotateLeft32(b, 30)
}

// ch and maj are the functions Ch and Maj of section 4.1.

func ch[W uint32 | uint64](x, y, z W) W  { return (y^z)&x ^ z }
func maj[W uint32 | uint64](x, y, z W) W { return (y^z)&x ^ y&z }
