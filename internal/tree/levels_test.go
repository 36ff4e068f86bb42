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
	spoiled := tree.levels[1].at(2)
	*spoiled = Node{}
	tree.Add(leaves[14*NodeSize:], 4)
	tree.Set([]uint64{3, 6}, leaves[:2*NodeSize])
	if *tree.levels[1].at(2) != (Node{}) {
		t.Error("the parent of the leaves 4 and 5 was computed again")
	}
}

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
