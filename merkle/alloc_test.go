package merkle_test

import (
	"slices"
	"testing"

	"github.com/hashcore/hashcore/internal/testing/hashtest"
	"github.com/hashcore/hashcore/merkle"
)

func TestNoAllocations(t *testing.T) { hashtest.EachPlan(t, testNoAllocations) }

func testNoAllocations(t *testing.T) {
	hashtest.NeedNoAllocations(t)
	eachScheme(t, func(t *testing.T, ts testScheme) {
		s, leaves := ts.scheme, randomLeaves(batchLeaves+batchLeaves/2+1)
		tree, _ := s.NewTree(leaves[:5*32])
		proof, _ := tree.Prove(4)
		b, state := s.NewBuilder(), make([]byte, 0, maxStateSize)
		for name, call := range map[string]func(){
			"AppendLeaves": func() {
				var record, dst [32]byte
				s.AppendLeaves(dst[:0], [][]byte{record[:]})
			},
			"Root": func() {
				var few [3 * 32]byte
				s.Root(few[:])
				s.Root(leaves[:101*32])
				s.Root(leaves)
			},
			"Builder": func() { b.Add(leaves); b.Root() },
			"Builder.AppendBinary and UnmarshalBinary": func() {
				state, _ = b.AppendBinary(state[:0])
				b.UnmarshalBinary(state)
			},
			"RootAt":            func() { tree.RootAt(3) },
			"VerifyConsistency": func() { s.VerifyConsistency(proof.Leaf, 3, proof.Leaf, 5, leaves[:4*32]) },
			"VerifyRecord": func() {
				var record [20]byte
				s.VerifyRecord(proof.Leaf, 5, 4, record[:], proof.Path)
			},
			"Verify": func() {
				var ok [2]bool
				s.Verify(tree.Root(), 5, proof)
				s.VerifyBatch(ok[:], tree.Root(), 5, []merkle.Proof{proof, proof})
			},
		} {
			if n := hashtest.Allocations(call); n != 0 {
				t.Errorf("%s allocates %v times", name, n)
			}
		}
	})
}

func TestMemory(t *testing.T) {
	if testing.Short() {
		t.Skip("hashes megabytes")
	}
	hashtest.NeedNoAllocations(t)
	const count = 100_001
	leaves := randomLeaves(count)
	for _, s := range []merkle.Scheme{merkle.RFC6962(), merkle.Bitcoin(), merkle.SSZ(1 << 63)} {
		b := s.NewBuilder()
		if n := hashtest.Allocated(func() {
			for range 10 {
				b.Add(leaves)
				b.Root()
			}
		}); n > 1000 {
			t.Errorf("%v: a Builder grew by %d bytes", s, n)
		}
		if n := hashtest.Allocated(func() { s.NewTree(leaves) }); n > 67*count {
			t.Errorf("%v: a Tree takes %d bytes a leaf", s, n/count)
		}
	}
	// This counts the garbage too, so the Tree is never copied as a whole while it grows.
	if n := hashtest.Allocated(func() {
		tree, _ := merkle.RFC6962().NewTree(nil)
		for some := range slices.Chunk(leaves, 7*32) {
			tree.Add(some)
		}
	}); n > 68*count {
		t.Errorf("a growing Tree takes %d bytes a leaf", n/count)
	}
	if n := hashtest.Allocated(func() { merkle.SSZ(1 << 63).NewTree(leaves[:32]) }); n > 16<<10 {
		t.Errorf("a Tree of one leaf takes %d bytes", n)
	}
}
