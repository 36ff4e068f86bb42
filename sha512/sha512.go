// Package sha512 is SHA-512, SHA-384, SHA-512/224 and SHA-512/256 (FIPS 180-4).
// It replaces crypto/sha512, and adds calls that hash many messages at once.
//
// Its hashes implement [hash.Cloner], [encoding.BinaryMarshaler],
// [encoding.BinaryAppender] and [encoding.BinaryUnmarshaler], and their
// marshalled states are the standard library's, byte for byte.
package sha512

import (
	_ "crypto/sha512" // so that package crypto still finds these hashes when a program changes its import
	"hash"

	"github.com/hashcore/hashcore/internal/digest"
	"github.com/hashcore/hashcore/internal/kernel"
)

const (
	// Size is the length of a SHA-512 digest in bytes.
	Size = 64
	// Size224 is the length of a SHA-512/224 digest in bytes.
	Size224 = 28
	// Size256 is the length of a SHA-512/256 digest in bytes.
	Size256 = 32
	// Size384 is the length of a SHA-384 digest in bytes.
	Size384 = 48
	// BlockSize is the length of a block in bytes, for all four hashes.
	BlockSize = 128
)

// New returns a hash that computes SHA-512.
func New() hash.Hash {
	return digest.NewSHA512()
}

// Sum512 returns the SHA-512 digest of data.
func Sum512(data []byte) (sum [Size]byte) {
	kernel.Sum(kernel.SHA512, sum[:], data)
	return
}

// New384 returns a hash that computes SHA-384.
func New384() hash.Hash {
	return digest.NewSHA384()
}

// Sum384 returns the SHA-384 digest of data.
func Sum384(data []byte) (sum [Size384]byte) {
	kernel.Sum(kernel.SHA384, sum[:], data)
	return
}

// New512_224 returns a hash that computes SHA-512/224.
func New512_224() hash.Hash {
	return digest.NewSHA512_224()
}

// Sum512_224 returns the SHA-512/224 digest of data.
func Sum512_224(data []byte) (sum [Size224]byte) {
	kernel.Sum(kernel.SHA512_224, sum[:], data)
	return
}

// New512_256 returns a hash that computes SHA-512/256.
func New512_256() hash.Hash {
	return digest.NewSHA512_256()
}

// Sum512_256 returns the SHA-512/256 digest of data.
func Sum512_256(data []byte) (sum [Size256]byte) {
	kernel.Sum(kernel.SHA512_256, sum[:], data)
	return
}
