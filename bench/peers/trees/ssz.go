package main

import (
	"crypto/sha256"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/prysmaticlabs/gohashtree"

	"github.com/hashcore/hashcore/bench/internal/suite"
	"github.com/hashcore/hashcore/merkle"
)

func sszRows() []row {
	const cached = "a cached tree on crypto/sha256"
	return []row{
		{"SSZ root of 8 chunks", "gohashtree", sszRoot(8)},
		{"SSZ root of 20,001 chunks", "gohashtree", sszRoot(20_001)},
		{"`Tree.Set` of 16 leaves among 400,000", cached, setLeaves(16)},
		{"`Tree.Set` of 512 leaves among 400,000", cached, setLeaves(512)},
		{"`Tree.Set` of 16,384 leaves among 400,000", cached, setLeaves(16_384)},
	}
}

func sszRoot(count int) func() (theirs, ours suite.Side) {
	return func() (theirs, ours suite.Side) {
		leaves := randomBytes(32 * count)
		return repeat(newHashtreeRoot(leaves, bits.Len(uint(count-1))).compute),
			repeat(func() [32]byte { return must(merkle.SSZ(0).Root(leaves)) })
	}
}

// zeroSubtrees returns the root of a tree of zero leaves for each height below count.
func zeroSubtrees(count int) (roots [][32]byte) {
	for zero := [32]byte{}; len(roots) < count; zero = sha256.Sum256(slices.Concat(zero[:], zero[:])) {
		roots = append(roots, zero)
	}
	return roots
}

// A hashtreeRoot computes an SSZ root with gohashtree, a level at a time, as that library's
// users do. Its buffers are made once, so that it is timed at its best.
type hashtreeRoot struct{ chunks, scratch, zeros [][32]byte }

func newHashtreeRoot(leaves []byte, height int) hashtreeRoot {
	var chunks [][32]byte
	for chunk := range slices.Chunk(leaves, 32) {
		chunks = append(chunks, [32]byte(chunk))
	}
	return hashtreeRoot{slices.Grow(chunks, 1), make([][32]byte, len(chunks)/2+2), zeroSubtrees(height)}
}

func (r hashtreeRoot) compute() [32]byte {
	nodes := r.chunks
	for level := range r.zeros {
		if len(nodes)%2 == 1 {
			nodes = append(nodes, r.zeros[level])
		}
		check(gohashtree.Hash(r.scratch, nodes))
		nodes = r.scratch[:len(nodes)/2]
	}
	return nodes[0]
}

// A cachedTree is an SSZ tree on crypto/sha256 that hashes each changed node once.
type cachedTree struct {
	levels  [][]byte // each but the root's is padded to an even number of nodes
	changed []uint64
}

func newCachedTree(leaves []byte, height int) *cachedTree {
	var t cachedTree
	nodes := slices.Clone(leaves)
	for _, zero := range zeroSubtrees(height) {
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
func setLeaves(count int) func() (theirs, ours suite.Side) {
	const validators, height, rounds = 400_000, 40, 64
	return func() (theirs, ours suite.Side) {
		data, rng := randomBytes(32*(validators+1)), rand.New(rand.NewPCG(1, 2))
		before, after := data[:32*validators], data[32:]
		cached, tree := newCachedTree(before, height), must(merkle.SSZ(1<<height).NewTree(before))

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
		side := func(set func([]uint64, []byte) [32]byte) suite.Side {
			round := 0
			next := repeat(func() [32]byte {
				round = (round + 1) % rounds
				return set(indices[round], leaves[round])
			})
			next(rounds)
			return next
		}
		return side(cached.set), side(func(indices []uint64, leaves []byte) [32]byte {
			check(tree.Set(indices, leaves))
			return tree.Root()
		})
	}
}
