package merkle

import (
	"errors"
	"strconv"

	"github.com/hashcore/hashcore/internal/preempt"
	"github.com/hashcore/hashcore/internal/tree"
)

// A Tree keeps every node, which takes about 64 bytes for each leaf, so that its root
// and its proofs take no hashing. Goroutines may share a Tree, except that nothing else
// may use it during [Tree.Add] or [Tree.Set].
type Tree struct {
	scheme Scheme
	levels tree.Levels
}

// NewTree returns the tree over leaves, which may be empty. With any error but
// [ErrMutated], the Tree is nil.
func (s Scheme) NewTree(leaves []byte) (*Tree, error) {
	t := &Tree{s, tree.NewLevels(s.rule)}
	err := t.Add(leaves)
	if err != nil && err != ErrMutated {
		return nil, err
	}
	return t, err
}

// Count returns the number of leaves.
func (t *Tree) Count() uint64 { return t.levels.Count() }

// Add appends leaves, in time proportional to their number plus the tree's height.
//
// It returns [ErrMutated] if the tree then has equal siblings anywhere, and the leaves
// have been added all the same. After any other error, t is as it was.
func (t *Tree) Add(leaves []byte) error {
	if !t.scheme.accepts(t.Count(), leaves) {
		return t.scheme.leavesError(leaves)
	}
	count := t.Count() + uint64(len(leaves)/nodeSize)
	t.levels.Add(leaves, t.scheme.height(count))
	return mutationError(t.levels.Mutated(count))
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
	t.levels.Set(indices, leaves)
	return mutationError(t.levels.Mutated(count))
}

// Root returns the root.
func (t *Tree) Root() [32]byte {
	t.scheme.mustBeSet()
	return t.rootAt(t.Count())
}

// RootAt returns what [Scheme.Root] would return for the first count of t's present
// leaves, at a cost of at most one hash for each level. That is the root that t had at
// that size, unless [Tree.Set] has changed one of those leaves since. A count above
// [Tree.Count] is an error.
func (t *Tree) RootAt(count uint64) ([32]byte, error) {
	if err := t.checkCount(count); err != nil {
		return [32]byte{}, err
	}
	return t.rootAt(count), mutationError(t.levels.Mutated(count))
}

func (t *Tree) rootAt(count uint64) tree.Node {
	if count == 0 {
		return t.scheme.rule.EmptyRoot(t.scheme.height(0))
	}
	return t.levels.Node(t.scheme.height(count), 0, count)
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
	height := t.scheme.height(count)
	path := t.levels.AppendPath(make([]byte, 0, height*nodeSize), 0, index, count, height)
	return Proof{Index: index, Leaf: t.levels.Node(0, index, count), Path: path}, nil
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
