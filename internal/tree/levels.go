package tree

import (
	"math/bits"
	"slices"

	"github.com/hashcore/hashcore/internal/preempt"
)

// Levels is a binary SHA-256 tree that keeps every node, the incomplete ones too.
//
// New leaves are pending until [Levels.HashPending] computes the nodes above them, so that
// leaves that arrive one by one still fill the lanes. [Levels.Node] and [Levels.AppendPath]
// need a tree without pending leaves. Only Add, Set and HashPending change the tree.
type Levels struct {
	rule   *Rule
	levels []nodeList // the leaves first and the root last
	count  uint64     // all leaves
	hashed uint64     // the leaves that are not pending
	marks  *marks     // nil until the tree has equal siblings
}

// NewLevels returns a tree without leaves.
func NewLevels(rule *Rule) Levels { return Levels{rule: rule} }

// Count returns the number of leaves. It may run at the same time as [Levels.HashPending].
func (t *Levels) Count() uint64 { return t.count }

// Add appends leaves. height is the tree's new height, which must be enough for all the leaves
// and no less than in earlier calls. Add hashes the pending leaves if the tree was empty, if
// the count reaches or passes a multiple of [BatchLeaves], or if they might make it mutated.
func (t *Levels) Add(leaves []byte, height int) {
	if len(leaves) == 0 {
		return
	}
	if missing := height + 1 - len(t.levels); missing > 0 {
		t.levels = append(t.levels, make([]nodeList, missing)...)
	}
	first := t.count
	t.levels[0].append(leaves)
	t.count = t.levels[0].count
	if first == 0 || t.count/BatchLeaves > first/BatchLeaves || t.mayMutate(first) {
		t.HashPending()
	}
}

// HashPending computes the nodes above the pending leaves, if there are any.
func (t *Levels) HashPending() {
	if t.hashed == t.count {
		return
	}
	first, last := t.hashed, t.count-1
	for level := range len(t.levels) - 1 {
		first, last = first/2, last/2
		t.levels[level+1].growTo(last + 1)
		if first == last {
			t.hashParent(level, last)
		} else {
			t.hashParentsFrom(level, first)
		}
	}
	t.hashed = t.count
}

// hashParent computes the parent with the given index from its children on the given level.
func (t *Levels) hashParent(level int, index uint64) {
	nodes, parent := t.levels[level].restOfPage(2*index), t.levels[level+1].at(index)
	if len(nodes) < pairSize {
		*parent = t.rule.parentOfLoneNode((*Node)(nodes), level)
		return
	}
	*parent = t.rule.Parent((*Node)(nodes), (*Node)(nodes[NodeSize:]))
	if t.needsMarks(nodes[:pairSize]) {
		t.updateMark(level, index)
	}
}

// hashParentsFrom is [Levels.hashParent] for the index first and all after it, in lanes.
func (t *Levels) hashParentsFrom(level int, first uint64) {
	children, parents := &t.levels[level], &t.levels[level+1]
	for first < parents.count {
		nodes := children.restOfPage(2 * first)
		computed := t.rule.appendNextLevel(parents.restOfPage(first)[:0], nodes, level)
		if t.needsMarks(nodes) {
			for i := range uint64(len(nodes) / pairSize) {
				t.updateMark(level, first+i)
			}
		}
		first += uint64(len(computed) / NodeSize)
	}
}

// Set replaces leaf indices[i], which must exist, with the i-th of leaves. Then it
// computes each node above those leaves once.
func (t *Levels) Set(indices []uint64, leaves []byte) {
	if len(indices) == 0 {
		return
	}
	t.HashPending()
	changed := make([]uint64, len(indices))
	for i, index := range indices {
		CopyNode(t.levels[0].restOfPage(index), leaves[i*NodeSize:])
		changed[i] = index
		preempt.Loop(i)
	}
	slices.Sort(changed)

	var buffer [setBatch * pairSize]byte
	for level := range len(t.levels) - 1 {
		changed = parentIndices(changed)
		for batch := range slices.Chunk(changed, setBatch) {
			t.hashParents(level, batch, buffer[:])
		}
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

// hashParents is [Levels.hashParent] for each of the sorted indices, in lanes. buffer must
// have room for a pair for each.
func (t *Levels) hashParents(level int, indices []uint64, buffer []byte) {
	children, parents := &t.levels[level], &t.levels[level+1]
	if last := indices[len(indices)-1]; len(indices) == 1 || 2*last+1 == children.count {
		t.hashParent(level, last)
		indices = indices[:len(indices)-1]
	}
	pairs := buffer[:len(indices)*pairSize]
	for i, index := range indices {
		pair := children.restOfPage(2 * index)
		CopyNode(pairs[i*pairSize:], pair)
		CopyNode(pairs[i*pairSize+NodeSize:], pair[NodeSize:])
	}
	if t.needsMarks(pairs) {
		for _, index := range indices {
			t.updateMark(level, index)
		}
	}
	nodes := t.rule.AppendParents(pairs[:0], pairs)
	for i, index := range indices {
		CopyNode(parents.restOfPage(index), nodes[i*NodeSize:])
	}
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
