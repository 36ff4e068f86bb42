package merkle

import (
	"sync"

	"github.com/hashcore/hashcore/internal/tree"
)

// A Builder computes the root of leaves as they arrive. It takes 34 KiB however many
// there are, and buffers them so that it fills the lanes even if they arrive one by one.
//
// Any number of goroutines may call Root, Count, MarshalBinary and AppendBinary at once.
// Nothing else may use a Builder during [Builder.Add] or [Builder.UnmarshalBinary]. To get
// an independent copy, marshal it.
type Builder struct {
	_ [0]func() // keeps == from comparing Builders, which would not compare their leaves

	scheme Scheme
	nodes  *builderNodes // a pointer, so that copying a Builder copies no lock
}

// builderNodes is the part of a Builder that changes.
type builderNodes struct {
	frontier tree.Frontier

	// merge lets the first reader after an Add hash the buffered leaves, while other readers
	// wait. Add may reset it, because no reader runs during Add.
	merge sync.Once
}

// NewBuilder returns a Builder without leaves.
func (s Scheme) NewBuilder() *Builder {
	s.mustBeSet()
	return &Builder{scheme: s, nodes: &builderNodes{frontier: tree.NewFrontier(s.rule)}}
}

// merged returns b's frontier for reading, with no leaves left in its buffer. It panics if
// b is the zero Builder.
func (b *Builder) merged() *tree.Frontier {
	b.scheme.mustBeSet()
	b.nodes.merge.Do(b.nodes.frontier.Merge)
	return &b.nodes.frontier
}

// Count returns the number of leaves.
func (b *Builder) Count() uint64 {
	if b.nodes == nil {
		return 0
	}
	return b.nodes.frontier.Count()
}

// Add appends leaves. If it returns an error, it has added none of them. It never
// returns [ErrMutated].
func (b *Builder) Add(leaves []byte) error {
	if !b.scheme.accepts(b.Count(), leaves) {
		return b.scheme.leavesError(leaves)
	}
	b.nodes.frontier.Add(leaves)
	b.nodes.merge = sync.Once{}
	return nil
}

// Root returns what [Scheme.Root] would return for the leaves so far. More leaves may be
// added afterwards. Beyond the work for the new leaves, a call costs at most one hash
// for each level.
func (b *Builder) Root() (root [32]byte, err error) {
	root, mutated := b.merged().Root(b.scheme.height(b.Count()))
	return root, mutationError(mutated)
}
