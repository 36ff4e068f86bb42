package tree

import (
	"bytes"
	"slices"
	"testing"
)

var binaryRules = []*Rule{RFC6962, SSZ, Bitcoin, Glacier}

// checkLevels compares every node of tree with the reference.
func checkLevels(t *testing.T, tree *Levels, leaves []byte) {
	t.Helper()
	for level, want := range referenceLevels(tree.rule, leaves) {
		if !bytes.Equal(slices.Concat(tree.levels[level].pages...), want) {
			t.Fatalf("level %d of %d leaves is wrong", level, tree.Count())
		}
	}
}

func TestLevelsAcrossPages(t *testing.T) {
	for _, rule := range binaryRules {
		tree, leaves := NewLevels(rule), randomBytes((2*pageNodes+3)*NodeSize)
		for _, count := range []uint64{1, 2, 3, pageNodes - 1, pageNodes, pageNodes + 1, 2*pageNodes + 3} {
			tree.Add(leaves[tree.Count()*NodeSize:count*NodeSize], rule.Height(count))
			tree.HashPending()
			checkLevels(t, &tree, leaves[:count*NodeSize])
		}

		// These indices fill several batches, and include the last leaf, which has no sibling.
		var indices []uint64
		var changed []byte
		for index := int(tree.Count()) - 1; index >= 0; index -= 5 {
			leaves[index*NodeSize]++
			indices, changed = append(indices, uint64(index)), append(changed, leaves[index*NodeSize:][:NodeSize]...)
		}
		tree.Set(indices, changed)
		checkLevels(t, &tree, leaves)
	}
}

// Spoiling a node that the call should not touch shows that it is not computed again.
func TestAddAndSetHashOnlyWhatChanges(t *testing.T) {
	tree, leaves := NewLevels(SSZ), randomBytes(16*NodeSize)
	tree.Add(leaves[:14*NodeSize], 4)
	tree.HashPending()
	spoiled := tree.levels[1].at(2)
	*spoiled = Node{}
	tree.Add(leaves[14*NodeSize:], 4)
	tree.Set([]uint64{3, 6}, leaves[:2*NodeSize])
	if *tree.levels[1].at(2) != (Node{}) {
		t.Error("the parent of the leaves 4 and 5 was computed again")
	}
}

// Each hash gives a node that is new or has changed, so counting those counts the hashes.
func TestLeavesAddedOneByOneCostAHashEach(t *testing.T) {
	const count = 2*BatchLeaves + 100
	for _, rule := range []*Rule{RFC6962, Bitcoin} {
		tree, leaves := NewLevels(rule), randomBytes(count*NodeSize)
		hashes, callsThatHashed := 0, 0
		for leaf := range slices.Chunk(leaves, NodeSize) {
			// A new leaf can change only the last node of each level, and add more after it.
			var before [MaxHeight]struct {
				count uint64
				last  Node
			}
			for level, nodes := range tree.levels {
				if before[level].count = nodes.count; nodes.count > 0 {
					before[level].last = *nodes.at(nodes.count - 1)
				}
			}
			tree.Add(leaf, rule.Height(tree.Count()+1))
			changed := 0
			for level := 1; level < len(tree.levels); level++ {
				nodes, old := &tree.levels[level], before[level]
				changed += int(nodes.count - old.count)
				if old.count > 0 && *nodes.at(old.count - 1) != old.last {
					changed++
				}
			}
			hashes, callsThatHashed = hashes+changed, callsThatHashed+min(changed, 1)
		}
		if hashes < count-BatchLeaves || hashes > count || callsThatHashed != count/BatchLeaves {
			t.Errorf("%d leaves took %d hashes in %d calls", count, hashes, callsThatHashed)
		}
		tree.HashPending()
		checkLevels(t, &tree, leaves)
	}
}
