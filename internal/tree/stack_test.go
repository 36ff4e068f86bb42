package tree_test

import (
	"crypto"
	"hash"
	"runtime"
	"testing"
	"unsafe"

	"github.com/hashcore/hashcore/internal/testing/hashtest"
	"github.com/hashcore/hashcore/merkle"
	"github.com/hashcore/hashcore/treehash"
)

// Go doubles a stack when it is full, so these two leave one of 16 KiB and one of 64 KiB.

//go:noinline
func growTo16KiB() { use(new([9 << 10]byte)[:]) }

//go:noinline
func growTo64KiB() { use(new([40 << 10]byte)[:]) }

//go:noinline
func use([]byte) {}

// outgrows reports whether call needs a larger stack than grow leaves. A stack moves
// when it grows, which changes the address of a local variable.
func outgrows(grow, call func()) bool {
	moved := make(chan bool)
	go func() {
		var local byte
		grow()
		before := uintptr(unsafe.Pointer(&local))
		call()
		moved <- before != uintptr(unsafe.Pointer(&local))
	}()
	return <-moved
}

// treeCalls returns the public calls by name, on count leaves and a file of fileSize bytes.
func treeCalls(count, fileSize int) map[string]func() {
	leaves, file, calls := make([]byte, 32*count), make([]byte, fileSize), map[string]func(){}
	for name, s := range map[string]merkle.Scheme{"RFC 6962": merkle.RFC6962(), "SSZ": merkle.SSZ(1 << 63), "Bitcoin": merkle.Bitcoin()} {
		tree, _ := s.NewTree(leaves)
		indices, records, proofs := make([]uint64, count), make([][]byte, count), make([]merkle.Proof, min(count, 70))
		for i := range count {
			indices[i], records[i] = uint64(i), file[:i%32]
		}
		for i := range proofs {
			proofs[i], _ = tree.Prove(uint64(i))
		}
		calls[name+" AppendLeaves"] = func() { s.AppendLeaves(nil, records) }
		calls[name+" Root"] = func() { s.Root(leaves) }
		calls[name+" Builder"] = func() { b := s.NewBuilder(); b.Add(leaves); b.Root(); b.MarshalBinary() }
		calls[name+" NewTree"] = func() { s.NewTree(leaves) }
		calls[name+" Set"] = func() { tree.Set(indices, leaves) }
		calls[name+" ProveAt"] = func() { tree.ProveAt(0, 5) }
		calls[name+" Verify"] = func() { s.Verify(tree.Root(), tree.Count(), proofs[0]) }
		calls[name+" VerifyBatch"] = func() { s.VerifyBatch(make([]bool, len(proofs)), tree.Root(), tree.Count(), proofs) }
	}
	salted, _ := treehash.FSVerity{Hash: crypto.SHA512, BlockSize: 1024, Salt: []byte{1}}.New()
	for name, h := range map[string]hash.Hash{
		"fs-verity": treehash.NewFSVerity(), "salted fs-verity": salted, "BitTorrent v2": treehash.NewBitTorrentV2(), "Glacier": treehash.NewGlacier(),
	} {
		calls[name] = func() { h.Write(file); h.Sum(nil) }
	}
	return calls
}

func TestStackSize(t *testing.T) {
	if testing.Short() {
		t.Skip("hashes megabytes")
	}
	if hashtest.RaceDetector || runtime.GOARCH != "amd64" && runtime.GOARCH != "arm64" {
		t.Skip("the limits are stated for amd64 and arm64, without the race detector")
	}
	// A stack also moves when it shrinks. Turning the collector off does not prevent that, since a
	// new goroutine can inherit an earlier collection's order to shrink from one that has ended.
	if !hashtest.InChild(t, "gcshrinkstackoff=1") {
		return
	}
	if !outgrows(growTo16KiB, growTo64KiB) {
		t.Fatal("the test cannot see a stack grow")
	}
	hashtest.EachPlan(t, func(t *testing.T) {
		for name, call := range treeCalls(8, 20_000) {
			if outgrows(growTo16KiB, call) {
				t.Errorf("%s: a small input takes the stack past 16 KiB", name)
			}
		}
		for name, call := range treeCalls(2100, 600_000) {
			if outgrows(growTo64KiB, call) {
				t.Errorf("%s: a large input takes the stack past 64 KiB", name)
			}
		}
	})
}
