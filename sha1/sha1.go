// Package sha1 is SHA-1 (FIPS 180-4). It replaces crypto/sha1, and adds calls
// that hash many messages at once.
//
// SHA-1 is broken for collisions. Use it only where a format requires it. This
// package does not detect the known collision attacks, as the SHA-1 in git does.
//
// Its hashes implement [hash.Cloner], [encoding.BinaryMarshaler],
// [encoding.BinaryAppender] and [encoding.BinaryUnmarshaler], and their
// marshalled states are the standard library's, byte for byte.
package sha1

import (
	_ "crypto/sha1" // so that package crypto still finds these hashes when a program changes its import
	"hash"

	"github.com/hashcore/hashcore/internal/digest"
	"github.com/hashcore/hashcore/internal/kernel"
)

const (
	// Size is the length of a digest in bytes.
	Size = 20
	// BlockSize is the length of a block in bytes.
	BlockSize = 64
)

// New returns a hash that computes SHA-1.
func New() hash.Hash {
	return digest.NewSHA1()
}

// Sum returns the SHA-1 digest of data.
func Sum(data []byte) (sum [Size]byte) {
	kernel.Sum(kernel.SHA1, sum[:], data)
	return
}
