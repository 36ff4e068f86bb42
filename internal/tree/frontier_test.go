package tree

import (
	"bytes"
	_ "crypto/sha256"
	_ "crypto/sha512"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/hashcore/hashcore/internal/kernel"
)

var testRules = map[string]*Rule{
	"RFC 6962": RFC6962, "SSZ": SSZ, "Bitcoin": Bitcoin, "Glacier": Glacier,
	"salted SHA-512 with arity 4": newRule(Rule{algorithm: kernel.SHA512, logArity: 2, prefix: []byte("salt"), padding: padWithZeroBytes}),
}

// referenceLevels returns every level of the tree over one leaf or more. It hashes one
// group at a time with the standard library.
func referenceLevels(r *Rule, leaves []byte) [][]byte {
	sum := func(parts ...[]byte) []byte {
		h := r.algorithm.Hash().New()
		h.Write(slices.Concat(parts...))
		return h.Sum(nil)
	}
	levels, zeroSubtree := [][]byte{leaves}, make([]byte, r.nodeSize)
	for nodes := leaves; len(nodes) > r.nodeSize; zeroSubtree = sum(zeroSubtree, zeroSubtree) {
		var parents []byte
		for group := range slices.Chunk(nodes, r.groupSize) {
			var filler []byte
			if len(group) < r.groupSize {
				filler = map[padding][]byte{
					padWithZeroSubtree: zeroSubtree, padWithLastNode: group, padWithZeroBytes: make([]byte, r.groupSize-len(group)),
				}[r.padding]
			}
			parent := sum(r.prefix, group, filler)
			if r.hashTwice {
				parent = sum(parent)
			}
			if len(group) < r.groupSize && r.padding == noPadding {
				parent = group
			}
			parents = append(parents, parent...)
		}
		levels, nodes = append(levels, parents), parents
	}
	return levels
}

// The leaves are split at random among merged ones, buffered ones and those given to rootWith.
func TestFrontierInEveryState(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for name, rule := range testRules {
		for count := 1; count <= 70; count++ {
			leaves := randomBytes(count * rule.nodeSize)
			want := referenceLevels(rule, leaves)
			height := rule.Height(uint64(count))
			for range 10 {
				added := rng.IntN(count+1) * rule.nodeSize
				merged := rng.IntN(added/rule.nodeSize+1) * rule.nodeSize
				f := Frontier{rule: rule, mergeInterval: 16, keptLevel: rng.IntN(height + 1)}
				f.Add(leaves[:merged])
				f.Merge()
				f.Add(leaves[merged:added])
				before := slices.Clone(f.nodes)

				root := f.rootWith(slices.Clone(leaves[added:]), nil, height)
				kept := slices.Concat(f.kept, f.levelWith(slices.Clone(leaves[added:]), nil, f.keptLevel))
				if !bytes.Equal(root, want[len(want)-1]) || !bytes.Equal(kept, want[f.keptLevel]) || !bytes.Equal(f.nodes, before) {
					t.Fatalf("%s, %d leaves, of which %d bytes are added and %d merged: the root or level %d is wrong", name, count, added, merged, f.keptLevel)
				}
			}
		}
	}
}

// Roots would be right without either property, but slow.
func TestFrontierBuffersLeavesUntilItMerges(t *testing.T) {
	f, leaves := NewFrontier(SSZ), randomBytes((BatchLeaves+100)*NodeSize)
	for leaf := range slices.Chunk(leaves, NodeSize) {
		f.Add(leaf)
	}
	if got := len(f.nodes) / NodeSize; got != 1+100 {
		t.Errorf("before Merge it has %d nodes", got)
	}
	f.Merge()
	if got := len(f.nodes) / NodeSize; got != bits.OnesCount64(f.Count()) {
		t.Errorf("after Merge it has %d nodes", got)
	}
}
