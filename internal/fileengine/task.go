package fileengine

import (
	"hash"
	"io"
	"io/fs"
	"sync"
	"sync/atomic"

	"github.com/hashcore/hashcore/internal/digest"
	"github.com/hashcore/hashcore/internal/kernel"
	"github.com/hashcore/hashcore/internal/tree"
)

// A task is a job in progress.
type task struct {
	Job
	ready    atomic.Bool // Run's goroutine may have the task
	reported atomic.Bool
	inTurn   bool // Run's goroutine is to read the input when the task's turn comes

	size  int64 // how many bytes have been read
	sinks []sink
	sums  [][]byte

	file  *localFile // nil unless the engine has opened a regular file, and not yet closed it
	piece []byte     // what the current round has taken from file
	pipe  *pipe      // nil unless a reader hands the input to the workers
}

// A sink is one of a task's hashes.
type sink struct {
	hash   hash.Hash
	digest *digest.Digest // takes the bytes in place of hash, so that they go into lanes; may be nil
	joiner *tree.Joiner   // if not nil, digest is that of the current leaf of a tree
	sum    *[]byte        // where the result goes

	task *task
	next *buffer // the first buffer of the task's pipe that the hash has yet to take
}

// mostLanes returns the number of lanes of the algorithm that has the most on this CPU.
func mostLanes() int {
	lanes := 1
	for _, a := range kernel.Algorithms {
		lanes = max(lanes, a.Lanes())
	}
	return lanes
}

// makeSinks calls the constructors of t's hashes.
func (e *Engine) makeSinks(t *task) {
	t.sinks, t.sums = make([]sink, len(t.Hashes)), make([][]byte, len(t.Hashes))
	for i, newHash := range t.Hashes {
		h := e.forLanes(newHash())
		t.sinks[i] = sink{hash: h, digest: digest.Of(h), sum: &t.sums[i], task: t}

		// A tree with long leaves would buffer one for each lane, which is too much memory for
		// each of many files. Those files fill the lanes together, with one leaf each.
		if tree.HasLongLeaves(h) && !t.inTurn && e.inputCount() > 1 {
			if joiner := tree.NewJoiner(h); joiner != nil {
				t.sinks[i].joiner, t.sinks[i].digest = joiner, joiner.Leaf()
			}
		}
	}
}

var standardIsValidated = sync.OnceValue(digest.StandardIsValidated)

// forLanes returns h or, if h is a standard digest that would gain from lanes, a digest of
// ours with the same state. A digest that may come from a module that is validated under
// FIPS 140 is never replaced.
func (e *Engine) forLanes(h hash.Hash) hash.Hash {
	if digest.Of(h) != nil || e.lanes == 1 || standardIsValidated() {
		return h
	}
	if d, ok := digest.FromStandard(h); ok && digest.AlgorithmOf(&d).Lanes() > 1 {
		own := d // Only this copy moves to the heap.
		return &own
	}
	return h
}

// wrote is called when s has taken a piece of n bytes. After the last piece of an input
// that was read without an error, it computes the digest.
func (s *sink) wrote(n int, last bool) {
	if s.joiner != nil {
		s.joiner.WroteToLeaf(n, last)
	}
	if last && s.task.Err == nil {
		*s.sum = s.hash.Sum(nil)
	}
}

// setError records that the operation op on t's input has failed with err, unless that is
// nil or io.EOF.
func (t *task) setError(op string, err error) {
	if _, named := err.(*fs.PathError); named {
		t.Err = err
	} else if err != nil && err != io.EOF {
		t.Err = &fs.PathError{Op: op, Path: t.Name, Err: err}
	}
}
