package merkle

import (
	"errors"
	"strconv"
	"sync"

	"github.com/hashcore/hashcore/internal/preempt"
	"github.com/hashcore/hashcore/internal/tree"
)

// A Tree keeps every node, which takes about 64 bytes for each leaf, so that it can make
// proofs and change leaves. Goroutines may share a Tree, except that nothing else may use
// it during [Tree.Add] or [Tree.Set]. A copy of a Tree value is the same tree, not a snapshot.
type Tree struct {
	_ [0]func() // keeps == from comparing Trees, which would not compare their leaves

	scheme Scheme
	nodes  *treeNodes // a pointer, so that copying a Tree copies no lock
}

// treeNodes is the part of a Tree that changes.
type treeNodes struct {
	levels tree.Levels

	// hashPending lets the first reader after an Add hash the pending leaves, while other
	// readers wait. Add may reset it, because no reader runs during Add.
	hashPending sync.Once
}

// NewTree returns the tree over leaves, which may be empty. With any error but
// [ErrMutated], the Tree is nil.
func (s Scheme) NewTree(leaves []byte) (*Tree, error) {
	t := &Tree{scheme: s, nodes: &treeNodes{levels: tree.NewLevels(s.rule)}}
	err := t.Add(leaves)
	if err != nil && err != ErrMutated {
		return nil, err
	}
	return t, err
}

// hashed returns t's levels for reading, with every node up to date.
func (t *Tree) hashed() *tree.Levels {
	t.nodes.hashPending.Do(t.nodes.levels.HashPending)
	return &t.nodes.levels
}

// Count returns the number of leaves.
func (t *Tree) Count() uint64 {
	if t.nodes == nil {
		return 0
	}
	return t.nodes.levels.Count()
}

// Add appends leaves, at a cost of about one hash for each. So that leaves fill the lanes
// even if they arrive one by one, the hashing for up to 1,023 of them may wait until
// a root or a proof is needed. The first call that needs one does that hashing, and one more
// hash for each level. After it, [Tree.Root] and [Tree.Prove] hash nothing.
//
// It returns [ErrMutated] if the tree then has equal siblings anywhere, and the leaves
// have been added all the same. After any other error, t is as it was.
func (t *Tree) Add(leaves []byte) error {
	if !t.scheme.accepts(t.Count(), leaves) {
		return t.scheme.leavesError(leaves)
	}
	count := t.Count() + uint64(len(leaves)/nodeSize)
	t.nodes.levels.Add(leaves, t.scheme.height(count))
	t.nodes.hashPending = sync.Once{}
	return mutationError(t.nodes.levels.Mutated(count))
}

// Set replaces leaf indices[i] with the i-th of leaves. If an index repeats, its last
// leaf wins. Set hashes each changed node once, a level at a time and in lanes, so one
// call for many leaves is much faster than a call for each.
//
// It returns [ErrMutated] if the tree then has equal siblings anywhere, and the leaves
// have been replaced all the same. After any other error, t is as it was.
func (t *Tree) Set(indices []uint64, leaves []byte) error {
	t.scheme.mustBeSet()
	if uint64(len(leaves)) != uint64(len(indices))*nodeSize {
		return errors.New("hashcore/merkle: the leaves are " + strconv.Itoa(len(leaves)) + " bytes, which is not 32 for each of " + strconv.Itoa(len(indices)) + " indices")
	}
	count := t.Count()
	for i, index := range indices {
		if index >= count {
			return noLeafError(index, count)
		}
		preempt.Loop(i)
	}
	t.nodes.levels.Set(indices, leaves)
	return mutationError(t.nodes.levels.Mutated(count))
}

// Root returns the root.
func (t *Tree) Root() [32]byte {
	t.scheme.mustBeSet()
	return t.rootAt(t.Count())
}

// RootAt returns what [Scheme.Root] would return for the first count of t's present
// leaves. That is the root that t had at that size, unless [Tree.Set] has changed one of
// those leaves since. Beyond any hashing that [Tree.Add] has put off, it costs at most one
// hash for each level. A count above [Tree.Count] is an error.
func (t *Tree) RootAt(count uint64) ([32]byte, error) {
	if err := t.checkCount(count); err != nil {
		return [32]byte{}, err
	}
	return t.rootAt(count), mutationError(t.hashed().Mutated(count))
}

func (t *Tree) rootAt(count uint64) tree.Node {
	if count == 0 {
		return t.scheme.rule.EmptyRoot(t.scheme.height(0))
	}
	return t.hashed().Node(t.scheme.height(count), 0, count)
}

// Prove returns the proof for the leaf with the given index, counted from 0, or an error
// if there is no such leaf. The proof shares no memory with t.
func (t *Tree) Prove(index uint64) (Proof, error) { return t.ProveAt(index, t.Count()) }

// ProveAt is [Tree.Prove] for the tree over the first count of t's present leaves, whose
// root [Tree.RootAt] returns.
func (t *Tree) ProveAt(index, count uint64) (Proof, error) {
	if err := t.checkCount(count); err != nil {
		return Proof{}, err
	}
	if index >= count {
		return Proof{}, noLeafError(index, count)
	}
	levels, height := t.hashed(), t.scheme.height(count)
	path := levels.AppendPath(make([]byte, 0, height*nodeSize), 0, index, count, height)
	return Proof{Index: index, Leaf: levels.Node(0, index, count), Path: path}, nil
}

// checkCount returns an error if t has fewer than count leaves.
func (t *Tree) checkCount(count uint64) error {
	t.scheme.mustBeSet()
	if count > t.Count() {
		return errors.New("hashcore/merkle: the count " + decimal(count) + " is more than the tree's " + decimal(t.Count()) + " leaves")
	}
	return nil
}

func noLeafError(index, count uint64) error {
	return errors.New("hashcore/merkle: no leaf " + decimal(index) + " in a tree of " + decimal(count))
}
