package pool

import (
	"runtime"
	"sync"

	"github.com/hashcore/hashcore/internal/digest"
	"github.com/hashcore/hashcore/internal/kernel"
)

// A shard is the part of a Pool that belongs to one of the runtime's processors.
// A writer enters only the queues of the processor that it is running on. So cores do
// not compete for a lock, and one core cannot collect the work of all the others.
type shard struct {
	_ cacheLinePad

	pool      *Pool
	minChunks [kernel.FamilyCount]int // the fewest bytes that a writer of each family may queue

	mu         sync.Mutex // guards the fields below; it is never held while hashing
	queues     [kernel.FamilyCount]queue
	unreported int // the bytes that were written here, and that the pool's meter has yet to count

	_ cacheLinePad
}

// A cacheLinePad keeps other data out of a shard's cache lines. Some CPUs have
// lines of 128 bytes, and others fetch lines of 64 bytes in pairs.
type cacheLinePad [128]byte

// A queue collects the next group of one family.
type queue struct {
	waiting group

	// A yield is of no use when no other writers are ready. After a yield during which too
	// few joined the queue, writers hash backoff bytes alone, of which backoffLeft remain.
	backoff, backoffLeft int
}

// A queue's backoff doubles between these limits, until enough writers join during a yield.
const (
	minBackoff = 16 << 10
	maxBackoff = 8 << 20
)

func newShard(p *Pool) *shard {
	s, processors := &shard{pool: p}, runtime.GOMAXPROCS(0)
	for family := range s.minChunks {
		a := kernel.Family(family).Untruncated()
		s.minChunks[family] = minChunkFor(processors, a.Plan().MinRefillBlocks*a.BlockSize())
	}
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

// enter puts a writer for d and chunk in the queue of d's family, and reports whether it
// is the first there. If the writer fills the last lane, enter moves the group to w.taken,
// for the caller to start. If the caller is to hash chunk itself, enter returns nil.
func (s *shard) enter(d *digest.Digest, chunk []byte) (w *writer, isFirst bool) {
	a := digest.AlgorithmOf(d)
	// The runtime may have preempted the goroutine that holds the lock. Every writer on
	// this processor would then wait for it, perhaps for many time slices.
	if len(chunk) < s.minChunks[a.Family()] || !s.mu.TryLock() {
		return nil, false
	}
	defer s.mu.Unlock()

	if s.unreported += len(chunk); s.unreported >= bytesPerReport && s.pool.meter.report(s.unreported) {
		s.unreported = 0
	}
	q := &s.queues[a.Family()]
	if q.waiting.count == 0 && (!s.pool.meter.sharing.Load() || q.backingOff(len(chunk))) {
		return nil, false
	}
	if w = s.pool.borrowWriter(d, chunk); w == nil {
		return nil, false
	}
	q.waiting.add(w)
	if q.waiting.count >= a.Lanes() {
		q.take(&w.taken)
	} else if isFirst = q.waiting.count == 1; isFirst {
		w.firstInQueue.Store(true)
	}
	return w, isFirst
}

// takeIfQueued makes w take the group in which it is first, unless another writer has
// taken it. The runtime may have moved w to another processor during its yield, so w
// takes the lock only if it may still be needed.
func (s *shard) takeIfQueued(w *writer) {
	if !w.firstInQueue.Load() {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if w.firstInQueue.Load() { // The group may have filled while w waited for the lock.
		s.queues[digest.AlgorithmOf(&w.digest).Family()].take(&w.taken)
	}
}

// backingOff reports whether a chunk of the given size must be hashed alone because
// too few writers joined during the latest yield. If so, it deducts size from backoffLeft.
func (q *queue) backingOff(size int) bool {
	if q.backoffLeft <= 0 {
		return false
	}
	q.backoffLeft -= size
	return true
}

// take moves the waiting writers to g, and sets the backoff by their number. The caller
// holds the shard's lock.
func (q *queue) take(g *group) {
	*g, q.waiting = q.waiting, group{}
	g.writers[0].firstInQueue.Store(false)
	if g.gainsFromLanes() {
		q.backoff = 0
	} else {
		q.backoff = min(max(minBackoff, 2*q.backoff), maxBackoff)
	}
	q.backoffLeft = q.backoff
}
