package fileengine

import (
	"hash"
	"runtime/debug"
	"slices"

	"github.com/hashcore/hashcore/internal/batch"
	"github.com/hashcore/hashcore/internal/digest"
	"github.com/hashcore/hashcore/internal/kernel"
	"github.com/hashcore/hashcore/internal/tree"
)

// A sink is one of a task's hashes.
type sink struct {
	task   *task
	hash   hash.Hash
	sum    *[]byte        // where the result goes
	digest *digest.Digest // if not nil, it takes the bytes in place of hash, in a lane
	joiner *tree.Joiner   // if not nil, digest is that of the current leaf of a tree
	next   *buffer        // the first of a reader's pieces that the hash has yet to take
}

// mostLanes returns the number of lanes of the algorithm that has the most on this CPU.
func mostLanes() int { return max(kernel.SHA1.Lanes(), kernel.SHA256.Lanes(), kernel.SHA512.Lanes()) }

// makeSinks calls the constructors of t's hashes.
func (e *Engine) makeSinks(t *task) {
	t.sinks, t.sums = make([]sink, len(t.Hashes)), make([][]byte, len(t.Hashes))
	for i, newHash := range t.Hashes {
		s, h := &t.sinks[i], forLanes(newHash())
		s.task, s.hash, s.sum, s.digest = t, h, &t.sums[i], digest.Of(h)

		// A tree with long leaves would buffer one for each lane, which is too much memory for
		// each of many files. Those files fill the lanes together, with one leaf each.
		if joiner := tree.NewJoiner(h); joiner != nil && joiner.HasLongLeaves() && !t.inTurn && e.inputCount() > 1 {
			s.joiner, s.digest = joiner, joiner.Leaf()
		}
	}
}

// forLanes returns h or, if h is a standard digest that would gain from lanes, a digest of
// ours with the same state. One that may come from a validated module is never replaced.
func forLanes(h hash.Hash) hash.Hash {
	if digest.Of(h) == nil {
		if d, ok := digest.Substitute(h); ok && digest.AlgorithmOf(&d).Lanes() > 1 {
			own := d // Only this copy moves to the heap.
			return &own
		}
	}
	return h
}

// A write is a piece of a file for one of its hashes.
type write struct {
	*sink
	piece  []byte
	isLast bool
}

// hashWrites does w.writes, and computes the digests of the files that end with them. If it
// meets a fault in mapped memory, it changes no hash and returns false.
func (w *worker) hashWrites(anyMapped bool) bool {
	// With the longest first, the short ones fill the gaps and the lanes end together.
	slices.SortFunc(w.writes, func(a, b write) int { return len(b.piece) - len(a.piece) })
	if !anyMapped {
		w.writeDigests()
	} else if !w.writeDigestsOrUndo() {
		return false
	}
	for _, write := range w.writes {
		if write.joiner != nil {
			write.joiner.WroteToLeaf(len(write.piece), write.isLast)
		} else if write.digest == nil && len(write.piece) > 0 {
			write.hash.Write(write.piece)
		}
		if write.isLast && write.task.Err == nil {
			*write.sum = write.hash.Sum(nil)
		}
	}
	return true
}

// writeDigests does the writes that go into lanes, as one batch for each family.
func (w *worker) writeDigests() {
	for family := range kernel.Family(kernel.FamilyCount) {
		digests, pieces := make([]*digest.Digest, 0, maxRoundFiles), make([][]byte, 0, maxRoundFiles)
		for _, write := range w.writes {
			if write.digest != nil && digest.AlgorithmOf(write.digest).Family() == family {
				digests, pieces = append(digests, write.digest), append(pieces, write.piece)
			}
		}
		batch.Write(digests, pieces)
	}
}

// writeDigestsOrUndo is writeDigests for pieces that may fault, because their file has been
// truncated or cannot be read. After a fault, it restores the digests and returns false.
func (w *worker) writeDigestsOrUndo() (ok bool) {
	w.before = slices.Grow(w.before[:0], len(w.writes))[:len(w.writes)]
	defer clear(w.before)
	for i, write := range w.writes {
		if write.digest != nil {
			w.before[i] = *write.digest
		}
	}
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		// Not every system says where a fault was, so any panic counts as one. If it is a bug
		// instead, it recurs when the round is repeated without mapped memory.
		recover()
		for i, write := range w.writes {
			if !ok && write.digest != nil {
				*write.digest = w.before[i]
			}
		}
	}()
	w.writeDigests()
	return true
}
