package fileengine

import (
	"slices"
	"sync"

	"github.com/hashcore/hashcore/internal/digest"
	"github.com/hashcore/hashcore/internal/tree"
)

const (
	// cachedBytes is about how much a round can read and still find in the core's cache. It is
	// divided into a piece for each file. Below minPieceSize, system calls cost more than that saves.
	cachedBytes, minPieceSize, maxPieceSize = 512 << 10, 32 << 10, 128 << 10

	// maxRoundFiles is the most files that a round reads or tries to open. It keeps one worker
	// from taking all of a run of tiny files, and ends a round in which the opens fail.
	maxRoundFiles = 64
)

// A worker holds the work and the memory of one core.
type worker struct {
	files  []*task // the local files of the round
	sinks  []*sink // the sinks that take a reader's piece in the round
	writes []write
	before []digest.Digest // see writeDigestsOrUndo
	buf    []byte          // holds the pieces of files
	trees  tree.Worker
}

// idleWorkers keeps the workers' memory while they have no work.
var idleWorkers = sync.Pool{New: func() any { return new(worker) }}

// roundSize returns how many bytes a round takes from local files, before its last piece.
func (e *Engine) roundSize() int { return max(cachedBytes, e.lanes*minPieceSize) }

// work is the goroutine of a worker. It holds e.mu only between the steps that take time.
func (e *Engine) work() {
	w := idleWorkers.Get().(*worker)
	if size := e.roundSize() + maxPieceSize; len(w.buf) < size {
		w.buf = make([]byte, size)
	}
	e.mu.Lock()
	for !e.stopping() && e.hasWorkToHash() {
		if len(e.splits) > 0 && len(e.openFiles)+len(e.sinks) == 0 {
			e.hashSegment(w)
			continue
		}
		e.gatherRound(w)
		e.unlock()
		e.hashRound(w)
		e.mu.Lock()
		e.endRound(w)
	}
	e.workers--
	e.unlock()
	idleWorkers.Put(w)
}

// gatherRound takes readers' pieces, a piece of each open file, and then opens further files,
// until the round is full. If there is nothing to open, it leaves the other workers their share.
func (e *Engine) gatherRound(w *worker) {
	share := min(max(e.slots-1, 0)/e.config.Workers+1, maxRoundFiles)
	for len(w.sinks) < share && len(e.sinks) > 0 {
		w.sinks = append(w.sinks, popFirst(&e.sinks))
	}
	for used, tries := 0, 0; used < e.roundSize() && tries < maxRoundFiles && !e.stopping(); tries++ {
		var t *task
		switch mayOpen := len(e.paths) > 0 && e.hasSlot(); {
		case len(e.openFiles) > 0 && (mayOpen || len(w.files) < share):
			t = popFirst(&e.openFiles)
			e.unlock()
		case mayOpen && len(e.splits) == 0: // A split fills the lanes by itself.
			t = popFirst(&e.paths)
			releases := e.takeSlot()
			e.unlock()
			if !e.openPath(t, releases) {
				e.mu.Lock()
				continue
			}
		default:
			return
		}
		e.takePiece(t, w.buf[used:])
		w.files, used = append(w.files, t), used+len(t.piece)
		if e.mu.Lock(); t.input == nil {
			e.releaseSlot()
		}
	}
}

// hashRound hashes the pieces of the round.
func (e *Engine) hashRound(w *worker) {
	for _, s := range w.sinks {
		w.writes = append(w.writes, write{s, s.next.piece, s.next.isLast})
	}
	var bytes int64
	for _, t := range w.files {
		for i := range t.sinks {
			w.writes = append(w.writes, write{&t.sinks[i], t.piece, t.input == nil})
		}
		bytes += int64(len(t.piece))
	}
	ok := w.hashWrites(slices.ContainsFunc(w.files, (*task).isMapped))
	if w.writes = slices.Delete(w.writes, 0, len(w.writes)); ok {
		e.countBytes(bytes)
		return
	}
	// A file has shrunk or failed under its mapping. Plain reads will find out which.
	for _, t := range w.files {
		if t.isMapped() {
			t.size, t.piece = t.size-int64(len(t.piece)), nil
			t.stopMapping()
		}
	}
	e.hashRound(w)
}

// endRound passes the tasks that have ended to Run's goroutine, and queues the others again.
func (e *Engine) endRound(w *worker) {
	for _, s := range w.sinks {
		e.advanceSink(s)
	}
	for _, t := range w.files {
		if t.piece = nil; t.input == nil {
			t.sinks, t.ready = nil, true
		} else {
			e.openFiles = append(e.openFiles, t)
		}
	}
	w.files, w.sinks = slices.Delete(w.files, 0, len(w.files)), slices.Delete(w.sinks, 0, len(w.sinks))
}
