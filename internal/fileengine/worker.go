package fileengine

import (
	"slices"
	"sync/atomic"
)

const (
	// cachedBytes is about how much a round can read and still find in the core's cache
	// when it comes to hash it.
	cachedBytes = 512 << 10

	// A round reads a chunk from each file. Below minChunkSize, the system calls cost more
	// than the cache saves.
	minChunkSize = 32 << 10
	maxChunkSize = 128 << 10

	// maxRoundFiles is the most files that a round reads or tries to open. It keeps one worker
	// from taking all of a run of tiny files, and ends a round in which the opens fail.
	maxRoundFiles = 64
)

// A worker is the state of one core's work. One goroutine runs it at a time, and the
// watchdog passes it to a new goroutine if that one blocks.
type worker struct {
	call atomic.Uint64 // the open or read in progress; see watchdog.go

	taken      int     // how many long files the queue has assigned
	long       []*task // those of them that have not yet been read in this round
	round      []*task // the files that have been read in this round
	unfinished []*task // the files to give back to the queue

	inRound   bool
	opensLeft int    // how many more files the round may try to open
	buf       []byte // holds the chunks of the round
	used      int    // how many bytes of buf they take
	streamBuf []byte
	batch     batchBuilder
}

// A runner is a goroutine that opens and reads files.
type runner struct {
	*Engine

	// worker is nil if the goroutine runs no worker. That is so for Run's goroutine, and
	// for a stalled one, whose worker the watchdog has passed on.
	worker *worker
}

// startWorker runs w on a new goroutine, from the point that w has reached.
func (e *Engine) startWorker(w *worker) {
	e.spawn(&e.goroutines, (&runner{e, w}).work)
}

// work runs r's worker until the run stops or r stalls. It does not call runtime.Gosched for
// the sake of the feeder or Run's goroutine: beside busy goroutines, each call would give
// away whole time slices. Those two run when a worker is preempted or has nothing to do.
func (r *runner) work() {
	for w := r.worker; r.worker != nil && !r.stopping(); {
		if !w.inRound && !r.startRound() {
			continue
		}
		if r.readRound(); r.worker != nil && !r.stopping() {
			r.hashRound()
		}
	}
}

// startRound waits for an assignment, and reports whether that is a round. If it is a
// single file that is better hashed by itself, startRound does so.
func (r *runner) startRound() bool {
	w := r.worker
	next, ok := r.queue.exchange(w.unfinished, w.taken)
	w.taken, w.unfinished = len(next.long), next.long[:0]
	switch {
	case !ok:
		return false
	case next.tree != nil:
		r.hashTree(next.tree)
		r.release(next.tree)
		return false
	case len(next.long) == 1 && next.long[0].isWorthStreaming() && r.queue.hasSpareCores():
		t := next.long[0]
		r.stream(t, r.queue.hasSpareCores)
		r.release(t)
		return false
	}
	w.long, w.inRound, w.opensLeft = next.long, true, maxRoundFiles-len(next.long)
	return true
}

// readRound reads the next chunk of each long file, and then fills the round with new
// files. If r stalls on a file, readRound returns when r is done with that file.
func (r *runner) readRound() {
	w := r.worker
	if w.buf == nil {
		w.buf, w.used = make([]byte, r.roundSize), 0
	}
	for r.worker != nil && !r.stopping() {
		var t *task
		switch {
		case len(w.long) > 0:
			t, w.long = w.long[0], w.long[1:]
		case w.used+r.chunkSize > r.roundSize || w.opensLeft <= 0:
			return
		default:
			var p permit
			if t, p = r.queue.take(); t == nil {
				return
			}
			w.opensLeft--
			if !r.openForRound(t, p) {
				continue
			}
		}
		r.readChunk(t)
	}
}

// openForRound opens t, and reports whether it is to be read in this round. If not, the
// caller has no more to do with t.
func (r *runner) openForRound(t *task, p permit) bool {
	call := r.beginCall(t, callOpen)
	r.open(t)
	r.endCall(call)

	if r.stopping() {
		// Engine.stop may have missed this file, and another open may be waiting for it to close.
		t.close()
		return false
	}
	if t.reader == nil {
		if !r.queue.notOpened(t, p) {
			r.countSize(t)
			r.markReady(t)
		}
		r.endStall(nil)
		return false
	}
	r.countSize(t)
	r.makeHashes(t)
	switch {
	case slices.ContainsFunc(t.hashes, isTree) && (t.size == unknownSize || t.size > int64(r.chunkSize)):
		r.queue.addTree(t)
		r.endStall(nil)
		return false
	case r.worker == nil:
		r.readSlowFile(t)
		return false
	}
	return true
}

// readChunk adds the next chunk of t to the round.
func (r *runner) readChunk(t *task) {
	w := r.worker
	chunk := r.fill(t, w.buf[w.used:][:r.chunkSize])
	if r.worker == nil {
		r.hashWithoutLanes(t, chunk)
		r.readSlowFile(t)
		return
	}
	t.chunk, w.round, w.used = chunk, append(w.round, t), w.used+len(chunk)
}

// hashRound hashes the chunks of the round, and ends it.
func (r *runner) hashRound() {
	w := r.worker
	r.cores.use(r.ctx, func(*corePermit) { w.batch.hashChunks(w.round) })
	for _, t := range w.round {
		r.release(t)
	}
	clear(w.round)
	w.round, w.used, w.inRound = w.round[:0], 0, false
	r.announceProgress()
}

// release ends r's work on t, all of whose bytes so far have been hashed. If t's input
// has ended, t goes to Run's goroutine. Otherwise it goes back to the queue.
func (r *runner) release(t *task) {
	switch {
	case r.stopping(): // Some bytes may have gone unhashed, so t must never be reported.
	case t.reader == nil:
		t.takeSums()
		r.markReady(t)
		r.endStall(nil)
	case r.worker == nil:
		r.endStall(t)
	default:
		t.chunk = nil
		r.worker.unfinished = append(r.worker.unfinished, t)
	}
}
