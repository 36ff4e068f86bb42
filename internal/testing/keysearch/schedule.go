package keysearch

import (
	"crypto"
	"encoding/binary"
	"math"
	"math/big"
	"math/bits"
)

// schedule returns the message schedule that h makes of block, as big-endian words:
// once as W[t], and once as W[t]+K[t]. FIPS 180-4 defines both in section 6.
func schedule(h crypto.Hash, block []byte) (plain, withConstants []byte) {
	switch h {
	case crypto.SHA1:
		w := words32(block)
		for t := 16; t < 80; t++ {
			w = append(w, bits.RotateLeft32(w[t-3]^w[t-8]^w[t-14]^w[t-16], 1))
		}
		return encode(w, func(t int) uint32 { return uint32(math.Sqrt([]float64{2, 3, 5, 10}[t/20]) * (1 << 30)) })
	case crypto.SHA224, crypto.SHA256:
		sigma := func(x uint32, a, b, c int) uint32 { return bits.RotateLeft32(x, -a) ^ bits.RotateLeft32(x, -b) ^ x>>c }
		w := words32(block)
		for t := 16; t < 64; t++ {
			w = append(w, w[t-16]+sigma(w[t-15], 7, 18, 3)+w[t-7]+sigma(w[t-2], 17, 19, 10))
		}
		return encode(w, func(t int) uint32 { return uint32(sha2Constants[t] >> 32) })
	}
	sigma := func(x uint64, a, b, c int) uint64 { return bits.RotateLeft64(x, -a) ^ bits.RotateLeft64(x, -b) ^ x>>c }
	w := make([]uint64, 16)
	binary.Decode(block, binary.BigEndian, w)
	for t := 16; t < 80; t++ {
		w = append(w, w[t-16]+sigma(w[t-15], 1, 8, 7)+w[t-7]+sigma(w[t-2], 19, 61, 6))
	}
	return encode(w, func(t int) uint64 { return sha2Constants[t] })
}

// words32 returns the first sixteen big-endian words of block.
func words32(block []byte) []uint32 {
	w := make([]uint32, 16)
	binary.Decode(block, binary.BigEndian, w)
	return w
}

// encode returns the bytes of w, and those of w with constant(t) added to word t.
func encode[Word uint32 | uint64](w []Word, constant func(t int) Word) (plain, withConstants []byte) {
	plain, _ = binary.Append(nil, binary.BigEndian, w)
	for t := range w {
		w[t] += constant(t)
	}
	withConstants, _ = binary.Append(nil, binary.BigEndian, w)
	return plain, withConstants
}

// sha2Constants holds the first 64 bits of the fractional parts of the cube roots
// of the first 80 primes. They are SHA-512's round constants, and their upper
// halves are SHA-256's.
var sha2Constants = func() (constants []uint64) {
	for n := int64(2); len(constants) < 80; n++ {
		if !big.NewInt(n).ProbablyPrime(0) {
			continue
		}
		target, root := new(big.Int).Lsh(big.NewInt(n), 3*64), new(big.Int)
		for bit := 67; bit >= 0; bit-- {
			if new(big.Int).Exp(root.SetBit(root, bit, 1), big.NewInt(3), nil).Cmp(target) > 0 {
				root.SetBit(root, bit, 0)
			}
		}
		constants = append(constants, binary.BigEndian.Uint64(root.FillBytes(make([]byte, 16))[8:]))
	}
	return constants
}()
