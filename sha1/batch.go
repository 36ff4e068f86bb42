package sha1

import (
	std "crypto/sha1"
	"hash"

	"github.com/hashcore/hashcore/internal/digest"
	"github.com/hashcore/hashcore/internal/kernel"
)

// SumBatch sets dst[i] to Sum(msgs[i]), hashing several messages at once.
// A message may overlap its own digest. If it overlaps another's, or if the
// slices differ in length, the call panics before it writes anything.
func SumBatch(dst [][Size]byte, msgs [][]byte) {
	digest.SumBatch(kernel.SHA1, digest.Flatten(dst), msgs)
}

// standard has a digest of each standard type that may be a prefix.
var standard = []hash.Hash{std.New()}

// AppendBatch appends to dst, for each message, the digest of what prefix has
// absorbed followed by that message. prefix does not change.
//
// prefix is a hash from this package, or from crypto/sha1, which may cost an
// allocation. A message may overlap its own digest. Any other prefix or overlap
// panics before anything is written.
func AppendBatch(dst []byte, prefix hash.Hash, msgs [][]byte) []byte {
	return digest.AppendBatch(kernel.SHA1, standard, dst, prefix, msgs)
}

// WriteBatch is hs[i].Write(chunks[i]) for every i, in order. Any hash will do,
// and one may appear twice; neighbours from this package are hashed at once.
// If the slices differ in length, or a hash is nil, it panics before it writes.
// It allocates nothing, but its arguments escape to the heap.
func WriteBatch(hs []hash.Hash, chunks [][]byte) {
	digest.WriteBatch(kernel.SHA1, hs, chunks)
}
