package tree

import "github.com/hashcore/hashcore/internal/kernel"

// BatchLeaves is how many leaves of a binary tree are hashed up to their common
// ancestor together. They stay in the first-level cache, and all but 31 of the 1,023
// nodes above them are on levels that fill 32 lanes.
const BatchLeaves = 1024

// Go clears a buffer before its first use, and clearing the largest one takes longer
// than hashing a small tree. So Root has three sizes of scratch buffer. Each holds
// the parents of twice as many bytes of nodes.
const (
	smallScratch  = 8 * NodeSize
	mediumScratch = 64 * NodeSize
	largeScratch  = BatchLeaves / 2 * NodeSize
)

// Root sets root to the root of the binary tree that has the given height, and these nodes
// on the given level. It reports whether the nodes are mutated. The height must be enough
// for them, and only level 0 may be empty.
func (r *Rule) Root(root *Node, nodes []byte, level, height int) (mutated bool) {
	switch {
	case len(nodes) == 0:
		*root = r.EmptyRoot(height)
		return false
	case len(nodes) <= 2*smallScratch:
		var scratch [smallScratch]byte
		if r.plainPairs && height > level && len(nodes) == NodeSize<<(height-level) {
			hashFullTree(root, nodes, scratch[:])
			return false
		}
		return r.hashLevels(root, nodes, level, height, scratch[:])
	case len(nodes) <= 2*mediumScratch:
		return r.mediumRoot(root, nodes, level, height)
	}
	return r.largeRoot(root, nodes, level, height)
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
func (r *Rule) mediumRoot(root *Node, nodes []byte, level, height int) (mutated bool) {
	var scratch [mediumScratch]byte
	return r.hashLevels(root, nodes, level, height, scratch[:])
}

//go:noinline
func (r *Rule) largeRoot(root *Node, nodes []byte, level, height int) (mutated bool) {
	var scratch [largeScratch]byte
	return r.subtreeRoot(root, nodes, level, height, scratch[:])
}

// subtreeRoot is [Rule.Root] for one node or more. If the parents of the nodes do not
// fit in scratch, it first computes the two largest subtrees one after the other.
func (r *Rule) subtreeRoot(root *Node, nodes []byte, level, height int, scratch []byte) (mutated bool) {
	if len(nodes) <= 2*len(scratch) {
		return r.hashLevels(root, nodes, level, height, scratch)
	}
	halfHeight := r.Height(uint64(len(nodes)/NodeSize)) - 1
	left, right := nodes[:NodeSize<<halfHeight], nodes[NodeSize<<halfHeight:]
	var pair [pairSize]byte
	leftMutated := r.subtreeRoot((*Node)(pair[:]), left, level, level+halfHeight, scratch)
	rightMutated := r.subtreeRoot((*Node)(pair[NodeSize:]), right, level, level+halfHeight, scratch)
	return r.hashLevels(root, pair[:], level+halfHeight, height, scratch) || leftMutated || rightMutated
}

// hashLevels is [Rule.Root] for nodes whose parents fit in scratch.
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
