package rows

import (
	"crypto/sha256"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/hashcore/hashcore/bench/internal/harness"
	"github.com/hashcore/hashcore/merkle"
)

// sszRoot compares with a cachedTree that is built anew.
func sszRoot(count int) func(*Setup) []Case {
	return one(func() Case {
		leaves := randomBytes(32 * count)
		return Case{
			Baseline: GivesRoot(func() [32]byte { return newCachedTree(leaves, bits.Len(uint(count-1))).set(nil, nil) }),
			Ours:     GivesRoot(func() [32]byte { return harness.Must(merkle.SSZ(0).Root(leaves)) }),
			Work:     harness.Work{Job: harness.SSZRoot, Msgs: split(leaves, 32)},
		}
	})
}

// ZeroSubtrees returns the root of a tree of zero leaves for each height below count.
func ZeroSubtrees(count int) (roots [][32]byte) {
	for zero := [32]byte{}; len(roots) < count; zero = sha256.Sum256(slices.Concat(zero[:], zero[:])) {
		roots = append(roots, zero)
	}
	return roots
}

// A cachedTree is an SSZ tree on crypto/sha256 that hashes each changed node once.
type cachedTree struct {
	levels  [][]byte // each but the root's is padded to an even number of nodes
	changed []uint64
}

func newCachedTree(leaves []byte, height int) *cachedTree {
	var t cachedTree
	nodes := slices.Clone(leaves)
	for _, zero := range ZeroSubtrees(height) {
		if len(nodes)%64 != 0 {
			nodes = append(nodes, zero[:]...)
		}
		var parents []byte
		for pair := range slices.Chunk(nodes, 64) {
			parent := sha256.Sum256(pair)
			parents = append(parents, parent[:]...)
		}
		t.levels, nodes = append(t.levels, nodes), parents
	}
	t.levels = append(t.levels, nodes)
	return &t
}

// set replaces leaves as merkle's Tree.Set does, and returns the new root.
func (t *cachedTree) set(indices []uint64, leaves []byte) [32]byte {
	for i, index := range indices {
		copy(t.levels[0][32*index:], leaves[32*i:][:32])
	}
	t.changed = append(t.changed[:0], indices...)
	slices.Sort(t.changed)
	for level, parents := range t.levels[1:] {
		for i := range t.changed {
			t.changed[i] /= 2
		}
		t.changed = slices.Compact(t.changed)
		for _, index := range t.changed {
			*(*[32]byte)(parents[32*index:]) = sha256.Sum256(t.levels[level][64*index:][:64])
		}
	}
	return [32]byte(t.levels[len(t.levels)-1])
}

// setLeaves times changes to count random leaves of a beacon state's list of validators.
func setLeaves(count int) func(*Setup) []Case {
	const validators, height, rounds = 400_000, 40, 64
	return one(func() Case {
		data, rng := randomBytes(32*(validators+1)), rand.New(rand.NewPCG(1, 2))
		before, after := data[:32*validators], data[32:]
		cached, tree := newCachedTree(before, height), harness.Must(merkle.SSZ(1<<height).NewTree(before))

		// Each round changes other leaves, so that they are not all in the cache.
		var indices [rounds][]uint64
		var leaves [rounds][]byte
		for round := range rounds {
			for range count {
				index := rng.Uint64N(validators)
				indices[round], leaves[round] = append(indices[round], index), append(leaves[round], after[32*index:][:32]...)
			}
		}
		// After one pass through the rounds the root stays the same, so the sides can be compared.
		side := func(set func([]uint64, []byte) [32]byte) Side {
			round := 0
			next := GivesRoot(func() [32]byte {
				round = (round + 1) % rounds
				return set(indices[round], leaves[round])
			})
			next(rounds)
			return next
		}
		return Case{Baseline: side(cached.set), Ours: side(func(indices []uint64, leaves []byte) [32]byte {
			harness.Check(tree.Set(indices, leaves))
			return tree.Root()
		})}
	})
}

// setInMutatedTree has the last two leaves equal. The result is a root of the leaves before them.
func setInMutatedTree() Case {
	side := func(leaves []byte) Side {
		tree, _ := merkle.Bitcoin().NewTree(leaves)
		return GivesRoot(func() [32]byte { tree.Set([]uint64{50_001}, leaves[:32]); return harness.Must(tree.RootAt(65_536)) })
	}
	clean := randomBytes(32 * 131_072)
	return Case{Baseline: side(clean), Ours: side(slices.Concat(clean[:32*131_071], clean[32*131_070:][:32]))}
}
