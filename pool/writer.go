package pool

import (
	"math/rand/v2"
	"time"

	"github.com/hashcore/hashcore/internal/cpu"
	"github.com/hashcore/hashcore/internal/digest"
	"github.com/hashcore/hashcore/internal/kernel"
)

const (
	// minChunk is the fewest bytes that a writer offers to a group. On fewer, lanes
	// save less time than it takes to suspend and wake the goroutine.
	minChunk = 4 << 10

	// maxChunk is the most bytes that a writer offers at a time. It bounds how long
	// one batch takes, and lets the runtime move a long write to an idle shard.
	maxChunk = 64 << 10
)

// A writer is the part of a wrapped hash that puts its long writes in the queues.
//
// From the moment a writer enters a queue until it is released, its fields digest,
// unhashed and backup belong to the leader of its group.
type writer struct {
	pool      *Pool
	algorithm kernel.Algorithm

	// id is a random number, never zero, that tells writers apart. A pointer would keep
	// a dropped hash alive, and a counter would be shared by all cores.
	id uint64

	queued       atomicBool // true from entering a queue until offer returns
	firstInQueue atomicBool // whether the writer began a group that has no leader yet

	// released receives once each time a leader has finished with the writer. It is
	// nil in a writer that must never queue.
	released signal

	digest   *digest.Digest // the wrapped digest, or the inner hash of the wrapped HMAC
	unhashed []byte         // what is left of the chunk that the writer offered
	backup   digest.Digest  // the digest before the batch that is running; otherwise zero
}

// start makes w the writer of d, in p.
func (w *writer) start(p *Pool, d *digest.Digest) {
	w.pool, w.digest, w.algorithm = p, d, digest.AlgorithmOf(d)
	w.id = rand.Uint64() | 1
	if !inSynctestBubble() {
		w.released = newSignal()
	}
}

// inSynctestBubble reports whether the calling goroutine runs under testing/synctest.
// A channel that is made there ends the process if a goroutine outside that bubble
// uses it, as the leader of a group might. Only the clock tells the two apart: in a
// bubble, a time has no monotonic reading for Round to remove.
//
// An enclave's clock is too slow to read for every hash.
func inSynctestBubble() bool {
	if cpu.Enclave {
		return false
	}
	t := time.Now()
	return t == t.Round(0)
}

// writeInChunks offers p to groups, one chunk at a time. If a group hashes no part
// of a chunk, the calling goroutine hashes that chunk itself.
func (w *writer) writeInChunks(p []byte) (int, error) {
	n := len(p)
	for len(p) >= minChunk {
		chunk := p[:min(len(p), maxChunk)]
		hashed := w.offer(chunk)
		if hashed == 0 {
			hashed, _ = w.digest.Write(chunk)
		}
		p = p[hashed:]
	}
	w.digest.Write(p)
	return n, nil
}

// offer tries to have chunk hashed in a group, and returns how many bytes at the
// front of chunk were hashed.
//
// No writer can be left waiting. The first writer in a queue only yields, so it
// always runs again, and then leads the queue's group unless another writer has.
// A leader releases every member, and never waits for anything.
func (w *writer) offer(chunk []byte) (hashed int) {
	if w.released == nil {
		return 0
	}
	s := w.pool.currentShard()
	var g group
	switch s.enter(w, chunk, &g) {
	case hashAlone:
		return 0
	case yieldAndTime:
		s.timeYield()
		s.takeIfQueued(w, &g)
	case yieldOnly:
		yield()
		s.takeIfQueued(w, &g)
	case waitForLeader, leadFullGroup:
	}
	if g.count > 0 {
		g.lead(w)
	} else {
		w.released.receive()
	}
	hashed = len(chunk) - len(w.unhashed)
	w.unhashed = nil
	w.queued.Store(false)
	return hashed
}
