package pool

import (
	"runtime"
	"time"

	"github.com/hashcore/hashcore/internal/kernel"
)

// A shard is the part of a Pool that belongs to one of the runtime's processors.
// A writer enters only the queues of the processor that it is running on. So cores do
// not compete for a lock, and one core cannot collect the work of all the others.
type shard struct {
	_ cacheLinePad

	pool      *Pool
	minChunks [kernel.FamilyCount]int // the fewest bytes that a writer of each family may queue

	mu     mutex // guards the fields below; it is never held while hashing
	queues [kernel.FamilyCount]queue
	stalls stallDetector

	_ cacheLinePad
}

// A cacheLinePad keeps other data out of a shard's cache lines. Some CPUs have
// lines of 128 bytes, and others fetch lines of 64 bytes in pairs.
type cacheLinePad [128]byte

// A queue collects the next group of one family.
type queue struct {
	waiting group
	history yieldHistory
}

func newShard(p *Pool) *shard {
	s, processors := &shard{pool: p}, runtime.GOMAXPROCS(0)
	for family := range s.minChunks {
		a := kernel.Family(family).Untruncated()
		s.minChunks[family] = minChunkFor(processors, a.Plan().MinRefillBlocks*a.BlockSize())
	}
	// This shard may replace one that the garbage collector discarded during a pause.
	s.stalls = newStallDetector(time.Duration(p.latestPauseEnd.Load()))
	return s
}

// minChunkFor returns the fewest bytes that a writer may queue. processors is GOMAXPROCS,
// and refillBytes is the message length at which a lane saves as much time as it takes
// to start a message in that lane.
func minChunkFor(processors, refillBytes int) int {
	// Suspending and waking a writer takes about ten times as long as starting a message
	// in a lane. The limit is twice that break-even, because lanes save less when a
	// core's other hardware thread is hashing too.
	forGain := 20 * refillBytes
	// Yields and wake-ups go through the runtime's scheduler, which all processors share,
	// so with more processors each must use it less often. This limit stops growing at
	// 32 KiB, the size of io.Copy's writes.
	forScheduler := min(256*processors, 32<<10)
	return max(minChunk, forGain, forScheduler)
}

// An action is what a writer must do after it has called [shard.enter].
type action int

const (
	hashAlone     action = iota // The writer is not in the queue.
	yieldOnly                   // The writer is the first in the queue.
	yieldAndTime                // The writer is the first, and must time its yield for the stall detector.
	waitForLeader               // The writer is in the queue, behind the first.
	leadFullGroup               // The writer filled the last lane, and has taken the group.
)

// enter puts w and its chunk in the queue of w's family, if that is likely to gain,
// and returns what w must do next. If w fills the group, enter moves that group to full.
func (s *shard) enter(w *writer, chunk []byte, full *group) action {
	family := w.algorithm.Family()
	if len(chunk) < s.minChunks[family] {
		return hashAlone
	}
	// The runtime may have preempted the goroutine that holds the lock. Every writer on
	// this processor would then wait for it, perhaps for many time slices.
	if !s.mu.TryLock() {
		return hashAlone
	}
	defer s.mu.Unlock()

	q := &s.queues[family]
	q.history.noteWriter(w.id)
	s.stalls.noteBytes(len(chunk))
	next := waitForLeader
	if q.waiting.count == 0 {
		if next = s.firstAction(q, len(chunk)); next == hashAlone {
			return hashAlone
		}
	} else {
		s.stalls.noteSharedBytes(len(chunk))
	}
	if w.queued.Swap(true) {
		// A writer that was queued twice would block or crash its leader, and with it the
		// writers of other hashes.
		panic("hashcore/pool: two goroutines are writing to one hash")
	}
	w.unhashed = chunk
	q.waiting.add(w)
	if q.waiting.count >= w.algorithm.Lanes() {
		q.take(full)
		return leadFullGroup
	}
	if next != waitForLeader {
		w.firstInQueue.Store(true)
	}
	return next
}

// firstAction returns the action for a writer that has a chunk of the given size and
// has found q empty. It decides whether to yield, so that other writers can join q.
func (s *shard) firstAction(q *queue, size int) action {
	if !q.history.suggestsOtherWriters() {
		return hashAlone
	}
	readClock := s.stalls.needsClock()
	if readClock {
		s.stalls.noteTime(now())
	}
	switch {
	case s.stalls.paused() || q.history.backingOff(size):
		return hashAlone
	case readClock:
		return yieldAndTime
	case !q.history.lastYieldGained:
		// A yield that follows a failed one is the most likely to stall, so it is timed.
		s.stalls.noteTime(now())
		return yieldAndTime
	}
	return yieldOnly
}

// timeYield yields. If the yield is slow, it tells the stall detector.
func (s *shard) timeYield() {
	start := now()
	yield()
	end := now()
	if end-start < minStall {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.stalls.noteSlowYield(start, end) {
		s.pool.latestPauseEnd.Store(int64(s.stalls.pauseEnd))
		for i := range s.queues {
			s.queues[i].history.forgetWriters()
		}
	}
}

// takeIfQueued moves the group in which w is first to g, unless a leader has taken it.
// The runtime may have moved w to another processor during its yield, so w takes
// the lock only if it may still be needed.
func (s *shard) takeIfQueued(w *writer, g *group) {
	if !w.firstInQueue.Load() {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if w.firstInQueue.Load() {
		s.queues[w.algorithm.Family()].take(g)
	}
}

// take moves the waiting writers to g, and records whether they are enough to gain
// from lanes. The caller holds the shard's lock.
func (q *queue) take(g *group) {
	*g, q.waiting = q.waiting, group{}
	first := g.writers[0]
	first.firstInQueue.Store(false)
	q.history.noteYield(g.count >= first.algorithm.MinBatch())
}
