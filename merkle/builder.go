package merkle

import "github.com/hashcore/hashcore/internal/tree"

// A Builder computes the root of leaves as they arrive. It takes 34 KiB however many
// there are, and buffers them so that it fills the lanes even if they arrive one by one.
//
// A Builder is for one goroutine at a time. That includes Root and marshalling, which
// hash the buffered leaves and keep the result: a read lock is not enough for them. To get
// an independent copy, marshal it.
type Builder struct {
	_ [0]func() // keeps == from comparing Builders, which would not compare their leaves

	scheme   Scheme
	frontier *tree.Frontier // a pointer, so that Root on a copy of a Builder cannot spoil the original
}

// NewBuilder returns a Builder without leaves.
func (s Scheme) NewBuilder() *Builder {
	s.mustBeSet()
	return &Builder{scheme: s, frontier: tree.NewFrontier(s.rule)}
}

// Count returns the number of leaves.
func (b *Builder) Count() uint64 {
	if b.frontier == nil {
		return 0
	}
	return b.frontier.Count()
}

// Add appends leaves. If it returns an error, it has added none of them. It never
// returns [ErrMutated].
func (b *Builder) Add(leaves []byte) error {
	if !b.scheme.accepts(b.Count(), leaves) {
		return b.scheme.leavesError(leaves)
	}
	b.frontier.Add(leaves)
	return nil
}

// Root returns what [Scheme.Root] would return for the leaves so far. More leaves may be
// added afterwards. Beyond the work for the new leaves, a call costs at most one hash
// for each level.
func (b *Builder) Root() (root [32]byte, err error) {
	b.scheme.mustBeSet()
	root, mutated := b.frontier.Root(b.scheme.height(b.Count()))
	return root, mutationError(mutated)
}
