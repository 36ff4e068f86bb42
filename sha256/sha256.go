// Package sha256 is SHA-256 and SHA-224 (FIPS 180-4). It replaces
// crypto/sha256, and adds calls that hash many messages at once.
//
// Its hashes implement [hash.Cloner], [encoding.BinaryMarshaler],
// [encoding.BinaryAppender] and [encoding.BinaryUnmarshaler], and their
// marshalled states are the standard library's, byte for byte.
package sha256

import (
	_ "crypto/sha256" // so that package crypto still finds these hashes when a program changes its import
	"hash"

	"github.com/hashcore/hashcore/internal/digest"
	"github.com/hashcore/hashcore/internal/kernel"
)

const (
	// Size is the length of a SHA-256 digest in bytes.
	Size = 32
	// Size224 is the length of a SHA-224 digest in bytes.
	Size224 = 28
	// BlockSize is the length of a block in bytes, for SHA-256 and SHA-224.
	BlockSize = 64
)

// New returns a hash that computes SHA-256.
func New() hash.Hash {
	return digest.NewSHA256()
}

// Sum256 returns the SHA-256 digest of data.
func Sum256(data []byte) (sum [Size]byte) {
	kernel.Sum(kernel.SHA256, sum[:], data)
	return
}

// New224 returns a hash that computes SHA-224.
func New224() hash.Hash {
	return digest.NewSHA224()
}

// Sum224 returns the SHA-224 digest of data.
func Sum224(data []byte) (sum [Size224]byte) {
	kernel.Sum(kernel.SHA224, sum[:], data)
	return
}
