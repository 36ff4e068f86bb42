package sha1

import (
	"hash"

	"github.com/hashcore/hashcore/internal/batch"
	"github.com/hashcore/hashcore/internal/digest"
	"github.com/hashcore/hashcore/internal/kernel"
)

// SumBatch sets dst[i] to Sum(msgs[i]), hashing several messages at once.
// A message may overlap its own digest. If it overlaps the digest of another
// message, or if dst and msgs differ in length, the call panics before it writes
// anything.
func SumBatch(dst [][Size]byte, msgs [][]byte) {
	batch.Sum(kernel.SHA1, digest.Flatten(dst), msgs)
}

// AppendBatch appends one digest to dst for each message, and returns the result.
// The digest covers what has been written to prefix, followed by the message.
// prefix does not change; pass a new hash if the messages have no common start.
//
// prefix must be a hash from this package or from crypto/sha1. A message may
// overlap its own digest. With any other prefix or overlap, the call panics before
// it writes anything.
func AppendBatch(dst []byte, prefix hash.Hash, msgs [][]byte) []byte {
	return batch.AppendParts(kernel.FamilySHA1, dst, prefix, msgs)
}

// AppendBatchParts is [AppendBatch] for messages in several parts, such as a
// header and a body: message i is parts[0][i], parts[1][i] and so on, joined. Long
// parts are not copied. It panics if the parts differ in their number of messages.
func AppendBatchParts(dst []byte, prefix hash.Hash, parts ...[][]byte) []byte {
	return batch.AppendParts(kernel.FamilySHA1, dst, prefix, parts...)
}

// AppendChunks is [AppendBatch] for src cut into chunks of size bytes. The last
// chunk may be shorter, and an empty src appends nothing.
//
// If a chunk is at least as long as a digest, dst may be src[:0], which hashes a
// layer of a tree in place. If the digests overlap src in any other way, or if size
// is less than 1, the call panics before it writes anything.
func AppendChunks(dst []byte, prefix hash.Hash, src []byte, size int) []byte {
	return batch.AppendChunks(kernel.FamilySHA1, dst, prefix, src, size)
}

// WriteBatch has the effect of calling hs[i].Write(chunks[i]) for every i, in order.
// It takes hashes of any kind, and the same hash may appear more than once. Hashes
// from this package, and hashcore's HMACs over them, are computed several at once
// where they are next to each other in hs.
//
// If hs and chunks differ in length, or a hash is nil, the call panics before it
// writes anything. It allocates nothing, but its arguments escape to the heap.
func WriteBatch(hs []hash.Hash, chunks [][]byte) {
	batch.WriteHashes(kernel.FamilySHA1, hs, chunks)
}
