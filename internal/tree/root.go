package tree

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
		return r.subtreeRoot(root, leaves, height, scratch[:])
	case len(leaves) <= 2*mediumScratch:
		return r.mediumRoot(root, leaves, height)
	}
	return r.largeRoot(root, leaves, height)
}

// These two are never inlined, so that a small tree does not pay for their frames.

//go:noinline
func (r *Rule) mediumRoot(root *Node, leaves []byte, height int) (mutated bool) {
	var scratch [mediumScratch]byte
	return r.subtreeRoot(root, leaves, height, scratch[:])
}

//go:noinline
func (r *Rule) largeRoot(root *Node, leaves []byte, height int) (mutated bool) {
	var scratch [largeScratch]byte
	return r.subtreeRoot(root, leaves, height, scratch[:])
}

// subtreeRoot is [Rule.Root] for one leaf or more. If the parents of the leaves do not
// fit in scratch, it first computes the root's two subtrees one after the other.
func (r *Rule) subtreeRoot(root *Node, leaves []byte, height int, scratch []byte) (mutated bool) {
	nodes, level := leaves, 0
	if len(leaves) > 2*len(scratch) {
		level = r.Height(uint64(len(leaves)/NodeSize)) - 1
		var left, right Node
		leftMutated := r.subtreeRoot(&left, leaves[:NodeSize<<level], level, scratch)
		rightMutated := r.subtreeRoot(&right, leaves[NodeSize<<level:], level, scratch)
		nodes, mutated = append(append(scratch[:0], left[:]...), right[:]...), leftMutated || rightMutated
	}
	for ; level < height; level++ {
		mutated = mutated || r.isMutated(nodes)
		if len(nodes)%pairSize != 0 && r.Pads() && len(nodes) < len(scratch) {
			// With its padding beside it, the last node shares the lanes with the others.
			sibling := r.PaddingFor((*Node)(nodes[len(nodes)-NodeSize:]), level)
			nodes = append(append(scratch[:0], nodes...), sibling[:]...)
		}
		nodes = r.appendNextLevel(scratch[:0], nodes, level)
	}
	*root = Node(nodes)
	return mutated
}
