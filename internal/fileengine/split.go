package fileengine

import (
	"slices"

	"github.com/hashcore/hashcore/internal/tree"
)

// A split is a local file whose only hash is a tree. No leaf depends on another, so all workers
// hash segments of it at once. The segments cover its whole leaves, up to the first segment
// that fails. The rest then goes through the rounds, which find the true end, or the error.
type split struct {
	*task
	joiner    *tree.Joiner
	next, end int64                  // the range that no worker has taken
	running   int                    // how many segments are being hashed
	early     map[int64]tree.Segment // those that wait for an earlier one, by their offsets
}

// startSplit queues t as a split if its only hash is a tree and it is long, and reports that.
func (e *Engine) startSplit(t *task) bool {
	joiner := tree.NewJoiner(t.sinks[0].hash)
	if joiner == nil || len(t.sinks) > 1 || joiner.WholeLeaves(t.opened.size) < maxPieceSize {
		return false
	}
	e.mu.Lock()
	defer e.unlock()
	e.splits = append(e.splits, &split{task: t, joiner: joiner, end: joiner.WholeLeaves(t.opened.size), early: map[int64]tree.Segment{}})
	return true
}

// hashSegment hashes the next segment of the first split, and adds to its hash all segments
// that are next in order. It unlocks e.mu meanwhile.
func (e *Engine) hashSegment(w *worker) {
	s := e.splits[0]
	offset, size := s.next, min(s.joiner.SegmentSize(), s.end-s.next)
	if s.next, s.running = s.next+size, s.running+1; s.next == s.end {
		popFirst(&e.splits)
	}
	e.unlock()
	e.disk.prefetch(s.file, offset, offset+size)
	hashed, err := w.trees.Hash(s.joiner, s.file, offset, size)
	e.mu.Lock()

	if s.early[offset] = hashed; err != nil { // No worker is to take a further segment.
		s.next, e.splits = s.end, slices.DeleteFunc(e.splits, func(other *split) bool { return other == s })
	}
	for next := s.early[s.size]; next.Size() > 0; next = s.early[s.size] {
		delete(s.early, s.size)
		s.joiner.Add(next)
		s.size, s.mustSeek = s.size+next.Size(), true
		e.countBytes(next.Size())
	}
	if s.running--; s.running == 0 && s.next == s.end {
		e.openFiles = append(e.openFiles, s.task)
	}
}
