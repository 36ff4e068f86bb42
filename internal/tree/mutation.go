package tree

import "math/bits"

// This file finds mutated lists of leaves, which only Bitcoin's rule has.

// isMutated reports whether the rule pads by repeating a node, and two siblings among
// nodes are equal. Padding makes equal siblings too, so a shorter list of leaves may
// then have the same root. Bitcoin Core calls such a list mutated.
//
// It is enough to check complete nodes. If an incomplete node equals its sibling,
// then that sibling has equal complete nodes below it, in the place of the padding.
func (r *Rule) isMutated(nodes []byte) bool {
	return r.padding == padWithLastNode && hasEqualSiblings(nodes)
}

// hasEqualSiblings reports whether any pair in nodes has two equal halves.
func hasEqualSiblings(nodes []byte) bool {
	for ; len(nodes) >= pairSize; nodes = nodes[pairSize:] {
		if Equal((*Node)(nodes), (*Node)(nodes[NodeSize:])) {
			return true
		}
	}
	return false
}

// marks holds, for each level of a [Levels], a bit for each node. A complete node is marked
// if it has equal siblings anywhere below it. That depends only on its children and their
// marks, so a mark is updated whenever its node is. The marks of incomplete nodes mean nothing.
//
// A level's slice grows only when a bit is set, and the bits beyond its end count as clear.
type marks [MaxHeight + 1][]uint64

func (m *marks) get(level int, index uint64) bool {
	return index/64 < uint64(len(m[level])) && m[level][index/64]>>(index%64)&1 == 1
}

func (m *marks) set(level int, index uint64, marked bool) {
	if marked == m.get(level, index) {
		return
	}
	if missing := int(index/64) + 1 - len(m[level]); missing > 0 {
		m[level] = append(m[level], make([]uint64, missing)...)
	}
	m[level][index/64] ^= 1 << (index % 64)
}

// needsMarks reports whether the parents of nodes need [Levels.updateMark]. It allocates
// t.marks when it first sees equal siblings, so a tree that never has any keeps no marks.
func (t *Levels) needsMarks(nodes []byte) bool {
	if t.marks == nil && t.rule.isMutated(nodes) {
		t.marks = new(marks)
	}
	return t.marks != nil
}

// updateMark sets or clears the mark of the parent with the given index. Both its children
// must exist, and they are on the given level.
func (t *Levels) updateMark(level int, index uint64) {
	pair := t.levels[level].restOfPage(2 * index)[:pairSize]
	t.marks.set(level+1, index, hasEqualSiblings(pair) || t.marks.get(level, 2*index) || t.marks.get(level, 2*index+1))
}

// Mutated reports whether the first count leaves are mutated; see [Rule.isMutated]. It may
// be called while leaves are pending, if count includes them all.
func (t *Levels) Mutated(count uint64) bool {
	if t.marks == nil {
		return false
	}
	// Pending leaves cannot change the answer, because Add hashes them at once if they might.
	// The leaves form one complete subtree for each set bit of their count. Every complete
	// node is in one of those subtrees, so only their roots' marks are needed.
	for count = min(count, t.hashed); count > 0; count &= count - 1 {
		if level := bits.TrailingZeros64(count); t.marks.get(level, count>>level-1) {
			return true
		}
	}
	return false
}

// mayMutate reports whether the leaves from index first onward might make the tree
// mutated. It needs no hashing, because equal subtrees end with equal leaves.
func (t *Levels) mayMutate(first uint64) bool {
	if t.rule.padding != padWithLastNode || t.Mutated(first) {
		return false
	}
	leaves := &t.levels[0]
	for index := first; index < t.count; index++ {
		// For each of these widths, the leaf is the last of a subtree of that many leaves that
		// is a right child. The last leaf of that subtree's sibling is width places earlier.
		for width := uint64(1); index&width != 0; width *= 2 {
			if Equal(leaves.at(index), leaves.at(index-width)) {
				return true
			}
		}
	}
	return false
}
