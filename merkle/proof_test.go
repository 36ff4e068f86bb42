package merkle_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/hashcore/hashcore/internal/testing/hashtest"
	"github.com/hashcore/hashcore/merkle"
)

func sameProof(p, q merkle.Proof) bool {
	return p.Index == q.Index && p.Leaf == q.Leaf && bytes.Equal(p.Path, q.Path)
}

// indicesToProve returns every index of a small tree, in random order. For a larger
// tree it returns a sample and both ends.
func indicesToProve(rng *rand.Rand, count int) []int {
	if count <= 70 {
		return rng.Perm(count)
	}
	return append(rng.Perm(count)[:4], 0, count-2, count-1)
}

func TestProofs(t *testing.T) {
	all := countsToTest(70, 4*batchLeaves+1)
	eachScheme(t, func(t *testing.T, ts testScheme) {
		ref := newReference(ts, randomLeaves(slices.Max(all)))
		hashtest.EachPlan(t, func(t *testing.T) {
			rng := rand.New(rand.NewPCG(1, 2))
			for _, count := range all {
				leaves := slices.Clone(ref.leaves[:32*count])
				tree, err := ts.scheme.NewTree(leaves)
				clear(leaves)
				if err != nil || tree.Root() != ref.root(count) {
					t.Fatalf("the Tree of %d leaves is wrong: %v", count, err)
				}
				var proofs []merkle.Proof
				for _, index := range indicesToProve(rng, count) {
					want := ref.proof(count, index)
					got, err := tree.Prove(uint64(index))
					if err != nil || !sameProof(got, want) {
						t.Fatalf("leaf %d of %d: got %x, %v; want %x", index, count, got, err, want)
					}
					clear(got.Path)
					if !ts.scheme.Verify(ref.root(count), uint64(count), want) {
						t.Fatalf("leaf %d of %d does not verify", index, count)
					}
					proofs = append(proofs, want)
				}
				ok := make([]bool, len(proofs))
				if !ts.scheme.VerifyBatch(ok, ref.root(count), uint64(count), proofs) || slices.Contains(ok, false) {
					t.Fatalf("of %d leaves, these verify: %v", count, ok)
				}
				for _, index := range []uint64{uint64(count), 1 << 32, math.MaxUint64} {
					if _, err := tree.Prove(index); err == nil {
						t.Fatalf("proved leaf %d of %d", index, count)
					}
				}
			}
		})
	})
}

// corruptProofs returns copies of good that each have one fault, by the name of the fault.
func corruptProofs(good merkle.Proof, count uint64) map[string]merkle.Proof {
	bad := map[string]merkle.Proof{}
	add := func(name string, index uint64, path []byte) {
		if p := (merkle.Proof{Index: index, Leaf: good.Leaf, Path: path}); !sameProof(p, good) {
			bad[name] = p
		}
	}
	i, path := good.Index, good.Path
	for _, index := range []uint64{i ^ 1, i ^ 2, i - 1, count, count + 1, i + 1<<(len(path)/32), i + 1<<32, i + 1<<63, math.MaxUint64} {
		add(fmt.Sprint("index ", index), index, path)
	}
	add("no path", i, nil)
	add("a node too few", i, path[:max(len(path)-32, 0)])
	add("a byte too few", i, path[:max(len(path)-1, 0)])
	add("a byte too many", i, slices.Concat(path, []byte{0}))
	add("a zero node too many", i, slices.Concat(path, make([]byte, 32)))
	add("the leaf first", i, slices.Concat(good.Leaf[:], path))
	add("a long path", i, slices.Concat(path, make([]byte, 100*32)))
	for at := 0; at < min(len(path), 8*32); at += 31 {
		flipped := slices.Clone(path)
		flipped[at] ^= 1
		add(fmt.Sprint("byte ", at), i, flipped)
	}
	good.Leaf[31] ^= 1
	bad["another leaf"] = good
	return bad
}

func TestBadProofs(t *testing.T) {
	maxCount := 18
	if testing.Short() {
		maxCount = 3
	}
	eachScheme(t, func(t *testing.T, ts testScheme) {
		ref := newReference(ts, randomLeaves(maxCount))
		for count := 1; count <= maxCount; count++ {
			root := ref.root(count)
			var mixed []merkle.Proof
			var want []bool
			for index := range count {
				good := ref.proof(count, index)
				for name, bad := range corruptProofs(good, uint64(count)) {
					if ts.scheme.Verify(root, uint64(count), bad) {
						t.Fatalf("leaf %d of %d verifies with %s", index, count, name)
					}
					mixed, want = append(mixed, bad, good), append(want, false, true)
				}
				other := root
				other[31] ^= 1
				if ts.scheme.Verify(other, uint64(count), good) || ts.scheme.Verify(root, uint64(index), good) {
					t.Fatalf("leaf %d of %d verifies under another root, or in a tree that ends before it", index, count)
				}
			}
			ok := slices.Repeat([]bool{true}, len(mixed))
			if ts.scheme.VerifyBatch(ok, root, uint64(count), mixed) || !slices.Equal(ok, want) {
				t.Fatalf("%d leaves: got %v, want %v", count, ok, want)
			}
		}
		if ts.scheme.Verify(ref.root(0), 0, merkle.Proof{Leaf: ref.root(0)}) {
			t.Error("the empty tree has a leaf")
		}
	})
}

