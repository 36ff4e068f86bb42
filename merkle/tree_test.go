package merkle_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/hashcore/hashcore/internal/testing/hashtest"
	"github.com/hashcore/hashcore/merkle"
)

// wantError fails the test unless err has a message that contains cause.
func wantError(t *testing.T, err error, cause string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), cause) {
		t.Errorf("the error is %v; want one that says %q", err, cause)
	}
}

// checkPrefix compares the root and some proofs of tree's first count leaves with ref's.
func checkPrefix(t *testing.T, rng *rand.Rand, tree *merkle.Tree, ref reference, count int) {
	t.Helper()
	if got, err := tree.RootAt(uint64(count)); got != ref.root(count) || err != nil {
		t.Fatalf("RootAt(%d) of %d leaves = %x, %v; want %x", count, tree.Count(), got, err, ref.root(count))
	}
	for _, index := range indicesToProve(rng, count) {
		got, err := tree.ProveAt(uint64(index), uint64(count))
		if want := ref.proof(count, index); !sameProof(got, want) || err != nil {
			t.Fatalf("ProveAt(%d, %d) of %d leaves = %x, %v; want %x", index, count, tree.Count(), got, err, want)
		}
	}
}

func TestTreeGrows(t *testing.T) {
	counts := countsToTest(40, 2*batchLeaves+1)
	eachScheme(t, func(t *testing.T, ts testScheme) {
		ref := newReference(ts, randomLeaves(slices.Max(counts)))
		hashtest.EachPlan(t, func(t *testing.T) {
			rng := rand.New(rand.NewPCG(1, 2))
			tree, _ := ts.scheme.NewTree(nil)
			for _, count := range counts {
				leaves := slices.Clone(ref.leaves[32*tree.Count() : 32*count])
				err := tree.Add(leaves)
				clear(leaves)
				if err != nil || tree.Count() != uint64(count) || tree.Root() != ref.root(count) {
					t.Fatalf("at %d leaves: Count = %d, Root = %x, %v", count, tree.Count(), tree.Root(), err)
				}
				checkPrefix(t, rng, tree, ref, count)
			}
			for _, count := range counts {
				checkPrefix(t, rng, tree, ref, count)
			}
		})
	})
}

func TestSetAndAddInAnyOrder(t *testing.T) {
	steps := 14
	if testing.Short() {
		steps = 7
	}
	eachScheme(t, func(t *testing.T, ts testScheme) {
		source := rand.NewChaCha8([32]byte{1})
		rng := rand.New(source)
		newLeaves := func(count int) []byte {
			leaves := make([]byte, 32*count)
			source.Read(leaves)
			return leaves
		}
		hashtest.EachPlan(t, func(t *testing.T) {
			tree, _ := ts.scheme.NewTree(nil)
			var leaves []byte
			for step := range steps {
				added := newLeaves(1 + rng.IntN(1<<min(step, 9)))
				leaves = append(leaves, added...)
				count := len(leaves) / 32

				// Random indices repeat, and every other step changes the last leaf too.
				indices := make([]uint64, rng.IntN(1+count>>rng.IntN(5)))
				for i := range indices {
					indices[i] = rng.Uint64N(uint64(count))
				}
				if step%2 == 0 {
					indices = append(indices, uint64(count-1))
				}
				changed, before := newLeaves(len(indices)), slices.Clone(indices)
				for i, index := range indices {
					copy(leaves[32*index:], changed[32*i:][:32])
				}
				if addErr, setErr := tree.Add(added), tree.Set(indices, changed); addErr != nil || setErr != nil {
					t.Fatal(addErr, setErr)
				}
				if !slices.Equal(indices, before) {
					t.Fatal("Set changed the indices")
				}
				ref := newReference(ts, leaves)
				checkPrefix(t, rng, tree, ref, count)
				checkPrefix(t, rng, tree, ref, rng.IntN(count))
			}
		})
	})
}

func TestTreeRefusesBadArguments(t *testing.T) {
	leaves := randomLeaves(8)
	tree, _ := merkle.SSZ(6).NewTree(leaves[:5*32])
	want, other := tree.Root(), leaves[5*32:]

	wantError(t, tree.Add(other[:33]), "not a multiple of 32")
	wantError(t, tree.Add(other[:64]), "limit of 6")
	wantError(t, tree.Set([]uint64{0}, other[:31]), "not 32 for each of 1 indices")
	wantError(t, tree.Set([]uint64{0}, other[:64]), "not 32 for each of 1 indices")
	wantError(t, tree.Set(nil, other[:32]), "not 32 for each of 0 indices")
	for _, bad := range []uint64{5, 1 << 32, math.MaxUint64} {
		wantError(t, tree.Set([]uint64{0, bad}, other[:64]), "no leaf")
		_, err := tree.ProveAt(bad, 5)
		wantError(t, err, "no leaf")
	}
	for _, bad := range []uint64{6, 1 << 32, math.MaxUint64} {
		_, err := tree.RootAt(bad)
		wantError(t, err, "more than the tree's 5 leaves")
		_, err = tree.ProveAt(0, bad)
		wantError(t, err, "more than the tree's 5 leaves")
	}
	_, err := tree.ProveAt(3, 3)
	wantError(t, err, "no leaf 3 in a tree of 3")

	first, _ := tree.Prove(0)
	if tree.Count() != 5 || tree.Root() != want || first.Leaf != [32]byte(leaves) {
		t.Error("a refused call changed the tree")
	}
}

// The leaves come from a small set, so equal siblings keep appearing and disappearing.
func TestTreeReportsMutationAsRootDoes(t *testing.T) {
	rng, choices := rand.New(rand.NewPCG(1, 2)), randomLeaves(4)
	seen := map[error]int{}
	for range 100 {
		tree, _ := merkle.Bitcoin().NewTree(nil)
		builder := merkle.Bitcoin().NewBuilder()
		var leaves, added []byte
		for range 24 {
			leaf := choices[32*rng.IntN(4):][:32]
			var err error
			if count := tree.Count(); count == 0 || rng.IntN(3) == 0 {
				leaves, added, err = append(leaves, leaf...), append(added, leaf...), tree.Add(leaf)
				builder.Add(leaf)
			} else {
				index := rng.Uint64N(count)
				copy(leaves[32*index:], leaf)
				err = tree.Set([]uint64{index}, leaf)
			}
			if want, wantErr := merkle.Bitcoin().Root(leaves); tree.Root() != want || err != wantErr {
				t.Fatalf("the Tree of %x gives %x, %v; want %x, %v", leaves, tree.Root(), err, want, wantErr)
			}
			seen[err]++

			count := rng.Uint64N(tree.Count())
			got, err := tree.RootAt(count)
			if want, wantErr := merkle.Bitcoin().Root(leaves[:32*count]); got != want || err != wantErr {
				t.Fatalf("RootAt(%d) of %x = %x, %v; want %x, %v", count, leaves, got, err, want, wantErr)
			}
			got, err = builder.Root()
			if want, wantErr := merkle.Bitcoin().Root(added); got != want || err != wantErr {
				t.Fatalf("the Builder of %x gives %x, %v; want %x, %v", added, got, err, want, wantErr)
			}
		}
	}
	if seen[nil] == 0 || seen[merkle.ErrMutated] == 0 {
		t.Errorf("the test did not see both outcomes: %v", seen)
	}
}
