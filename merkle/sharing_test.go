package merkle_test

import (
	"bytes"
	"reflect"
	"sync"
	"testing"

	"github.com/hashcore/hashcore/merkle"
)

// readTogether runs each of reads in two goroutines, which all start at once.
func readTogether(reads ...func()) {
	var wg sync.WaitGroup
	start := make(chan struct{})
	for i := range 2 * len(reads) {
		wg.Go(func() { <-start; reads[i/2]() })
	}
	close(start)
	wg.Wait()
}

// Each of these counts leaves some hashing for the first reader to do.
var sharedCounts = []int{2, 3, 21, 700, batchLeaves - 1, batchLeaves + 1, batchLeaves + 600}

func TestGoroutinesShareABuilder(t *testing.T) {
	eachScheme(t, func(t *testing.T, ts testScheme) {
		ref := newReference(ts, randomLeaves(2*batchLeaves))
		b, private := ts.scheme.NewBuilder(), ts.scheme.NewBuilder()
		copied := *b
		for _, count := range sharedCounts {
			leaves := ref.leaves[32*b.Count() : 32*count]
			b.Add(leaves)
			private.Add(leaves)
			root, state := ref.root(count), marshal(t, private)
			check := func(call string, ok bool) {
				if !ok {
					t.Errorf("%s is wrong for %d leaves", call, count)
				}
			}
			readTogether(
				func() { got, err := b.Root(); check("Root", got == root && err == nil) },
				func() { got, err := copied.Root(); check("a copy's Root", got == root && err == nil) },
				func() { check("Count", b.Count() == uint64(count)) },
				func() { got, _ := b.MarshalBinary(); check("MarshalBinary", bytes.Equal(got, state)) },
				func() { got, _ := b.AppendBinary(nil); check("AppendBinary", bytes.Equal(got, state)) },
			)
		}
	})
}

func TestGoroutinesShareATree(t *testing.T) {
	eachScheme(t, func(t *testing.T, ts testScheme) {
		ref := newReference(ts, randomLeaves(2*batchLeaves))
		tree, _ := ts.scheme.NewTree(ref.leaves[:32])
		for _, count := range sharedCounts {
			tree.Add(ref.leaves[32*tree.Count() : 32*count])
			copied, all, old := *tree, uint64(count), uint64(count-1)
			root, oldRoot, proof, oldProof := ref.root(count), ref.root(count-1), ref.proof(count, count-1), ref.proof(count-1, 0)
			check := func(call string, ok bool) {
				if !ok {
					t.Errorf("%s is wrong for %d leaves", call, count)
				}
			}
			readTogether(
				func() { check("Root", tree.Root() == root) },
				func() { check("a copy's Root", copied.Root() == root) },
				func() { check("Count", tree.Count() == all) },
				func() { got, err := tree.RootAt(old); check("RootAt", got == oldRoot && err == nil) },
				func() { got, _ := tree.Prove(old); check("Prove", sameProof(got, proof)) },
				func() { got, _ := tree.ProveAt(0, old); check("ProveAt", sameProof(got, oldProof)) },
				func() {
					path, _ := tree.ProveConsistency(old, all)
					check("ProveConsistency", ts.scheme.VerifyConsistency(oldRoot, old, root, all, path) == (ts == rfc6962))
				},
			)
		}
	})
}

// The tests above copy both types, so go vet shows that neither holds a lock by value.
func TestBuildersAndTreesCannotBeCompared(t *testing.T) {
	if reflect.TypeFor[merkle.Builder]().Comparable() || reflect.TypeFor[merkle.Tree]().Comparable() {
		t.Error("== compiles, but would not compare the leaves")
	}
}
