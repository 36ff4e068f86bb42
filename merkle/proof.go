package merkle

import (
	"strconv"

	"github.com/hashcore/hashcore/internal/tree"
)

// A Proof shows that Leaf is leaf number Index of a tree.
type Proof struct {
	Index uint64
	// Leaf is a leaf hash. A verifier must not take it from the prover. It calls
	// [Scheme.VerifyRecord], or hashes its own record with [Scheme.AppendLeaves].
	Leaf [32]byte
	// Path is the siblings from the leaf upward, 32 bytes each. In RFC 6962 a node that
	// moves up has no sibling. In SSZ the path includes the padding, and in Bitcoin a
	// repeated node is its own sibling.
	Path []byte
}

// VerifyRecord reports whether path proves that record has the given index in the tree that
// has this root and count leaves. The root and the count must come from a source that the
// caller trusts. The rest may come from anywhere, and if it is malformed the result is
// false. It allocates nothing.
//
// For SSZ, a record is padded with zeros to 32 bytes, and a longer one gives false.
//
// For Bitcoin, a record is a transaction serialized without its witness. One of 64 bytes
// gives false, because it could be two nodes. A path through two equal siblings is refused
// unless the right one can be padding, so a transaction verifies only at its true position.
//
// A Bitcoin header has no count. A light client verifies the block's first transaction, the
// coinbase, and passes 2 to the power of the number of nodes in that path as the count for
// every transaction, as the light client example does. If it took the count from the path that
// it is checking, a path with one more node could make half of a real transaction of 64 bytes
// pose as a leaf.
func (s Scheme) VerifyRecord(root [32]byte, count, index uint64, record, path []byte) bool {
	if s.rule == tree.Bitcoin && len(record) == pairSize || s.rule == tree.SSZ && len(record) > nodeSize {
		return false
	}
	proof := Proof{Index: index, Path: path}
	s.AppendLeaves(proof.Leaf[:0], [][]byte{record})
	return s.Verify(root, count, proof)
}

// Verify is [Scheme.VerifyRecord] for a caller that has a leaf and not its record. It cannot
// see what was hashed, so a Bitcoin light client that uses it or [Scheme.VerifyBatch] must
// itself refuse a transaction of 64 bytes.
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
	failed   bool
	inBatch  bool // node and its sibling are in the present level's batch
	isLast   bool // Bitcoin: a lower node was its own sibling, so node ends its level
}

// verifyGroup is VerifyBatch with the caller's working memory: a check and a pair for
// each proof. It takes all proofs up a level at a time, so that each level is one batch.
func (s Scheme) verifyGroup(ok []bool, root *tree.Node, count uint64, proofs []Proof, checks []proofCheck, pairs []byte) bool {
	for i := range proofs {
		checks[i] = proofCheck{node: proofs[i].Leaf, failed: proofs[i].Index >= count || count > s.maxCount()}
	}
	for level := range s.height(count) {
		filled := s.gatherPairs(pairs, level, count, proofs, checks)
		parents := s.rule.AppendParents(pairs[:0], pairs[:filled])
		for i := range checks {
			if check := &checks[i]; check.inBatch {
				tree.CopyNode(check.node[:], parents)
				parents, check.inBatch = parents[nodeSize:], false
			}
		}
	}
	all := true
	for i := range proofs {
		ok[i] = !checks[i].failed && int(checks[i].pathUsed) == len(proofs[i].Path) && checks[i].node == *root
		all = all && ok[i]
	}
	return all
}

// gatherPairs takes each proof's sibling for the given level from its path, and writes it to
// pairs beside the proof's node. It returns the number of bytes written. A proof whose
// sibling is missing or impossible fails here.
func (s Scheme) gatherPairs(pairs []byte, level int, count uint64, proofs []Proof, checks []proofCheck) (filled int) {
	for i := range checks {
		check, proof := &checks[i], &proofs[i]
		index := proof.Index >> level
		hasSibling := tree.HasSibling(level, index, count)
		if check.failed || !hasSibling && !s.rule.Pads() {
			continue
		}
		if len(proof.Path) < int(check.pathUsed)+nodeSize {
			check.failed = true
			continue
		}
		sibling := (*tree.Node)(proof.Path[check.pathUsed:])
		pair, side := pairs[filled:filled+pairSize], index%2*nodeSize
		tree.CopyNode(pair[side:], check.node[:])
		tree.CopyNode(pair[side^nodeSize:], sibling[:])
		filled += pairSize
		check.pathUsed += nodeSize
		check.inBatch = true

		if !hasSibling {
			check.failed = *sibling != s.rule.PaddingFor(&check.node, level)
		} else if s.rule == tree.Bitcoin && (check.isLast || tree.Equal(sibling, &check.node)) {
			check.failed = !check.allowsAtEnd(sibling, index, count)
		}
	}
	return filled
}

// allowsAtEnd reports whether c.node, which has the given index on its level, can have this
// sibling in a Bitcoin tree of count leaves. It is called from the first level on which the
// path repeats a node although count gives that node a real sibling.
//
// Real siblings must differ. But a light client rounds the count up to a power of two, and
// then padding looks like a real sibling. Padding is on the right of a level's last node,
// unless that is also its first. Every ancestor of that node is last on its level too.
func (c *proofCheck) allowsAtEnd(sibling *tree.Node, index, count uint64) bool {
	c.isLast = true
	mayBeRounded := count&(count-1) == 0
	isPadding := *sibling == c.node
	if siblingOnLeft := index%2 == 1; siblingOnLeft {
		return !isPadding
	}
	return mayBeRounded && isPadding && index > 0
}
