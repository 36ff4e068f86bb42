package rows

import (
	"bytes"
	"hash"
	"io"
	"slices"

	"github.com/hashcore/hashcore/bench/internal/harness"
	"github.com/hashcore/hashcore/sha256"
	"github.com/hashcore/hashcore/treehash"
)

// treeRows returns the rows for the packages merkle and treehash.
func treeRows() []Row {
	const plain, cached = "a plain log on Go", "a cached tree on Go"
	rows := []Row{
		{Name: "trees/RFC 6962 root of a million records of 64 bytes", Against: plain, Cases: one(logOfRecords), Heavy: true},
		{Name: "trees/`VerifyBatch` of 1,024 random proofs in that tree", Against: "a loop of `Verify`", Cases: one(logProofs), Heavy: true},
		{Name: "trees/`Builder`: a million leaves one by one, then the root", Against: plain, Cases: one(rootAfterAllLeaves), Heavy: true},
		{Name: "trees/`Builder`: a root after each of 10,000 leaves", Against: plain, Cases: one(rootAfterEachLeaf)},
		{Name: "trees/`Tree`: a million leaves one by one, then the root", Against: plain, Cases: one(treeAfterAllLeaves), Heavy: true},
		{Name: "trees/`Tree`: a root and a proof after each of 10,000 leaves", Against: plain, Cases: one(proofAfterEachLeaf)},
		{Name: "trees/SSZ root of 8 chunks", Against: cached, Cases: sszRoot(8)},
		{Name: "trees/SSZ root of 20,001 chunks", Against: cached, Cases: sszRoot(20_001)},
		{Name: "trees/`Tree.Set` of 16 leaves among 400,000", Against: cached, Cases: setLeaves(16), Heavy: true},
		{Name: "trees/`Tree.Set` of 512 leaves among 400,000", Against: cached, Cases: setLeaves(512), Heavy: true},
		{Name: "trees/`Tree.Set` of 16,384 leaves among 400,000", Against: cached, Cases: setLeaves(16_384), Heavy: true},
		{Name: "trees/`Tree.Set` of one leaf in a mutated Bitcoin tree of 131,072", Against: "the same in a clean tree", Cases: one(setInMutatedTree)},
	}
	add := func(name string, feed func(hash.Hash, []byte)) {
		rows = append(rows, Row{Name: "trees/`treehash` of 64 MiB, " + name, Against: "`Sum256Batch`", Heavy: true, Cases: func(*Setup) []Case {
			return []Case{fileTree("fs-verity", treehash.NewFSVerity(), feed), fileTree("BitTorrent v2", treehash.NewBitTorrentV2(), feed),
				fileTree("Glacier", treehash.NewGlacier(), feed)}
		}})
	}
	add("in one `Write`", func(h hash.Hash, data []byte) { h.Write(data) })
	add("through `ReadFrom`", func(h hash.Hash, data []byte) { harness.Must(h.(io.ReaderFrom).ReadFrom(bytes.NewReader(data))) })
	add("in writes of 32 KiB", func(h hash.Hash, data []byte) {
		for part := range slices.Chunk(data, 32<<10) {
			h.Write(part)
		}
	})
	return rows
}

// GivesRoot returns the Side that calls work, which computes the root of a tree.
func GivesRoot(work func() [32]byte) Side {
	root := new([32]byte)
	return harness.Repeat(root[:], func() { *root = work() })
}

// fileTree compares a tree hash with a batch of the same bytes, in messages of 4 KiB.
func fileTree(name string, h hash.Hash, feed func(hash.Hash, []byte)) Case {
	data := randomBytes(64 << 20)
	h.Write(data)
	c := againstPlainBatch(split(data, 4096), h.Sum(nil), GivesRoot(func() [32]byte {
		h.Reset()
		feed(h, data)
		return [sha256.Size]byte(h.Sum(nil))
	}))
	c.Name = name
	return c
}
