// Package merkle builds SHA-256 Merkle trees by the rules of RFC 6962, of Ethereum's
// SSZ or of Bitcoin. It proves and verifies that a leaf is in a tree and, for RFC 6962,
// that one tree extends another.
//
// A [Scheme] names the rules. [Scheme.Root] computes a root in one call, a [Builder]
// computes roots in constant memory as leaves arrive, and a [Tree] keeps every node so
// that it can make proofs and change leaves. [Scheme.VerifyRecord] checks a proof.
//
// A leaf is always a leaf hash of 32 bytes, and a list of leaves is one byte slice that
// holds them one after another. [Scheme.AppendLeaves] makes leaves from records. No call
// changes the leaves or keeps a reference to them. A length that is not a multiple of
// 32, or more leaves than the scheme allows, is an error.
//
// The package hashes several nodes at once, each in a lane of the CPU.
package merkle

import (
	"errors"
	"math"
	"strconv"

	"github.com/hashcore/hashcore/internal/tree"
)

const nodeSize = tree.NodeSize

// ErrMutated says that a Bitcoin tree has two equal siblings. Bitcoin pads a
// level by repeating its last node, so another list of leaves may have the same
// root (CVE-2012-2459). Refuse the list, but do not mark the root as invalid.
//
// A call that returns ErrMutated has done its work: the root is right, the Tree is
// usable, and the change was made.
var ErrMutated = errors.New("hashcore/merkle: two siblings are equal, so another list of leaves may have this root")

// A Scheme is the rules of one kind of tree. The zero Scheme panics when used.
type Scheme struct {
	rule  *tree.Rule
	limit uint64 // SSZ's limit on the number of leaves, or 0 for none
}

// RFC6962 returns the tree of RFC 6962, section 2.1, as used by Certificate
// Transparency, Go's checksum database and Sigstore. A leaf is the hash of the
// byte 0 and a record. A parent is the hash of the byte 1 and its children. A node
// without a sibling moves up unchanged. The empty tree's root is the hash of
// nothing.
func RFC6962() Scheme { return Scheme{rule: tree.RFC6962} }

// SSZ returns the tree that Ethereum's SimpleSerialize specification calls
// merkleize(chunks, limit). It has at most limit leaves, and is padded with zero
// chunks to the power of two at or above limit, which costs one hash for each level. A
// limit of 0 stands for the number of leaves. The caller mixes in a list's length, as
// the example does.
func SSZ(limit uint64) Scheme { return Scheme{rule: tree.SSZ, limit: limit} }

// Bitcoin returns the tree of a block's transactions, as Bitcoin Core's
// consensus/merkle.cpp computes it. Every hash is SHA-256 applied twice, and a node
// without a sibling pairs with itself; see [ErrMutated]. The empty tree's root is
// zero. Leaves and roots have their bytes in the order that SHA-256 gives, which is
// the reverse of how Bitcoin displays them.
func Bitcoin() Scheme { return Scheme{rule: tree.Bitcoin} }

// Root returns the root of the tree over leaves. It allocates nothing.
func (s Scheme) Root(leaves []byte) (root [32]byte, err error) {
	if !s.accepts(0, leaves) {
		return root, s.leavesError(leaves)
	}
	mutated := s.rule.Root(&root, leaves, 0, s.height(uint64(len(leaves)/nodeSize)))
	return root, mutationError(mutated)
}

// mutationError returns ErrMutated if mutated is true, and otherwise nil.
func mutationError(mutated bool) error {
	if mutated {
		return ErrMutated
	}
	return nil
}

// mustBeSet panics if s is the zero Scheme.
func (s Scheme) mustBeSet() {
	if s.rule == nil {
		panic("hashcore/merkle: zero Scheme, Builder or Tree; start from RFC6962, SSZ or Bitcoin")
	}
}

// maxCount returns how many leaves a tree may have.
func (s Scheme) maxCount() uint64 {
	if s.limit == 0 {
		return math.MaxUint64
	}
	return s.limit
}

// height returns the number of levels above the leaves in a tree of count leaves.
func (s Scheme) height(count uint64) int { return s.rule.Height(max(count, s.limit)) }

// accepts reports whether leaves can be added to a tree of count leaves.
func (s Scheme) accepts(count uint64, leaves []byte) bool {
	return s.rule != nil && len(leaves)%nodeSize == 0 && uint64(len(leaves)/nodeSize) <= s.maxCount()-count
}

// leavesError says why s does not accept leaves. It panics if s is the zero Scheme.
func (s Scheme) leavesError(leaves []byte) error {
	s.mustBeSet()
	if len(leaves)%nodeSize != 0 {
		return errors.New("hashcore/merkle: the leaves are " + strconv.Itoa(len(leaves)) + " bytes, which is not a multiple of 32")
	}
	return errors.New("hashcore/merkle: more leaves than the limit of " + decimal(s.maxCount()))
}

func decimal(n uint64) string { return strconv.FormatUint(n, 10) }
