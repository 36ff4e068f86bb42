package tree

import (
	"math/bits"
	"slices"

	"github.com/hashcore/hashcore/internal/preempt"
)

// Levels is a binary SHA-256 tree that keeps every node, the incomplete ones too.
// Only [Levels.Add] and [Levels.Set] change it.
type Levels struct {
	rule    *Rule
	levels  []nodeList // the leaves first and the root last
	mutated bool
}

// NewLevels returns a tree without leaves.
func NewLevels(rule *Rule) Levels { return Levels{rule: rule} }

// Count returns the number of leaves.
func (t *Levels) Count() uint64 {
	if len(t.levels) == 0 {
		return 0
	}
	return t.levels[0].count
}

// Add appends leaves, and computes the nodes above them up to height, which must be
// enough for all the leaves and no less than in earlier calls.
func (t *Levels) Add(leaves []byte, height int) {
	if len(leaves) == 0 {
		return
	}
	firstChanged := t.Count()
	if missing := height + 1 - len(t.levels); missing > 0 {
		t.levels = append(t.levels, make([]nodeList, missing)...)
	}
	t.levels[0].append(leaves)
	for level := range height {
		children, parents := &t.levels[level], &t.levels[level+1]
		parents.growTo((children.count + 1) / 2)
		for i := firstChanged &^ 1; i < children.count; {
			nodes := children.restOfPage(i)
			t.mutated = t.mutated || t.rule.isMutated(nodes)
			t.rule.appendNextLevel(parents.restOfPage(i / 2)[:0], nodes, level)
			i += uint64(len(nodes) / NodeSize)
		}
		firstChanged /= 2
	}
}

// Set replaces leaf indices[i], which must exist, with the i-th of leaves. Then it
// computes each node above those leaves once.
func (t *Levels) Set(indices []uint64, leaves []byte) {
	if len(indices) == 0 {
		return
	}
	changed := make([]uint64, len(indices))
	for i, index := range indices {
		CopyNode(t.levels[0].restOfPage(index), leaves[i*NodeSize:])
		changed[i] = index
		preempt.Loop(i)
	}
	slices.Sort(changed)

	wasMutated := t.mutated
	for level := range len(t.levels) - 1 {
		changed = parentIndices(changed)
		for batch := range slices.Chunk(changed, setBatch) {
			t.recompute(level, batch)
		}
	}
	if wasMutated {
		t.mutated = t.findMutation(t.Count()) // The equal siblings may be gone.
	}
}

// parentIndices overwrites sorted indices with those of their parents, without repeats.
func parentIndices(indices []uint64) []uint64 {
	n := 0
	for i, index := range indices {
		if n == 0 || indices[n-1] != index/2 {
			indices[n] = index / 2
			n++
		}
		preempt.Loop(i)
	}
	return indices[:n]
}

// setBatch is how many parents Set computes in one batch.
const setBatch = 64

// recompute hashes the children, on the given level, of the parents that have these
// indices. There are at most setBatch indices, and they are sorted.
func (t *Levels) recompute(level int, indices []uint64) {
	children, parents := &t.levels[level], &t.levels[level+1]
	if last := indices[len(indices)-1]; 2*last+1 == children.count {
		*parents.at(last) = t.rule.parentOfLoneNode(children.at(2*last), level)
		indices = indices[:len(indices)-1]
	}
	var buffer [setBatch * pairSize]byte
	pairs := buffer[:len(indices)*pairSize]
	for i, index := range indices {
		pair := children.restOfPage(2 * index)
		CopyNode(pairs[i*pairSize:], pair)
		CopyNode(pairs[i*pairSize+NodeSize:], pair[NodeSize:])
	}
	t.mutated = t.mutated || t.rule.isMutated(pairs)
	nodes := t.rule.AppendParents(pairs[:0], pairs)
	for i, index := range indices {
		CopyNode(parents.restOfPage(index), nodes[i*NodeSize:])
	}
}

// Mutated reports whether the first count leaves are mutated; see [Rule.isMutated].
func (t *Levels) Mutated(count uint64) bool {
	return t.mutated && (count == t.Count() || t.findMutation(count))
}

// findMutation looks for equal siblings among the complete nodes above the first
// count leaves, and among those leaves.
func (t *Levels) findMutation(count uint64) bool {
	for level := 0; count > 1; level, count = level+1, count/2 {
		for i := uint64(0); i < count; i += pageNodes {
			if t.rule.isMutated(t.levels[level].restOfPage(i)[:min(count-i, pageNodes)*NodeSize]) {
				return true
			}
			preempt.Point()
		}
	}
	return false
}

// Node returns the node with the given level and index in the tree over the first
// count leaves. That tree must have such a node.
func (t *Levels) Node(level int, index, count uint64) Node {
	if index < count>>level || count == t.Count() {
		return *t.levels[level].at(index)
	}
	return t.incompleteNode(level, count)
}

// incompleteNode computes the last node of the target level in the tree over the first
// count leaves. It starts from the highest complete node above the last of them.
func (t *Levels) incompleteNode(target int, count uint64) Node {
	last, level := count-1, bits.TrailingZeros64(count)
	node := *t.levels[level].at(last >> level)
	for ; level < target; level++ {
		if index := last >> level; index%2 == 1 {
			node = t.rule.Parent(t.levels[level].at(index-1), &node)
		} else {
			node = t.rule.parentOfLoneNode(&node, level)
		}
	}
	return node
}

// AppendPath appends to dst the sibling of the node with the given level and index,
// and those of its ancestors, in the tree of the given height over the first count leaves.
func (t *Levels) AppendPath(dst []byte, level int, index, count uint64, height int) []byte {
	isWhole := count == t.Count()
	for ; level < height; level, index = level+1, index/2 {
		var sibling Node
		switch hasSibling := HasSibling(level, index, count); {
		case hasSibling && (isWhole || index^1 < count>>level):
			sibling = *t.levels[level].at(index ^ 1)
		case hasSibling:
			sibling = t.incompleteNode(level, count)
		case t.rule.padding == padWithLastNode:
			sibling = t.Node(level, index, count)
		case t.rule.padding == padWithZeroSubtree:
			sibling = zeroSubtrees[level]
		default:
			continue // The node moves up without a sibling.
		}
		dst = append(dst, sibling[:]...)
	}
	return dst
}
