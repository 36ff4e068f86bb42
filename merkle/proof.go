package merkle

import (
	"strconv"

	"github.com/hashcore/hashcore/internal/tree"
)

// A Proof shows that Leaf is leaf number Index of a tree.
type Proof struct {
	Index uint64
	// Leaf is a leaf hash. Make it yourself, with [Scheme.AppendLeaves], of the
	// record that you want proved.
	Leaf [32]byte
	// Path is the siblings, flat, from the leaf upward. In RFC 6962 a node that
	// moves up has none, in SSZ padding has its place like any other, and in
	// Bitcoin a repeated node is its own sibling.
	Path []byte
}

// Verify reports whether p is the proof of a leaf in the tree that has this root
// and count leaves. Both must come from a source that the caller trusts; p may
// come from anywhere, and if it is malformed the result is false.
func (s Scheme) Verify(root [32]byte, count uint64, p Proof) bool {
	s.mustBeSet()
	var ok [1]bool
	var climbers [1]climber
	var pairs [3 * nodeSize]byte
	return s.verify(ok[:], &root, count, []Proof{p}, climbers[:], pairs[:])
}

// groupSize is how many proofs climb side by side.
const groupSize = 64

// VerifyBatch sets ok[i] to Verify(root, count, proofs[i]), with a proof in each
// lane, and reports whether all passed. If the slices differ in length, it panics
// before it writes anything. It allocates nothing.
func (s Scheme) VerifyBatch(ok []bool, root [32]byte, count uint64, proofs []Proof) bool {
	s.mustBeSet()
	if len(ok) != len(proofs) {
		panic("hashcore/merkle: ok and proofs have different lengths, " + strconv.Itoa(len(ok)) + " and " + strconv.Itoa(len(proofs)))
	}
	var climbers [groupSize]climber
	var pairs [groupSize * 3 * nodeSize]byte
	all := true
	for len(proofs) > 0 {
		n := min(len(proofs), groupSize)
		all = s.verify(ok[:n], &root, count, proofs[:n], climbers[:n], pairs[:]) && all
		ok, proofs = ok[n:], proofs[n:]
	}
	return all
}

// hasSibling reports whether, on a level, the node above a leaf has a sibling
// that is not padding.
func hasSibling(index, count uint64, level int) bool { return index>>level^1 <= (count-1)>>level }

// A climber is a proof on its way up.
type climber struct {
	node   tree.Node
	used   int  // bytes of the path
	paired bool // on the present level
	isLast bool // the node was paired with itself, so it is the last of its level
}

// allowBitcoinSibling reports whether c.node can have this sibling in a tree in
// which no two real siblings are equal.
func (c *climber) allowBitcoinSibling(sibling tree.Node, index, count uint64, level int) bool {
	onLeft := index>>level&1 == 0
	if sibling != c.node {
		return !onLeft || !c.isLast
	}
	// A light client rounds the count up to a power of two, so padding may look real.
	c.isLast = true
	return onLeft && count&(count-1) == 0 && index>>level > 0
}

// verify takes all proofs up a level at a time, so that each level is one batch.
// It needs room for a climber, a pair and their parent for each.
func (s Scheme) verify(ok []bool, root *tree.Node, count uint64, proofs []Proof, climbers []climber, pairs []byte) bool {
	for i := range proofs {
		ok[i] = proofs[i].Index < count && count <= s.most()
		climbers[i] = climber{node: proofs[i].Leaf}
	}
	for level := range s.height(count) {
		n := 0
		for i := range proofs {
			p, c := &proofs[i], &climbers[i]
			real := hasSibling(p.Index, count, level)
			if c.paired = ok[i] && (real || s.rule.Pads()); !c.paired {
				continue
			}
			sibling := p.Path[c.used:]
			if len(sibling) < nodeSize || !real && tree.Node(sibling) != s.rule.Filler(c.node[:], level) {
				ok[i], c.paired = false, false
				continue
			}
			if s.rule == tree.Bitcoin && real && !c.allowBitcoinSibling(tree.Node(sibling), p.Index, count, level) {
				ok[i], c.paired = false, false
				continue
			}
			side := int(p.Index>>level&1) * nodeSize
			*(*tree.Node)(pairs[n+side:]) = c.node
			*(*tree.Node)(pairs[n+nodeSize-side:]) = tree.Node(sibling)
			c.used += nodeSize
			n += 2 * nodeSize
		}
		parents := s.rule.AppendParents(pairs[n:n], pairs[:n])
		for i := range climbers {
			if c := &climbers[i]; c.paired {
				c.node, parents = tree.Node(parents), parents[nodeSize:]
			}
		}
	}
	all := true
	for i := range proofs {
		ok[i] = ok[i] && climbers[i].used == len(proofs[i].Path) && climbers[i].node == *root
		all = all && ok[i]
	}
	return all
}
