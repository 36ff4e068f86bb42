package tree

import (
	"math/bits"

	"github.com/hashcore/hashcore/internal/batch"
	"github.com/hashcore/hashcore/internal/digest"
	"github.com/hashcore/hashcore/internal/kernel"
)

// A padding says what happens to the last group of a level when it is not full.
type padding uint8

const (
	noPadding          padding = iota // the lone node moves up a level unchanged
	padWithZeroSubtree                // its sibling is the root of a subtree of zero leaves
	padWithLastNode                   // it is its own sibling
	padWithZeroBytes                  // zero bytes fill the group
)

// A Rule says how the nodes of one level give those of the next. It never changes,
// so goroutines may share it.
type Rule struct {
	algorithm kernel.Algorithm
	logArity  int    // the base-2 logarithm of the arity
	prefix    []byte // hashed before each group
	hashTwice bool   // a parent is the digest of its group's digest
	padding   padding

	// newRule derives these from the fields above.
	nodeSize    int
	groupSize   int            // the length of a full group in bytes
	afterPrefix *digest.Digest // a digest that has hashed prefix and nothing else
	usePairs    bool           // a group is the 64-byte message that kernel.Pairs takes
	plainPairs  bool           // moreover, the digest from kernel.Pairs is the parent
}

// The rules of the binary SHA-256 trees. BitTorrent v2 uses the rule of SSZ.
// [NewFSVerity] makes a rule from its parameters.
var (
	RFC6962 = newRule(Rule{algorithm: kernel.SHA256, logArity: 1, prefix: []byte{1}, padding: noPadding})
	SSZ     = newRule(Rule{algorithm: kernel.SHA256, logArity: 1, padding: padWithZeroSubtree})
	Bitcoin = newRule(Rule{algorithm: kernel.SHA256, logArity: 1, hashTwice: true, padding: padWithLastNode})
	Glacier = newRule(Rule{algorithm: kernel.SHA256, logArity: 1, padding: noPadding})
)

// newRule returns r with its derived fields filled in.
func newRule(r Rule) *Rule {
	r.nodeSize = r.algorithm.Size()
	r.groupSize = r.nodeSize << r.logArity
	r.afterPrefix = digest.New(r.algorithm)
	r.afterPrefix.Write(r.prefix)
	r.usePairs = r.algorithm == kernel.SHA256 && r.groupSize == pairSize && len(r.prefix) == 0
	r.plainPairs = r.usePairs && !r.hashTwice
	return &r
}

// Height returns the height of the lowest tree that has room for count leaves.
func (r *Rule) Height(count uint64) int {
	binaryHeight := bits.Len64(max(count, 1) - 1)
	if r.logArity == 1 {
		return binaryHeight // A division would be noticeable in a tree of few leaves.
	}
	return (binaryHeight + r.logArity - 1) / r.logArity
}

// fullGroups returns the length of the full groups at the start of nodes.
func (r *Rule) fullGroups(nodes []byte) int { return len(nodes) &^ (r.groupSize - 1) }

// appendDigests cuts src every size bytes, and appends to dst the digest of the prefix
// followed by each part.
func (r *Rule) appendDigests(dst, src []byte, size int) []byte {
	return batch.AppendChunks(r.algorithm.Family(), dst, r.afterPrefix, src, size)
}

// AppendParents appends to dst the parent of each group in children, which must
// hold only full groups. The parents may start where the children start.
func (r *Rule) AppendParents(dst, children []byte) []byte {
	switch {
	case len(children) == 0:
		return dst
	case len(children) == pairSize && !r.plainPairs: // A growing tree has many of these, and they need no batch.
		parent := r.Parent((*Node)(children), (*Node)(children[NodeSize:]))
		return append(dst, parent[:]...)
	case !r.usePairs:
		return r.appendDigests(dst, children, r.groupSize)
	}
	dst, parents := digest.Extend(dst, len(children)/2)
	kernel.Pairs(parents, children)
	if r.hashTwice {
		r.HashAgain(parents)
	}
	return dst
}

// HashAgain replaces each of nodes with its digest, as Bitcoin does after every hash.
func (r *Rule) HashAgain(nodes []byte) { r.appendDigests(nodes[:0], nodes, r.nodeSize) }

// appendNextLevel appends to dst the parents of nodes, which are on the given level
// and begin with a group. If the last group is not full, it is padded.
func (r *Rule) appendNextLevel(dst, nodes []byte, level int) []byte {
	full := r.fullGroups(nodes)
	dst = r.AppendParents(dst, nodes[:full])
	if full < len(nodes) {
		dst = r.appendParent(dst, nodes[full:], nil, level)
	}
	return dst
}

// appendParent appends to dst the parent of one group on the given level. The group
// is head, which is not empty, followed by tail. If it is not full, it is padded.
func (r *Rule) appendParent(dst, head, tail []byte, level int) []byte {
	if r.padding == padWithZeroBytes {
		return r.appendZeroPadded(dst, head, tail)
	}
	var parent Node
	if len(tail) == 0 {
		parent = r.parentOfLoneNode((*Node)(head), level)
	} else {
		parent = r.Parent((*Node)(head), (*Node)(tail))
	}
	return append(dst, parent[:]...)
}

// appendZeroPadded appends to dst the digest of the prefix, head, tail and as many
// zero bytes as fill a group.
func (r *Rule) appendZeroPadded(dst, head, tail []byte) []byte {
	d := *r.afterPrefix
	d.Write(head)
	d.Write(tail)
	var zeros [1024]byte
	for missing := r.groupSize - len(head) - len(tail); missing > 0; missing -= len(zeros) {
		d.Write(zeros[:min(missing, len(zeros))])
	}
	return d.Sum(dst)
}

// appendEmptyRoot appends to dst the root of a tree that has the given height and
// no leaves.
func (r *Rule) appendEmptyRoot(dst []byte, height int) []byte {
	switch r.padding {
	case noPadding:
		return digest.New(r.algorithm).Sum(dst)
	case padWithZeroSubtree:
		root := zeroSubtrees[height]
		return append(dst, root[:]...)
	}
	var zeros [maxNodeSize]byte
	return append(dst, zeros[:r.nodeSize]...)
}

// maxNodeSize is the length of the longest digest, which is SHA-512's.
const maxNodeSize = 64
