package merkle

import (
	"errors"
	"math/bits"

	"github.com/hashcore/hashcore/internal/tree"
)

// A consistency proof shows that a tree begins with all the leaves of an older tree.
// It starts from the largest complete subtree that ends with the old tree's last leaf.
// That subtree's root is a node of both trees, and the proof is that node followed by its
// path in the new tree. The siblings on the left lead to the old root, and all siblings
// together lead to the new root. If the node is the old root itself, the proof omits it.

// sharedNode returns the level and the index of the node that a consistency proof starts
// from. oldCount must not be 0.
func sharedNode(oldCount uint64) (level int, index uint64) {
	level = bits.TrailingZeros64(oldCount)
	return level, (oldCount - 1) >> level
}

// ProveConsistency returns the proof, as RFC 6962 defines it in section 2.1.2, that the
// tree of t's first count leaves extends the tree of its first oldCount leaves. The proof
// is 32-byte nodes, one after another. It is empty if oldCount is 0 or equal to count.
//
// It is an error if t's scheme is not [RFC6962], if oldCount is above count, or if count
// is above [Tree.Count].
func (t *Tree) ProveConsistency(oldCount, count uint64) ([]byte, error) {
	if err := t.checkCount(count); err != nil {
		return nil, err
	}
	switch {
	case t.scheme.rule != tree.RFC6962:
		return nil, errors.New("hashcore/merkle: only RFC 6962 has consistency proofs, and this tree is " + t.scheme.name())
	case oldCount > count:
		return nil, errors.New("hashcore/merkle: the old count " + decimal(oldCount) + " is more than the new count " + decimal(count))
	case oldCount == 0 || oldCount == count:
		return nil, nil
	}
	level, index := sharedNode(oldCount)
	levels, height := t.hashed(), t.scheme.height(count)
	path := make([]byte, 0, (1+height-level)*nodeSize)
	if index > 0 {
		node := levels.Node(level, index, count)
		path = append(path, node[:]...)
	}
	return levels.AppendPath(path, level, index, count, height), nil
}

// VerifyConsistency reports whether path proves that the tree with root and count leaves
// extends the tree with oldRoot and oldCount leaves (RFC 9162, section 2.1.4.2). The roots
// and counts must come from a source that the caller trusts, such as signed tree heads.
// The path may come from anywhere, and if it is malformed the result is false.
//
// Equal counts need an empty path and equal roots. An oldCount of 0 needs an empty path
// and the empty tree's root as oldRoot. For any scheme but [RFC6962] the result is false.
func (s Scheme) VerifyConsistency(oldRoot [32]byte, oldCount uint64, root [32]byte, count uint64, path []byte) bool {
	s.mustBeSet()
	switch {
	case s.rule != tree.RFC6962 || oldCount > count || len(path)%nodeSize != 0:
		return false
	case oldCount == 0 && oldRoot != s.rule.EmptyRoot(0):
		return false
	case oldCount == count:
		return len(path) == 0 && oldRoot == root
	case oldCount == 0:
		return len(path) == 0
	case len(path) == 0:
		return false
	}

	level, index := sharedNode(oldCount)
	oldNode := oldRoot
	if index > 0 {
		oldNode, path = tree.Node(path), path[nodeSize:]
	}
	newNode := oldNode
	for height := s.height(count); level < height; level, index = level+1, index/2 {
		if !tree.HasSibling(level, index, count) {
			continue
		}
		if len(path) == 0 {
			return false
		}
		sibling := (*tree.Node)(path)
		path = path[nodeSize:]
		if index%2 == 1 {
			oldNode, newNode = s.rule.Parent(sibling, &oldNode), s.rule.Parent(sibling, &newNode)
		} else {
			newNode = s.rule.Parent(&newNode, sibling)
		}
	}
	return len(path) == 0 && oldNode == oldRoot && newNode == root
}
