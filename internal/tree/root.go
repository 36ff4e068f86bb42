package tree

import "github.com/hashcore/hashcore/internal/kernel"

// BatchLeaves is how many leaves of a binary tree are hashed up to their common
// ancestor together. They stay in the first-level cache, and all but 31 of the 1,023
// nodes above them are on levels that fill 32 lanes.
const BatchLeaves = 1024

// Go clears a buffer before its first use, and clearing the largest one takes longer
// than hashing a small tree. So Root has three sizes of scratch buffer. Each holds
// the parents of twice as many bytes of leaves.
const (
	smallScratch  = 8 * NodeSize
	mediumScratch = 64 * NodeSize
	largeScratch  = BatchLeaves / 2 * NodeSize
)

// Root sets root to the root of the binary tree with the given leaves and height, and
// reports whether the leaves are mutated. The height must be enough for the leaves.
func (r *Rule) Root(root *Node, leaves []byte, height int) (mutated bool) {
	switch {
	case len(leaves) == 0:
		*root = r.EmptyRoot(height)
		return false
	case len(leaves) <= 2*smallScratch:
		var scratch [smallScratch]byte
		if r.plainPairs && height > 0 && len(leaves) == NodeSize<<height {
			hashFullTree(root, leaves, scratch[:])
			return false
		}
		return r.hashLevels(root, leaves, 0, height, scratch[:])
	case len(leaves) <= 2*mediumScratch:
		return r.mediumRoot(root, leaves, height)
	}
	return r.largeRoot(root, leaves, height)
}

// hashFullTree is [Rule.hashLevels] for plain pairs that need no padding on any level. The
// checks that it leaves out are a twentieth of the time of a small tree.
func hashFullTree(root *Node, nodes, scratch []byte) {
	for len(nodes) > pairSize {
		kernel.Pairs(scratch, nodes)
		nodes = scratch[:len(nodes)/2]
	}
	kernel.Pairs(root[:], nodes)
}

// These two are never inlined, so that a small tree does not pay for their frames.

//go:noinline
func (r *Rule) mediumRoot(root *Node, leaves []byte, height int) (mutated bool) {
	var scratch [mediumScratch]byte
	return r.hashLevels(root, leaves, 0, height, scratch[:])
}

//go:noinline
func (r *Rule) largeRoot(root *Node, leaves []byte, height int) (mutated bool) {
	var scratch [largeScratch]byte
	return r.subtreeRoot(root, leaves, height, scratch[:])
}

// subtreeRoot is [Rule.Root] for one leaf or more. If the parents of the leaves do not
// fit in scratch, it first computes the two largest subtrees one after the other.
func (r *Rule) subtreeRoot(root *Node, leaves []byte, height int, scratch []byte) (mutated bool) {
	if len(leaves) <= 2*len(scratch) {
		return r.hashLevels(root, leaves, 0, height, scratch)
	}
	level := r.Height(uint64(len(leaves)/NodeSize)) - 1
	var pair [pairSize]byte
	leftMutated := r.subtreeRoot((*Node)(pair[:]), leaves[:NodeSize<<level], level, scratch)
	rightMutated := r.subtreeRoot((*Node)(pair[NodeSize:]), leaves[NodeSize<<level:], level, scratch)
	return r.hashLevels(root, pair[:], level, height, scratch) || leftMutated || rightMutated
}

// hashLevels is [Rule.Root] for nodes on the given level whose parents fit in scratch.
func (r *Rule) hashLevels(root *Node, nodes []byte, level, height int, scratch []byte) (mutated bool) {
	for ; level < height; level++ {
		mutated = mutated || r.isMutated(nodes)
		if len(nodes)%pairSize != 0 && r.Pads() && len(nodes) < len(scratch) {
			// With its padding beside it, the last node shares the lanes with the others.
			if &nodes[0] != &scratch[0] {
				copy(scratch, nodes)
			}
			sibling := r.PaddingFor((*Node)(nodes[len(nodes)-NodeSize:]), level)
			nodes = append(scratch[:len(nodes)], sibling[:]...)
		}
		if r.plainPairs && len(nodes)%pairSize == 0 {
			// The general call below would add a tenth to the time of a small tree.
			kernel.Pairs(scratch, nodes)
			nodes = scratch[:len(nodes)/2]
		} else {
			nodes = r.appendNextLevel(scratch[:0], nodes, level)
		}
	}
	CopyNode(root[:], nodes)
	return mutated
}
