package sha256

import (
	"hash"

	"github.com/hashcore/hashcore/internal/batch"
	"github.com/hashcore/hashcore/internal/digest"
	"github.com/hashcore/hashcore/internal/kernel"
)

// Sum256Batch sets dst[i] to Sum256(msgs[i]), hashing several messages at once.
// A message may overlap its own digest. If it overlaps another's, or if the
// slices differ in length, the call panics before it writes anything.
func Sum256Batch(dst [][Size]byte, msgs [][]byte) {
	batch.Sum(kernel.SHA256, digest.Flatten(dst), msgs)
}

// Sum224Batch sets dst[i] to Sum224(msgs[i]), hashing several messages at once.
// The rules of [Sum256Batch] apply.
func Sum224Batch(dst [][Size224]byte, msgs [][]byte) {
	batch.Sum(kernel.SHA224, digest.Flatten(dst), msgs)
}

// AppendBatch appends to dst, for each message, the digest of prefix's input so
// far followed by that message. prefix does not change.
//
// prefix is a hash from this package or from crypto/sha256. A message may overlap
// its own digest. Any other prefix or overlap panics before anything is written.
func AppendBatch(dst []byte, prefix hash.Hash, msgs [][]byte) []byte {
	return batch.AppendParts(kernel.FamilySHA256, dst, prefix, msgs)
}

// AppendBatchParts is [AppendBatch] for messages in several parts, such as a
// header and a body: message i is parts[0][i], parts[1][i] and so on, joined. Long
// parts are not copied. It panics if the parts differ in their number of messages.
func AppendBatchParts(dst []byte, prefix hash.Hash, parts ...[][]byte) []byte {
	return batch.AppendParts(kernel.FamilySHA256, dst, prefix, parts...)
}

// AppendChunks is [AppendBatch] for src cut into chunks of size bytes, the last
// perhaps shorter. An empty src appends nothing.
//
// dst may be src[:0] if size is at least the digest's, which hashes a layer of a
// tree in place. Any other overlap of the digests with src panics before anything
// is written, as does a size below 1.
func AppendChunks(dst []byte, prefix hash.Hash, src []byte, size int) []byte {
	return batch.AppendChunks(kernel.FamilySHA256, dst, prefix, src, size)
}

// WriteBatch is hs[i].Write(chunks[i]) for every i, in order. Any hash will do,
// and one may appear twice. Neighbouring hashes from this package, and hashcore's
// HMACs over them, share lanes.
//
// If the slices differ in length, or a hash is nil, it panics before it writes.
// It allocates nothing, but its arguments escape to the heap.
func WriteBatch(hs []hash.Hash, chunks [][]byte) {
	batch.WriteHashes(kernel.FamilySHA256, hs, chunks)
}
