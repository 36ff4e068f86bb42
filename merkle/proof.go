package merkle

import (
	"strconv"

	"github.com/hashcore/hashcore/internal/tree"
)

// A Proof shows that Leaf is leaf number Index of a tree.
type Proof struct {
	Index uint64
	// Leaf is a leaf hash. A verifier makes it, with [Scheme.AppendLeaves], from the
	// record that it wants proved.
	Leaf [32]byte
	// Path is the siblings from the leaf upward, 32 bytes each. In RFC 6962 a node that
	// moves up has no sibling. In SSZ the path includes the padding, and in Bitcoin a
	// repeated node is its own sibling.
	Path []byte
}

// Verify reports whether p is the proof of a leaf in the tree that has this root
// and count leaves. Both must come from a source that the caller trusts. p may
// come from anywhere, and if it is malformed the result is false.
//
// A Bitcoin header has no count, so a light client passes 2 to the power of the number
// of nodes in the path; the light client example shows what else it must check. A path
// through two equal siblings is refused unless the right one can be padding, so a
// transaction verifies only at its true position.
func (s Scheme) Verify(root [32]byte, count uint64, p Proof) bool {
	s.mustBeSet()
	var ok [1]bool
	var checks [1]proofCheck
	var pairs [pairSize]byte
	return s.verifyGroup(ok[:], &root, count, []Proof{p}, checks[:], pairs[:])
}

const (
	pairSize = 2 * nodeSize
	// verifyGroupSize is how many proofs VerifyBatch checks side by side.
	verifyGroupSize = 64
)

// VerifyBatch sets ok[i] to Verify(root, count, proofs[i]), with a proof in each
// lane, and reports whether all passed. If the slices differ in length, it panics
// before it writes anything. It allocates nothing.
func (s Scheme) VerifyBatch(ok []bool, root [32]byte, count uint64, proofs []Proof) bool {
	s.mustBeSet()
	if len(ok) != len(proofs) {
		panic("hashcore/merkle: ok and proofs have different lengths, " + strconv.Itoa(len(ok)) + " and " + strconv.Itoa(len(proofs)))
	}
	var checks [verifyGroupSize]proofCheck
	var pairs [verifyGroupSize * pairSize]byte
	all := true
	for len(proofs) > 0 {
		n := min(len(proofs), verifyGroupSize)
		all = s.verifyGroup(ok[:n], &root, count, proofs[:n], checks[:n], pairs[:]) && all
		ok, proofs = ok[n:], proofs[n:]
	}
	return all
}

// A proofCheck is the state of one proof's verification.
type proofCheck struct {
	node     tree.Node // the leaf's ancestor on the present level
	pathUsed uint16    // how many bytes of the path led to node
	inBatch  bool      // node and its sibling are in the present level's batch
	isLast   bool      // Bitcoin: a lower node was its own sibling, so node ends its level
}

// verifyGroup is VerifyBatch with the caller's working memory: a check and a pair for
// each proof. It takes all proofs up a level at a time, so that each level is one batch.
func (s Scheme) verifyGroup(ok []bool, root *tree.Node, count uint64, proofs []Proof, checks []proofCheck, pairs []byte) bool {
	for i := range proofs {
		ok[i] = proofs[i].Index < count && count <= s.maxCount()
		checks[i] = proofCheck{node: proofs[i].Leaf}
	}
	pads := s.rule.Pads()
	for level := range s.height(count) {
		filled := 0
		for i := range proofs {
			check, index := &checks[i], proofs[i].Index>>level
			check.inBatch = false
			if !ok[i] || !pads && !tree.HasSibling(level, index, count) {
				continue
			}
			rest := proofs[i].Path[check.pathUsed:]
			if len(rest) < nodeSize || pads && !s.allowsSibling(check, (*tree.Node)(rest), level, index, count) {
				ok[i] = false
				continue
			}
			side := int(index%2) * nodeSize
			tree.CopyNode(pairs[filled+side:], check.node[:])
			tree.CopyNode(pairs[filled+nodeSize-side:], rest)
			filled += pairSize
			check.pathUsed += nodeSize
			check.inBatch = true
		}
		parents := s.rule.AppendParents(pairs[:0], pairs[:filled])
		for i := range checks {
			if check := &checks[i]; check.inBatch {
				tree.CopyNode(check.node[:], parents)
				parents = parents[nodeSize:]
			}
		}
	}
	all := true
	for i := range proofs {
		ok[i] = ok[i] && int(checks[i].pathUsed) == len(proofs[i].Path) && checks[i].node == *root
		all = all && ok[i]
	}
	return all
}

// allowsSibling reports whether check.node, which has the given level and index in a tree
// of count leaves, can have this sibling under a scheme that pads.
func (s Scheme) allowsSibling(check *proofCheck, sibling *tree.Node, level int, index, count uint64) bool {
	if !tree.HasSibling(level, index, count) {
		return *sibling == s.rule.PaddingFor(&check.node, level)
	}
	if s.rule != tree.Bitcoin {
		return true
	}
	siblingOnRight := index%2 == 0
	if *sibling != check.node {
		return !siblingOnRight || !check.isLast
	}
	// Real siblings must differ. But a light client rounds the count up to a power of two,
	// and then padding looks like a real sibling. Padding is always on the right, at the
	// end of a level, and never beside the level's first node.
	check.isLast = true
	return count&(count-1) == 0 && siblingOnRight && index > 0
}
