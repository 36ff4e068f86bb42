package tree

import "github.com/hashcore/hashcore/internal/kernel"

// The functions in this file are only for the binary SHA-256 rules.

// NodeSize is the length in bytes of a node in a SHA-256 tree.
const NodeSize = 32

// pairSize is the length of two siblings.
const pairSize = 2 * NodeSize

// MaxHeight is the height of a binary tree with the largest number of leaves.
const MaxHeight = 64

// A Node is a node in a SHA-256 tree.
type Node = [NodeSize]byte

// CopyNode copies the first node of src to dst. The node goes through a local variable,
// because the compiler calls memmove for a copy whose two sides might overlap.
func CopyNode(dst, src []byte) {
	node := Node(src)
	*(*Node)(dst) = node
}

// Equal reports whether *a == *b. Nodes nearly always differ in their first byte, and
// comparing that needs no call.
func Equal(a, b *Node) bool { return a[0] == b[0] && *a == *b }

// zeroSubtrees holds, for each height, the root of a tree whose leaves are all zero.
// With it, padding a tree costs one hash for each level.
var zeroSubtrees = func() (roots [MaxHeight + 1]Node) {
	for height := range MaxHeight {
		kernel.Sum(kernel.SHA256, roots[height+1][:], append(roots[height][:], roots[height][:]...))
	}
	return roots
}()

// Parent returns the parent of left and right.
func (r *Rule) Parent(left, right *Node) (parent Node) {
	var message [1 + pairSize]byte // No binary rule has a longer prefix than one byte.
	pair := message[1:]
	*(*Node)(pair), *(*Node)(pair[NodeSize:]) = *left, *right
	if r.usePairs {
		kernel.Pairs(parent[:], pair)
	} else {
		message[0] = r.prefix[0]
		kernel.Sum(r.algorithm, parent[:], message[:])
	}
	if r.hashTwice {
		kernel.Sum(r.algorithm, parent[:], parent[:])
	}
	return parent
}

// Pads reports whether the last node of a level gets a made-up sibling when it has
// no real one. If not, the node moves up unchanged.
func (r *Rule) Pads() bool { return r.padding != noPadding }

// PaddingFor returns the made-up sibling of last, which is the last node of the
// given level. The rule must be one that pads.
func (r *Rule) PaddingFor(last *Node, level int) Node {
	if r.padding == padWithLastNode {
		return *last
	}
	return zeroSubtrees[level]
}

// parentOfLoneNode returns the parent of last, which is the last node of the given
// level and has no real sibling.
func (r *Rule) parentOfLoneNode(last *Node, level int) Node {
	if !r.Pads() {
		return *last
	}
	sibling := r.PaddingFor(last, level)
	return r.Parent(last, &sibling)
}

// EmptyRoot returns the root of a tree that has the given height and no leaves.
func (r *Rule) EmptyRoot(height int) Node {
	var root Node
	return Node(r.appendEmptyRoot(root[:0], height))
}

// HasSibling reports whether, in a tree of count leaves, the node with the given
// level and index has a real sibling.
func HasSibling(level int, index, count uint64) bool { return index^1 <= (count-1)>>level }
