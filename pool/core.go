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

	pool     *Pool
	minChunk int // the fewest bytes that a writer may queue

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
	c := &core{pool: p, minChunk: minChunkFor(runtime.GOMAXPROCS(0))}
	// This core may replace one that the collector discarded during a pause.
	c.stalls = newStallGuard(time.Duration(p.latestPauseEnd.Load()))
	return c
}

// minChunkFor returns the fewest bytes that a writer may queue in a program that
// runs on the given number of cores. Yielding and waking go through the runtime's
// scheduler, which all cores share, so with more cores each must use it less often.
// The limit never passes the size of io.Copy's writes.
func minChunkFor(cores int) int {
	return min(max(minChunk, 256*cores), 32<<10)
}

// breakEvenChunk returns the size of chunk on which a's lanes save about as much time
// as it takes to suspend and wake a writer, which is ten times what it takes to refill
// a lane. It is above minChunk only on CPUs where lanes gain little.
func breakEvenChunk(a kernel.Algorithm) int { return 10 * a.Plan().MinRefillBlocks * a.BlockSize() }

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
	if len(chunk) < max(c.minChunk, breakEvenChunk(w.algorithm)) {
		return hashAlone
	}
	c.mu.Lock()
	defer c.mu.Unlock()

	q := &c.queues[w.algorithm.Family()]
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
