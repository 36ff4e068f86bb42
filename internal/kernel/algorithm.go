package kernel

import (
	"crypto"
	"encoding/binary"
)

// A Family is a compression function. SHA-224 and SHA-256, for example, are two
// algorithms of one family.
type Family uint8

// The families, and their number.
const (
	FamilySHA1 Family = iota
	FamilySHA256
	FamilySHA512

	FamilyCount
)

// An Algorithm is a family, an initial state and a digest size.
type Algorithm uint8

// The algorithms.
const (
	SHA1 Algorithm = iota
	SHA224
	SHA256
	SHA384
	SHA512
	SHA512_224
	SHA512_256
)

// Algorithms lists every algorithm.
var Algorithms = [...]Algorithm{SHA1, SHA224, SHA256, SHA384, SHA512, SHA512_224, SHA512_256}

// familyParameters are the facts that all the algorithms of a family share.
type familyParameters struct {
	family        Family
	untruncated   Algorithm // the algorithm whose digest is the whole state
	blockSizeLog2 uint8
	blockSize     int
	stateSize     int
	lengthSize    int    // bytes that record the message's length at the end of the padding
	packageName   string // of the public package
}

var families = [FamilyCount]familyParameters{
	{family: FamilySHA1, untruncated: SHA1, blockSizeLog2: 6, blockSize: 64, stateSize: 20, lengthSize: 8, packageName: "sha1"},
	{family: FamilySHA256, untruncated: SHA256, blockSizeLog2: 6, blockSize: 64, stateSize: 32, lengthSize: 8, packageName: "sha256"},
	{family: FamilySHA512, untruncated: SHA512, blockSizeLog2: 7, blockSize: 128, stateSize: 64, lengthSize: 16, packageName: "sha512"},
}

// algorithms holds a copy of the family's parameters in each entry, so that a hash
// call needs only one lookup. The initial states are from FIPS 180-4, section 5.3.
var algorithms = [...]struct {
	familyParameters
	hash       crypto.Hash
	size       int
	identifier string // begins a marshalled state, as in the standard library
	iv         State
}{
	SHA1: {families[FamilySHA1], crypto.SHA1, 20, "sha\x01",
		state32(0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0xc3d2e1f0)},
	SHA224: {families[FamilySHA256], crypto.SHA224, 28, "sha\x02",
		state32(0xc1059ed8, 0x367cd507, 0x3070dd17, 0xf70e5939, 0xffc00b31, 0x68581511, 0x64f98fa7, 0xbefa4fa4)},
	SHA256: {families[FamilySHA256], crypto.SHA256, 32, "sha\x03",
		state32(0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19)},
	SHA384: {families[FamilySHA512], crypto.SHA384, 48, "sha\x04", state64(
		0xcbbb9d5dc1059ed8, 0x629a292a367cd507, 0x9159015a3070dd17, 0x152fecd8f70e5939,
		0x67332667ffc00b31, 0x8eb44a8768581511, 0xdb0c2e0d64f98fa7, 0x47b5481dbefa4fa4)},
	SHA512_224: {families[FamilySHA512], crypto.SHA512_224, 28, "sha\x05", state64(
		0x8c3d37c819544da2, 0x73e1996689dcd4d6, 0x1dfab7ae32ff9c82, 0x679dd514582f9fcf,
		0x0f6d2b697bd44da8, 0x77e36f7304c48942, 0x3f9d85a86a1d36c8, 0x1112e6ad91d692a1)},
	SHA512_256: {families[FamilySHA512], crypto.SHA512_256, 32, "sha\x06", state64(
		0x22312194fc2bf72c, 0x9f555fa3c84c64c2, 0x2393b86b6f53b151, 0x963877195940eabd,
		0x96283ee2a88effe3, 0xbe5e1e2553863992, 0x2b0199fc2c85b8aa, 0x0eb72ddc81c52ca2)},
	SHA512: {families[FamilySHA512], crypto.SHA512, 64, "sha\x07", state64(
		0x6a09e667f3bcc908, 0xbb67ae8584caa73b, 0x3c6ef372fe94f82b, 0xa54ff53a5f1d36f1,
		0x510e527fade682d1, 0x9b05688c2b3e6c1f, 0x1f83d9abfb41bd6b, 0x5be0cd19137e2179)},
}

func state32(words ...uint32) (s State) {
	for i, w := range words {
		binary.BigEndian.PutUint32(s[4*i:], w)
	}
	return s
}

func state64(words ...uint64) (s State) {
	for i, w := range words {
		binary.BigEndian.PutUint64(s[8*i:], w)
	}
	return s
}

// Untruncated returns the algorithm of the family whose digest is the whole state.
func (f Family) Untruncated() Algorithm { return families[f].untruncated }

// ForHash returns the algorithm that package crypto calls h, and whether there is one.
func ForHash(h crypto.Hash) (Algorithm, bool) {
	for a := range algorithms {
		if algorithms[a].hash == h {
			return Algorithm(a), true
		}
	}
	return 0, false
}

// Hash returns package crypto's name for a.
func (a Algorithm) Hash() crypto.Hash { return algorithms[a].hash }

// Package returns the name of the public package that offers a.
func (a Algorithm) Package() string { return algorithms[a].packageName }

// Family returns a's compression function.
func (a Algorithm) Family() Family { return algorithms[a].family }

// IV returns the initial state, which the caller must not change.
func (a Algorithm) IV() *State { return &algorithms[a].iv }

// Size returns the length of a digest in bytes.
func (a Algorithm) Size() int { return algorithms[a].size }

// StateSize returns the number of bytes of a [State] that a uses.
func (a Algorithm) StateSize() int { return algorithms[a].stateSize }

// BlockSize returns the length of a block in bytes.
func (a Algorithm) BlockSize() int { return algorithms[a].blockSize }

// WholeBlocks returns the number of blocks that n bytes fill completely. The mask
// tells the compiler that the shift is in range.
func (a Algorithm) WholeBlocks(n int) int { return n >> (algorithms[a].blockSizeLog2 & 31) }

// PaddedBlocks returns the number of blocks that n bytes take together with their
// padding, which is at least a marker byte and the length of the message.
func (a Algorithm) PaddedBlocks(n int) int {
	p := &algorithms[a]
	return int(uint(n+p.lengthSize)>>(p.blockSizeLog2&31)) + 1
}
