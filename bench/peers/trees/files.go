package main

import (
	"bytes"
	"hash"
	"io"
	"slices"

	"github.com/hashcore/hashcore/bench/internal/suite"
	"github.com/hashcore/hashcore/sha256"
	"github.com/hashcore/hashcore/treehash"
)

func fileRows() (rows []row) {
	for _, format := range []struct {
		name    string
		newHash func() hash.Hash
	}{{"fs-verity", treehash.NewFSVerity}, {"BitTorrent v2", treehash.NewBitTorrentV2}, {"Glacier", treehash.NewGlacier}} {
		rows = append(rows,
			row{format.name + ", 64 MiB in one `Write`", "`Sum256Batch`", hashFile(format.newHash, writeAtOnce)},
			row{format.name + ", in writes of 32 KiB", "`Sum256Batch`", hashFile(format.newHash, writeInParts)},
			row{format.name + ", through `ReadFrom`", "`Sum256Batch`", hashFile(format.newHash, readFrom)})
	}
	return rows
}

// hashFile times a tree hash against a batch of the same bytes, in messages of 4 KiB.
// The batch makes no tree, so its side returns a digest that was made beforehand.
func hashFile(newHash func() hash.Hash, feed func(hash.Hash, []byte)) func() (theirs, ours suite.Side) {
	return func() (theirs, ours suite.Side) {
		data, h := randomBytes(64<<20), newHash()
		h.Write(data)
		want, msgs := [32]byte(h.Sum(nil)), split(data, 4096)
		sums := make([][32]byte, len(msgs))
		theirs = repeat(func() [32]byte {
			sha256.Sum256Batch(sums, msgs)
			return want
		})
		return theirs, repeat(func() [32]byte {
			h.Reset()
			feed(h, data)
			return [32]byte(h.Sum(nil))
		})
	}
}

func writeAtOnce(h hash.Hash, data []byte) { h.Write(data) }

func writeInParts(h hash.Hash, data []byte) {
	for part := range slices.Chunk(data, 32<<10) {
		h.Write(part)
	}
}

func readFrom(h hash.Hash, data []byte) { must(h.(io.ReaderFrom).ReadFrom(bytes.NewReader(data))) }
