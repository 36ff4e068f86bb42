package tree

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestMutationAcrossPages(t *testing.T) {
	const count, left = 2*pageNodes + 2, pageNodes + 6
	tree, leaves := NewLevels(Bitcoin), randomBytes(count*NodeSize)
	tree.Add(leaves, Bitcoin.Height(count))
	tree.Set([]uint64{left + 1}, leaves[left*NodeSize:][:NodeSize])
	if !tree.Mutated(count) || !tree.Mutated(left+2) || tree.Mutated(left+1) {
		t.Error("the equal siblings are not found, or are found too early")
	}
	tree.Set([]uint64{left}, make([]byte, NodeSize))
	if tree.Mutated(count) {
		t.Error("the tree is still mutated")
	}
}

// Only the last page of each level is left, so a search for equal siblings would panic.
func TestMutatedTreeReadsOnlyThePath(t *testing.T) {
	const count = 16 * pageNodes
	tree, leaves := NewLevels(Bitcoin), randomBytes(count*NodeSize)
	tree.Add(leaves, Bitcoin.Height(count))
	for _, level := range tree.levels {
		clear(level.pages[:len(level.pages)-1])
	}
	leaf := func(index int) []byte { return leaves[index*NodeSize:][:NodeSize] }

	tree.Set([]uint64{count - 3}, leaf(count-4))
	tree.Set([]uint64{count - 9}, leaf(0))
	if !tree.Mutated(count) || !tree.Mutated(count-2) || tree.Mutated(count-3) || tree.Mutated(pageNodes+1) {
		t.Error("the equal siblings are not found, or are found too early")
	}
	tree.Set([]uint64{count - 3}, leaf(1))
	if tree.Mutated(count) {
		t.Error("the tree is still mutated")
	}
}

// Subtrees of every width are repeated, by Add and by Set, and are then made different again.
// Nothing reads the tree between the calls, so that leaves stay pending.
func TestMutatedAgreesWithRoot(t *testing.T) {
	source := rand.NewChaCha8([32]byte{})
	rng, rounds, seen := rand.New(source), 150, map[bool]int{}
	if testing.Short() {
		rounds = 20
	}
	for range rounds {
		tree, leaves := NewLevels(Bitcoin), []byte{}
		check := func(count int) {
			t.Helper()
			want := Bitcoin.Root(new(Node), leaves[:count*NodeSize], 0, Bitcoin.Height(uint64(count)))
			if seen[want]++; tree.Mutated(uint64(count)) != want {
				t.Fatalf("for %d of %d leaves, Mutated is not %v", count, tree.Count(), want)
			}
		}
		for range 20 {
			width, count := 1<<rng.IntN(7), int(tree.Count())
			adding, start := rng.IntN(4) > 0 || count < width, count
			if !adding {
				start = rng.IntN(count/width) * width
			}
			// The new leaves end a subtree, and may be those of the subtree before it.
			changed := make([]byte, (width-start%width)*NodeSize)
			source.Read(changed)
			if start >= width && rng.IntN(4) == 0 {
				copy(changed, leaves[(start-width)*NodeSize:])
			}
			if adding {
				for part := range slices.Chunk(changed, (1+rng.IntN(width))*NodeSize) {
					leaves = append(leaves, part...)
					tree.Add(part, Bitcoin.Height(uint64(len(leaves)/NodeSize)))
					check(len(leaves) / NodeSize)
				}
				continue
			}
			indices := make([]uint64, width)
			for i := range indices {
				indices[i] = uint64(start + i)
			}
			copy(leaves[start*NodeSize:], changed)
			tree.Set(indices, changed)
			check(count)
			check(rng.IntN(count))
		}
	}
	if seen[true] == 0 || seen[false] == 0 {
		t.Errorf("the test did not see both outcomes: %v", seen)
	}
}
