package sha512

import (
	std "crypto/sha512"
	"hash"

	"github.com/hashcore/hashcore/internal/digest"
	"github.com/hashcore/hashcore/internal/kernel"
)

// Sum512Batch sets dst[i] to Sum512(msgs[i]), hashing several messages at once.
// A message may overlap its own digest. If it overlaps another's, or if the
// slices differ in length, the call panics before it writes anything.
func Sum512Batch(dst [][Size]byte, msgs [][]byte) {
	digest.SumBatch(kernel.SHA512, digest.Flatten(dst), msgs)
}

// Sum384Batch sets dst[i] to Sum384(msgs[i]), hashing several messages at once.
// The rules of [Sum512Batch] apply.
func Sum384Batch(dst [][Size384]byte, msgs [][]byte) {
	digest.SumBatch(kernel.SHA384, digest.Flatten(dst), msgs)
}

// Sum512_224Batch sets dst[i] to Sum512_224(msgs[i]), hashing several messages at once.
// The rules of [Sum512Batch] apply.
func Sum512_224Batch(dst [][Size224]byte, msgs [][]byte) {
	digest.SumBatch(kernel.SHA512_224, digest.Flatten(dst), msgs)
}

// Sum512_256Batch sets dst[i] to Sum512_256(msgs[i]), hashing several messages at once.
// The rules of [Sum512Batch] apply.
func Sum512_256Batch(dst [][Size256]byte, msgs [][]byte) {
	digest.SumBatch(kernel.SHA512_256, digest.Flatten(dst), msgs)
}

// standard has a digest of each standard type that may be a prefix.
var standard = []hash.Hash{std.New(), std.New384(), std.New512_224(), std.New512_256()}

// AppendBatch appends to dst, for each message, the digest of what prefix has
// absorbed followed by that message. prefix does not change.
//
// prefix is a hash from this package, or from crypto/sha512, which may cost an
// allocation. A message may overlap its own digest. Any other prefix or overlap
// panics before anything is written.
func AppendBatch(dst []byte, prefix hash.Hash, msgs [][]byte) []byte {
	return digest.AppendBatch(kernel.SHA512, standard, dst, prefix, msgs)
}

// WriteBatch is hs[i].Write(chunks[i]) for every i, in order. Any hash will do,
// and one may appear twice; neighbours from this package are hashed at once.
// If the slices differ in length, or a hash is nil, it panics before it writes.
// It allocates nothing, but its arguments escape to the heap.
func WriteBatch(hs []hash.Hash, chunks [][]byte) {
	digest.WriteBatch(kernel.SHA512, hs, chunks)
}
