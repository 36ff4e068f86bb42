// Package spec describes what the generator makes, in terms that hold for every
// instruction set: the three compression functions, the jobs and the list of kernels.
package spec

import (
	"math/big"
	"math/bits"
	"slices"
)

// An Algorithm holds what FIPS 180-4 says about one compression function.
type Algorithm struct {
	Name       string
	WordSize   int      // bytes in a word
	StateWords int      // words in the state, which is also the number of working variables
	MinDigest  int      // bytes in the shortest digest that is a truncation of the state
	K          []uint64 // the constant of each round (section 4.2)

	// The bit counts of SHA-2's four functions (sections 4.1.2 and 4.1.3). A Σ is three
	// right rotations, and a σ is two right rotations and a right shift.
	Σ0, Σ1, Smallσ0, Smallσ1 [3]int
}

// The algorithms.
var (
	SHA1 = &Algorithm{Name: "SHA1", WordSize: 4, StateWords: 5, MinDigest: 20, K: sha1Constants()}

	SHA256 = &Algorithm{
		Name: "SHA256", WordSize: 4, StateWords: 8, MinDigest: 28, K: sha2Constants(64, 32),
		Σ0: [3]int{2, 13, 22}, Σ1: [3]int{6, 11, 25},
		Smallσ0: [3]int{7, 18, 3}, Smallσ1: [3]int{17, 19, 10},
	}

	SHA512 = &Algorithm{
		Name: "SHA512", WordSize: 8, StateWords: 8, MinDigest: 28, K: sha2Constants(80, 64),
		Σ0: [3]int{28, 34, 39}, Σ1: [3]int{14, 18, 41},
		Smallσ0: [3]int{1, 8, 7}, Smallσ1: [3]int{19, 61, 6},
	}
)

// Algorithms lists the algorithms in the order of the families in internal/kernel.
var Algorithms = []*Algorithm{SHA1, SHA256, SHA512}

// RowSize is the length in bytes of a row, which is what one 128-bit register holds.
// States and blocks enter and leave a kernel as rows of big-endian words.
const RowSize = 16

// Rounds returns the number of rounds for one block.
func (a *Algorithm) Rounds() int { return len(a.K) }

// WordBits returns the number of bits in a word.
func (a *Algorithm) WordBits() int { return 8 * a.WordSize }

// BlockSize returns the number of bytes in a block.
func (a *Algorithm) BlockSize() int { return 16 * a.WordSize }

// BlockSizeLog2 returns the shift that turns a number of bytes into a number of blocks.
func (a *Algorithm) BlockSizeLog2() int { return bits.TrailingZeros(uint(a.BlockSize())) }

// LengthSize returns the number of bytes at the end of the padding that record the
// length of the message.
func (a *Algorithm) LengthSize() int { return 2 * a.WordSize }

// StateSize returns the number of bytes in the state.
func (a *Algorithm) StateSize() int { return a.StateWords * a.WordSize }

// RowWords returns the number of words in a row.
func (a *Algorithm) RowWords() int { return RowSize / a.WordSize }

// BlockRows returns the number of rows in a block.
func (a *Algorithm) BlockRows() int { return a.BlockSize() / RowSize }

// StateRows returns the number of rows that the state takes. SHA-1's second row has
// only one word.
func (a *Algorithm) StateRows() int { return (a.StateSize() + RowSize - 1) / RowSize }

// OneBlockPaddingSchedule returns W[t]+K[t] for the second block of a SHA-256 message
// that is exactly one block long. That block is all padding, so it never changes.
func OneBlockPaddingSchedule() []uint64 {
	σ := func(x uint32, by [3]int) uint32 {
		return bits.RotateLeft32(x, -by[0]) ^ bits.RotateLeft32(x, -by[1]) ^ x>>by[2]
	}
	w := [64]uint32{0: 1 << 31, 15: uint32(8 * SHA256.BlockSize())}
	var wk []uint64
	for t, k := range SHA256.K {
		if t >= 16 {
			w[t] = σ(w[t-2], SHA256.Smallσ1) + w[t-7] + σ(w[t-15], SHA256.Smallσ0) + w[t-16]
		}
		wk = append(wk, uint64(w[t]+uint32(k)))
	}
	return wk
}

// sha1Constants returns 2^30 times the square roots of 2, 3, 5 and 10, each used
// for twenty rounds.
func sha1Constants() (k []uint64) {
	for _, n := range []int64{2, 3, 5, 10} {
		k = append(k, slices.Repeat([]uint64{scaledRoot(n, 2, 30).Uint64()}, 20)...)
	}
	return k
}

// sha2Constants returns the first bits of the fractional parts of the cube roots
// of the first primes.
func sha2Constants(count, wordBits int) (k []uint64) {
	one := new(big.Int).Lsh(big.NewInt(1), uint(wordBits))
	for p := int64(2); len(k) < count; p++ {
		if big.NewInt(p).ProbablyPrime(0) {
			root := scaledRoot(p, 3, wordBits)
			k = append(k, root.Mod(root, one).Uint64())
		}
	}
	return k
}

// scaledRoot returns 2^scale times the degree-th root of n, rounded down.
func scaledRoot(n int64, degree, scale int) *big.Int {
	target := new(big.Int).Lsh(big.NewInt(n), uint(degree*scale))
	root, power := new(big.Int), new(big.Int)
	for bit := target.BitLen() / degree; bit >= 0; bit-- {
		root.SetBit(root, bit, 1)
		if power.Exp(root, big.NewInt(int64(degree)), nil).Cmp(target) > 0 {
			root.SetBit(root, bit, 0)
		}
	}
	return root
}
