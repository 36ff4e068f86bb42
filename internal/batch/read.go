package batch

import (
	"hash"

	"github.com/hashcore/hashcore/internal/digest"
	"github.com/hashcore/hashcore/internal/kernel"
	"github.com/hashcore/hashcore/internal/preempt"
)

// This file has what the two calls that take a reader share: AppendChunksAt and
// AppendChunksFrom.

// laneReadSize is how much is read at a time for each lane. The bytes of all lanes then
// stay in the second-level cache until they are hashed.
const laneReadSize = 32 << 10

// copyPrefix checks the arguments that both calls have, and returns a copy of prefix. It
// is a copy because the reader is free to use prefix.
func copyPrefix(family kernel.Family, prefix hash.Hash, size int) (d digest.Digest) {
	if own := ownPrefix(family, prefix); own != nil {
		d = *own
	} else {
		convertPrefix(&d, family, prefix)
	}
	checkChunkSize(digest.AlgorithmOf(&d).Package(), size)
	return d
}

// shortChunksPerRead returns how many chunks of size bytes, which is at most laneReadSize,
// to read and hash at a time. It is a multiple of the number of lanes.
func shortChunksPerRead(a kernel.Algorithm, size int) int {
	return min(laneReadSize/size, preempt.Interval/a.Lanes()) * a.Lanes()
}

// laneDigests holds the digests of the long chunks that are being hashed side by side.
type laneDigests [kernel.MaxLanes]digest.Digest

// start makes the first count digests copies of prefix.
func (l *laneDigests) start(prefix *digest.Digest, count int) {
	for i := range count {
		l[i] = *prefix
	}
}

// write writes parts[i] to digest i, for every i.
func (l *laneDigests) write(parts [][]byte) {
	if len(parts) == 1 {
		l[0].Write(parts[0])
		return
	}
	var digests [kernel.MaxLanes]*digest.Digest
	for i := range parts {
		digests[i] = &l[i]
	}
	Write(digests[:len(parts)], parts)
}

// appendSums appends the sums of the first count digests to dst.
func (l *laneDigests) appendSums(dst []byte, count int) []byte {
	for i := range count {
		dst = l[i].Sum(dst)
	}
	return dst
}
