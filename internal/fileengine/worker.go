package fileengine

import (
	"math/bits"
	"slices"
	"sync"

	"github.com/hashcore/hashcore/internal/batch"
	"github.com/hashcore/hashcore/internal/digest"
	"github.com/hashcore/hashcore/internal/tree"
)

const (
	// cachedBytes is about how much a round can read and still find in the core's cache
	// when it comes to hash it.
	cachedBytes = 512 << 10

	// A round reads a piece of each file. Below minPieceSize, the system calls cost more
	// than the cache saves.
	minPieceSize = 32 << 10
	maxPieceSize = 128 << 10

	// maxRoundFiles is the most files that a round reads or tries to open. It keeps one worker
	// from taking all of a run of tiny files, and ends a round in which the opens fail.
	maxRoundFiles = 64

	// minAloneSize is the length from which it pays to give a local file a reader, if there
	// are cores to spare.
	minAloneSize = 1 << 20
)

// A worker holds the work and the memory of one core.
type worker struct {
	files      []*task // the local files of the round; after it, those that have not ended
	filesTaken int     // how many of them came from the queue
	sinks      []*sink // the sinks that take a buffer from their pipe in the round
	segment    segment // if it has a split, the worker hashes this in place of a round

	buf      []byte // holds the pieces of the round
	batch    batchBuilder
	segments tree.Worker
}

// idleWorkers keeps the workers' memory from one run to the next.
var idleWorkers = sync.Pool{New: func() any { return new(worker) }}

// roundSize returns how many bytes a round takes from local files. Its last piece may go
// beyond that.
func (e *Engine) roundSize() int { return max(cachedBytes, e.lanes*minPieceSize) }

// pieceSize returns how much a round takes from t's file. It is a power of two, with which
// a round has room for a piece in each lane.
func (e *Engine) pieceSize(t *task) int {
	lanes := 1
	for _, s := range t.sinks {
		if s.digest != nil {
			lanes = max(lanes, digest.AlgorithmOf(s.digest).Lanes())
		}
	}
	return min(max(1<<(bits.Len(uint(e.roundSize()/lanes))-1), minPieceSize), maxPieceSize)
}

// work is the goroutine of a worker.
func (e *Engine) work() {
	w := idleWorkers.Get().(*worker)
	if size := e.roundSize() + maxPieceSize; len(w.buf) < size {
		w.buf = make([]byte, size)
	}
	for e.exchange(w) {
		if w.segment.split != nil {
			e.hashSegment(w)
		} else {
			e.readRound(w)
			e.hashRound(w)
		}
	}
	idleWorkers.Put(w)
}

// exchange returns the files and sinks of w's last round to the queues, and waits for more
// work. It returns false if the worker is to end.
func (e *Engine) exchange(w *worker) bool {
	e.mu.Lock()
	defer e.unlock()
	e.openFiles.waiting = append(e.openFiles.waiting, w.files...)
	e.openFiles.taken -= w.filesTaken
	e.sinks.taken -= len(w.sinks)
	for _, s := range w.sinks {
		e.advanceSink(s)
	}
	clear(w.files)
	clear(w.sinks)
	w.files, w.filesTaken, w.sinks, w.segment = w.files[:0], 0, w.sinks[:0], segment{}

	if !e.awaitWork(&e.workers, e.hasWorkToHash) {
		return false
	}
	w.sinks = e.sinks.take(w.sinks, min(e.sinks.share(e.workers.limit), maxRoundFiles))
	for share, size := e.openFiles.share(e.workers.limit), 0; w.filesTaken < share && size < e.roundSize(); w.filesTaken++ {
		size += e.openFiles.waiting[w.filesTaken].file.pieceSize
	}
	w.files = e.openFiles.take(w.files, w.filesTaken)
	if len(w.sinks)+len(w.files) == 0 && len(e.splits) > 0 {
		w.segment = e.takeSegment()
	}
	return true
}

// readRound takes the next piece of each of w's files, and then fills the round with files
// that it opens.
func (e *Engine) readRound(w *worker) {
	used, closed := 0, 0
	takePiece := func(t *task) {
		if t.takePiece(w.buf[used:]); t.file == nil {
			closed++
		}
		used += len(t.piece)
	}
	for _, t := range w.files {
		takePiece(t)
	}
	for tries := len(w.files); ; tries++ {
		t, releases := e.nextPath(closed, used < e.roundSize() && tries < maxRoundFiles)
		if closed = 0; t == nil {
			return
		}
		if e.openPath(t, releases) {
			w.files = append(w.files, t)
			takePiece(t)
		}
	}
}

