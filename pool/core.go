package pool

import (
	"runtime"
	"time"

	"github.com/hashcore/hashcore/internal/kernel"
)

// A core is the part of a Pool that belongs to one of the runtime's processors.
// Writers enter only the queues of the core that they are running on, so cores do
// not compete for a lock, and no leader can collect the work of another core.
type core struct {
	_ cacheLinePad

	pool      *Pool
	minChunks [kernel.FamilyCount]int // the fewest bytes that a writer of each family may queue

	mu     mutex // guards the fields below; it is never held while hashing
	queues [kernel.FamilyCount]queue
	stalls stallGuard

	_ cacheLinePad
}

// A cacheLinePad keeps a core off its neighbours' cache lines. Some CPUs have
// lines of 128 bytes, and others fetch lines of 64 bytes in pairs.
type cacheLinePad [128]byte

// A queue collects the next group of one family.
type queue struct {
	waiting  group
	evidence evidence
}

func newCore(p *Pool) *core {
	c, cores := &core{pool: p}, runtime.GOMAXPROCS(0)
	for family := range c.minChunks {
		a := kernel.Family(family).Untruncated()
		c.minChunks[family] = minChunkFor(cores, a.Plan().MinRefillBlocks*a.BlockSize())
	}
	// This core may replace one that the collector discarded during a pause.
	c.stalls = newStallGuard(time.Duration(p.latestPauseEnd.Load()))
	return c
}

// minChunkFor returns the fewest bytes that a writer may queue. cores is GOMAXPROCS,
// and refillBytes is the length of message on which lanes save what it costs to
// start a message in a lane.
func minChunkFor(cores, refillBytes int) int {
	// Suspending and waking a writer costs about ten times as much as that. The limit
	// is twice the break-even, because lanes save less when a core's other hardware
	// thread is hashing too.
	forGain := 20 * refillBytes
	// Yields and wake-ups go through the runtime's scheduler, which all cores share, so
	// with more cores each must use it less often. This stops at io.Copy's 32 KiB.
	forScheduler := min(256*cores, 32<<10)
	return max(minChunk, forGain, forScheduler)
}

// An action is what a writer must do after it has called [core.enter].
type action int

const (
	hashAlone     action = iota // The writer is not in the queue.
	yieldOnly                   // The writer is the first in the queue.
	yieldAndTime                // The same, and the stall guard needs the duration of the yield.
	waitForLeader               // The writer is behind the first.
	leadFullGroup               // The writer filled the last lane, and has taken the group.
)

// enter puts w and its chunk in the queue of w's family, if that is likely to gain,
// and returns what w must do next. If w fills the group, enter moves it to full.
func (c *core) enter(w *writer, chunk []byte, full *group) action {
	family := w.algorithm.Family()
	if len(chunk) < c.minChunks[family] {
		return hashAlone
	}
	c.mu.Lock()
	defer c.mu.Unlock()

	q := &c.queues[family]
	q.evidence.noteWriter(w.id)
	c.stalls.noteBytes(len(chunk))
	next := waitForLeader
	if q.waiting.count == 0 {
		if next = c.firstAction(q, len(chunk)); next == hashAlone {
			return hashAlone
		}
	} else {
		c.stalls.noteSharedBytes(len(chunk))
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

// firstAction decides whether a writer with a chunk of the given size, which has
// found q empty, should yield so that other writers can join it.
func (c *core) firstAction(q *queue, size int) action {
	if !q.evidence.suggestsOtherWriters() {
		return hashAlone
	}
	readClock := c.stalls.needsClock()
	if readClock {
		c.stalls.noteTime(now())
	}
	switch {
	case c.stalls.paused() || q.evidence.backingOff(size):
		return hashAlone
	case readClock:
		return yieldAndTime
	case !q.evidence.lastYieldGained:
		// A doubtful yield is always timed, since it is the most likely to stall.
		c.stalls.noteTime(now())
		return yieldAndTime
	}
	return yieldOnly
}

// timeYield yields, and tells the stall guard if that took long.
func (c *core) timeYield() {
	start := now()
	yield()
	end := now()
	if end-start < minStall {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.stalls.noteSlowYield(start, end) {
		c.pool.latestPauseEnd.Store(int64(c.stalls.pauseEnd))
		for i := range c.queues {
			c.queues[i].evidence.forget()
		}
	}
}

// takeIfQueued moves the group that w began to g, unless a leader has taken it.
// The runtime may have moved w to another processor during its yield, so w takes
// the lock only if it may still be needed.
func (c *core) takeIfQueued(w *writer, g *group) {
	if !w.firstInQueue.Load() {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if w.firstInQueue.Load() {
		c.queues[w.algorithm.Family()].take(g)
	}
}

// take moves the waiting writers to g, and records whether they are enough to gain
// from lanes. The caller holds the core's lock.
func (q *queue) take(g *group) {
	*g, q.waiting = q.waiting, group{}
	first := g.writers[0]
	first.firstInQueue.Store(false)
	q.evidence.noteYield(g.count >= first.algorithm.MinBatch())
}