// These paths hash to the root, and are wrong all the same.
func TestPathsThatReachTheRoot(t *testing.T) {
	eachScheme(t, func(t *testing.T, ts testScheme) {
		ref := newReference(ts, randomLeaves(4))
		inner := merkle.Proof{Leaf: ref.node(subtree{0, 2, 1}), Path: ref.proof(4, 0).Path[32:]}
		if ts.scheme.Verify(ref.root(4), 4, inner) {
			t.Error("an inner node passes for a leaf")
		}
		if ts.scheme.Verify(ref.root(4), 3, ref.proof(4, 2)) {
			t.Error("a leaf passes for padding")
		}
		padding := ref.proof(3, 2)
		padding.Index, padding.Leaf = 3, [32]byte(padding.Path)
		copy(padding.Path, ref.leaves[2*32:])
		copy(padding.Path[32:], ref.proof(3, 2).Path[32:])
		if ts.scheme.Verify(ref.root(3), 3, padding) {
			t.Error("padding passes for a leaf")
		}
	})
	ref := newReference(ssz, randomLeaves(4))
	if merkle.SSZ(3).Verify(ref.root(4), 4, ref.proof(4, 0)) {
		t.Error("a count past the limit passes")
	}
}

// No Tree is this large, so the path is made up and the root follows from it.
func TestHugeCounts(t *testing.T) {
	for _, ts := range unlimitedSchemes {
		for _, index := range []uint64{0, 1<<32 + 5, 1<<63 + 1<<31} {
			proof := merkle.Proof{Index: index, Path: randomLeaves(64)}
			root := proof.Leaf
			for level := range 64 {
				if sibling := [32]byte(proof.Path[32*level:]); index>>level&1 == 0 {
					root = ts.parent(root, sibling)
				} else {
					root = ts.parent(sibling, root)
				}
			}
			if !ts.scheme.Verify(root, math.MaxUint64, proof) || ts.scheme.Verify(root, 1<<63, proof) {
				t.Errorf("%s: wrong about index %d", ts.name, index)
			}
		}
	}
}

func TestOneBadProofInABatch(t *testing.T) { hashtest.EachPlan(t, testOneBadProofInABatch) }

func testOneBadProofInABatch(t *testing.T) {
	const count = 130
	ts := rfc6962
	ref := newReference(ts, randomLeaves(count))
	proofs, ok := make([]merkle.Proof, count), make([]bool, count)
	for i := range proofs {
		proofs[i] = ref.proof(count, i)
	}
	for _, bad := range []int{0, 63, 64, count - 1} {
		proofs[bad].Leaf[0]++
		all := ts.scheme.VerifyBatch(ok, ref.root(count), count, proofs)
		if all || slices.Index(ok, false) != bad || slices.Contains(ok[bad+1:], false) {
			t.Errorf("proof %d is bad: got %v, %v", bad, all, ok)
		}
		proofs[bad].Leaf[0]--
	}
	for _, n := range []int{1, 3} {
		ok := make([]bool, n)
		wantPanic(t, "different lengths", func() { ts.scheme.VerifyBatch(ok, ref.root(count), count, proofs[:2]) })
		if ok[0] {
			t.Error("it wrote before it panicked")
		}
	}
}

// Verify passes the one right proof for an index, and nothing else.
func FuzzVerify(f *testing.F) {
	leaves := randomLeaves(256)
	var references []reference
	for i, ts := range testSchemes {
		references = append(references, newReference(ts, leaves))
		good := references[i].proof(11, 10)
		f.Add(uint8(i), uint8(11), good.Index, good.Leaf[:], good.Path)
	}
	f.Fuzz(func(t *testing.T, which, count uint8, index uint64, leaf, path []byte) {
		ref, proof := references[int(which)%len(references)], merkle.Proof{Index: index, Path: path}
		copy(proof.Leaf[:], leaf)
		want := index < uint64(count) && sameProof(proof, ref.proof(int(count), int(index)))
		if got := ref.scheme.Verify(ref.root(int(count)), uint64(count), proof); got != want {
			t.Errorf("got %v, want %v", got, want)
		}
	})
}