// nextPath gives back the slots of closed files. Then, if the round has room, it returns
// the next local file to open, if any, and what [slots.takeSlot] returned for it.
func (e *Engine) nextPath(closed int, hasRoom bool) (t *task, releases int) {
	e.mu.Lock()
	defer e.unlock()
	for range closed {
		e.releaseSlot()
	}
	// The trees that are open come first, since they fill the lanes by themselves.
	if !hasRoom || e.Stopping() || len(e.splits) > 0 || !e.hasPathToOpen() {
		return nil, 0
	}
	return popFirst(&e.paths), e.takeSlot()
}

// openPath opens t's file, and reports whether it is to be read in this round. If not, the
// caller has no more to do with t.
func (e *Engine) openPath(t *task, releases int) bool {
	f, err := openLocal(t.Name, t.Kind == ListedFile, e.config.Skip)
	if err != nil {
		if t.inTurn = err == ErrNotRegular && t.Kind == AnyFile; !t.inTurn {
			t.setError("open", err)
		}
		e.notOpened(t, releases)
		return false
	}
	t.file = f
	e.countSize(f.size)
	e.makeSinks(t)
	f.disk, f.pieceSize = &e.disk, e.pieceSize(t)
	if f.size <= maxPieceSize {
		return true
	}

	if e.startSplit(t, f, f.size, func() {
		t.setError("seek", f.skipTo(t.size))
		e.openFiles.waiting = append(e.openFiles.waiting, t)
	}) {
		return false
	}
	// Only plain digests of ours see mapped memory. Another hash might use it where a fault
	// cannot be caught, and a fault in an HMAC would leave its key on the stack.
	f.mayMap = f.mayMap && !slices.ContainsFunc(t.sinks, func(s sink) bool { return digest.Own(s.hash) == nil })

	// With two cores for each file, one can read while the others hash.
	if f.size >= minAloneSize && (!f.mayMap || len(t.sinks) > 1) && 2*e.inputCount() <= e.workers.limit {
		e.goroutines.Go(func() { e.recordFailure(func() { e.pump(t, e.newReader(f)) }) })
		return false
	}
	return true
}

// takePiece sets t.piece to the next piece of t's file, which is mapped memory or else the
// start of buf. If that piece is the last, it closes the file.
func (t *task) takePiece(buf []byte) {
	err := t.Err
	if err == nil {
		t.piece, err = t.file.mappedPiece()
	}
	if t.piece == nil && err == nil {
		var n int
		n, err = batch.Fill(t.file, buf[:t.file.pieceSize])
		t.piece = buf[:n]
	}
	if err != nil {
		t.setError("read", err)
		t.closeFile()
	}
}

// hashRound hashes the pieces of w's files and the buffers of its sinks. It passes the files
// that have ended to Run's goroutine, and leaves the others in w.files.
func (e *Engine) hashRound(w *worker) {
	for !w.hashPieces() {
		// A file has shrunk or failed under its mapping. Reading it will find out which.
		for _, t := range w.files {
			if t.file != nil && t.file.mapping != nil {
				t.setError("seek", t.file.skipTo(t.size))
				t.piece = nil
			}
		}
	}
	for _, s := range w.sinks {
		s.wrote(len(s.next.data), s.next.isLast)
	}
	var bytes int64
	for _, t := range w.files {
		for i := range t.sinks {
			t.sinks[i].wrote(len(t.piece), t.file == nil)
		}
		t.size += int64(len(t.piece))
		bytes += int64(len(t.piece))
		t.piece = nil
	}
	e.countBytes(bytes)
	w.files = slices.DeleteFunc(w.files, func(t *task) (ended bool) {
		if ended = t.file == nil; ended {
			e.markReady(t)
		}
		return ended
	})
}

// hashPieces writes the round's bytes to their hashes. If it meets a fault in mapped memory,
// it returns false, and every hash is as it was before.
func (w *worker) hashPieces() bool {
	mapped := false
	for _, s := range w.sinks {
		w.batch.add(s, s.next.data)
	}
	for _, t := range w.files {
		mapped = mapped || t.file != nil && t.file.mapping != nil
		for i := range t.sinks {
			w.batch.add(&t.sinks[i], t.piece)
		}
	}
	return w.batch.run(mapped)
}
