package fileengine

import (
	"io"
	"slices"

	"github.com/hashcore/hashcore/internal/tree"
)

// A split is a file whose only hash is a tree. No leaf depends on another, so all workers
// hash segments of it at once. The segments cover the file's whole leaves, up to the first
// segment that fails. The rest is then read in order like any other file, which finds the
// true end, or the error.
type split struct {
	task   *task
	joiner *tree.Joiner
	source io.ReaderAt

	// resume is called with Engine.mu held, when the hash has the first task.size bytes.
	resume func()

	next, end int64                  // the range that no worker has taken
	running   int                    // how many segments are being hashed
	early     map[int64]tree.Segment // those that wait for an earlier one, by their offsets
}

// A segment is a part of a split.
type segment struct {
	split        *split
	offset, size int64
}

// startSplit queues the segments of source, which is t's input and has size bytes. It
// returns false if t is not worth splitting or has other hashes than one tree.
func (e *Engine) startSplit(t *task, source io.ReaderAt, size int64, resume func()) bool {
	joiner := tree.NewJoiner(t.sinks[0].hash)
	if joiner == nil || len(t.sinks) > 1 || joiner.WholeLeaves(size) < maxPieceSize {
		return false
	}
	e.mu.Lock()
	defer e.unlock()
	e.splits = append(e.splits, &split{
		task: t, joiner: joiner, source: source, resume: resume,
		end: joiner.WholeLeaves(size), early: make(map[int64]tree.Segment),
	})
	return true
}

// takeSegment returns the next segment of the first split in the queue.
func (e *Engine) takeSegment() segment {
	s := e.splits[0]
	taken := segment{s, s.next, min(s.joiner.SegmentSize(), s.end-s.next)}
	s.running++
	if s.next += taken.size; s.next == s.end {
		e.splits = slices.Delete(e.splits, 0, 1)
	}
	return taken
}

// hashSegment hashes w's segment, and adds to the file's hash all segments that are next.
func (e *Engine) hashSegment(w *worker) {
	s, offset, size := w.segment.split, w.segment.offset, w.segment.size
	if f, ok := s.source.(*localFile); ok {
		f.request(offset, offset+size)
	}
	hashed, err := w.segments.Hash(s.joiner, s.source, offset, size)

	e.mu.Lock()
	defer e.unlock()
	if err == nil {
		s.early[offset] = hashed
	} else {
		s.next = s.end
		e.splits = slices.DeleteFunc(e.splits, func(other *split) bool { return other == s })
	}
	for t := s.task; s.early[t.size].Size() > 0; {
		next := s.early[t.size]
		delete(s.early, t.size)
		s.joiner.Add(next)
		t.size += next.Size()
		e.countBytes(next.Size())
	}
	if s.running--; s.running == 0 && s.next == s.end {
		s.resume()
	}
}
