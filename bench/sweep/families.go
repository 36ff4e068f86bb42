package main

import (
	"crypto"
	"hash"
	"unsafe"

	"github.com/hashcore/hashcore/bench/internal/suite"
	"github.com/hashcore/hashcore/sha1"
	"github.com/hashcore/hashcore/sha256"
	"github.com/hashcore/hashcore/sha512"
)

// A family holds the batch calls of one of the packages sha1, sha256 and sha512.
type family struct {
	pkg, sumBatchName string
	hash              crypto.Hash
	newHash           func() hash.Hash
	// sums returns a loop of the one-shot function, and the batch call that replaces it.
	// Each family writes its loop out, so that it makes direct calls as a user's would.
	sums         func(msgs [][]byte) (loop, batch suite.Side)
	appendBatch  func(dst []byte, prefix hash.Hash, msgs [][]byte) []byte
	appendParts  func(dst []byte, prefix hash.Hash, parts ...[][]byte) []byte
	appendChunks func(dst []byte, prefix hash.Hash, src []byte, size int) []byte
	writeBatch   func(hs []hash.Hash, chunks [][]byte)
}

var families = []family{
	{
		pkg: "sha1", sumBatchName: "SumBatch", hash: crypto.SHA1, newHash: sha1.New,
		sums: func(msgs [][]byte) (loop, batch suite.Side) {
			sums := make([][sha1.Size]byte, len(msgs))
			return digestSides(sums, func() {
				for i, msg := range msgs {
					sums[i] = sha1.Sum(msg)
				}
			}, func() { sha1.SumBatch(sums, msgs) })
		},
		appendBatch: sha1.AppendBatch, appendParts: sha1.AppendBatchParts,
		appendChunks: sha1.AppendChunks, writeBatch: sha1.WriteBatch,
	},
	{
		pkg: "sha256", sumBatchName: "Sum256Batch", hash: crypto.SHA256, newHash: sha256.New,
		sums: func(msgs [][]byte) (loop, batch suite.Side) {
			sums := make([][sha256.Size]byte, len(msgs))
			return digestSides(sums, func() {
				for i, msg := range msgs {
					sums[i] = sha256.Sum256(msg)
				}
			}, func() { sha256.Sum256Batch(sums, msgs) })
		},
		appendBatch: sha256.AppendBatch, appendParts: sha256.AppendBatchParts,
		appendChunks: sha256.AppendChunks, writeBatch: sha256.WriteBatch,
	},
	{
		pkg: "sha512", sumBatchName: "Sum512Batch", hash: crypto.SHA512, newHash: sha512.New,
		sums: func(msgs [][]byte) (loop, batch suite.Side) {
			sums := make([][sha512.Size]byte, len(msgs))
			return digestSides(sums, func() {
				for i, msg := range msgs {
					sums[i] = sha512.Sum512(msg)
				}
			}, func() { sha512.Sum512Batch(sums, msgs) })
		},
		appendBatch: sha512.AppendBatch, appendParts: sha512.AppendBatchParts,
		appendChunks: sha512.AppendChunks, writeBatch: sha512.WriteBatch,
	},
}

// digestSides returns the sides for two functions that leave their results in sums.
func digestSides[Digest [20]byte | [32]byte | [64]byte](sums []Digest, loop, batch func()) (_, _ suite.Side) {
	// Viewing the arrays as one slice of bytes keeps a copy out of the measurement.
	out := unsafe.Slice(&sums[0][0], len(sums)*len(sums[0]))
	return suite.Repeat(out, loop), suite.Repeat(out, batch)
}
