package main

import (
	"math/big"
	"math/bits"
	"slices"
)

// An algorithm is what FIPS 180-4 says about one compression function.
type algorithm struct {
	name       string
	wordSize   int      // bytes
	stateWords int      // working variables
	minDigest  int      // bytes in the shortest digest that is cut from the state
	k          []uint64 // one constant a round (section 4.2)

	// SHA-2 only (sections 4.1.2 and 4.1.3). Σ is three right rotations;
	// σ is two right rotations and a right shift.
	Σ0, Σ1, σ0, σ1 [3]int
}

var (
	sha1 = &algorithm{name: "sha1", wordSize: 4, stateWords: 5, minDigest: 20, k: sha1Constants()}

	sha256 = &algorithm{
		name: "sha256", wordSize: 4, stateWords: 8, minDigest: 28, k: sha2Constants(64, 32),
		Σ0: [3]int{2, 13, 22}, Σ1: [3]int{6, 11, 25},
		σ0: [3]int{7, 18, 3}, σ1: [3]int{17, 19, 10},
	}

	sha512 = &algorithm{
		name: "sha512", wordSize: 8, stateWords: 8, minDigest: 28, k: sha2Constants(80, 64),
		Σ0: [3]int{28, 34, 39}, Σ1: [3]int{14, 18, 41},
		σ0: [3]int{1, 8, 7}, σ1: [3]int{19, 61, 6},
	}
)

// rowSize is the unit in which states and blocks enter and leave a core: one
// XMM register of big-endian bytes.
const rowSize = 16

func (a *algorithm) rounds() int     { return len(a.k) }
func (a *algorithm) wordBits() int   { return 8 * a.wordSize }
func (a *algorithm) blockSize() int  { return 16 * a.wordSize }
func (a *algorithm) blockShift() int { return bits.TrailingZeros(uint(a.blockSize())) }
func (a *algorithm) lengthSize() int { return 2 * a.wordSize }
func (a *algorithm) stateSize() int  { return a.stateWords * a.wordSize }
func (a *algorithm) rowWords() int   { return rowSize / a.wordSize }
func (a *algorithm) blockRows() int  { return a.blockSize() / rowSize }
func (a *algorithm) stateRows() int  { return (a.stateSize() + rowSize - 1) / rowSize }

// sha1Constants are 2^30 times the square roots of 2, 3, 5 and 10, each used
// for twenty rounds.
func sha1Constants() (k []uint64) {
	for _, n := range []int64{2, 3, 5, 10} {
		k = append(k, slices.Repeat([]uint64{scaledRoot(n, 2, 30).Uint64()}, 20)...)
	}
	return k
}

// sha2Constants are the first bits of the fractional parts of the cube roots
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
