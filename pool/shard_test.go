package pool

import (
	"hash"
	"regexp"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"weak"

	"github.com/hashcore/hashcore/hmac"
	"github.com/hashcore/hashcore/internal/digest"
	"github.com/hashcore/hashcore/internal/kernel"
	"github.com/hashcore/hashcore/internal/testing/hashtest"
)

func TestSmallWritesDoNotTouchThePool(t *testing.T) {
	_, newHash := laneAlgorithm(t)
	p := new(Pool)
	p.shards.New = func() any {
		t.Error("a small write asked for its shard")
		return newShard(p)
	}
	h := p.Wrap(newHash())
	for _, size := range []int{0, 1, 127, minChunk - 1} {
		h.Write(testData[:size])
	}
}

// queued reports whether a lone writer of d entered a queue of s, and takes it out again.
func queued(s *shard, d *digest.Digest, chunk []byte) bool {
	w, _ := s.enter(d, chunk)
	if w != nil {
		s.takeIfQueued(w)
		w.startGroup()
		s.pool.finishWriter(w, d)
	}
	return w != nil
}

func TestLoneStreamYieldsEverMoreRarely(t *testing.T) {
	a, _ := laneAlgorithm(t)
	_, s := poolWithOneShard()
	for range 2 * maxBackoff / maxChunk {
		queued(s, digest.New(a), testData[:maxChunk])
	}
	yields := 0
	for range 10 * (maxBackoff/maxChunk + 1) {
		if queued(s, digest.New(a), testData[:maxChunk]) {
			yields++
		}
	}
	if yields != 10 {
		t.Errorf("a lone stream yields %d times in ten of the longest backoffs", yields)
	}
}

func TestNobodyQueuesInABaselinePhase(t *testing.T) {
	a, _ := laneAlgorithm(t)
	p, s := poolWithOneShard()
	p.meter.sharing.Store(false)
	if queued(s, digest.New(a), testData[:maxChunk]) {
		t.Error("a writer entered a queue")
	}
}

// Otherwise cores would compete for one lock, and one core would collect all the work.
func TestProcessorsHaveTheirOwnShards(t *testing.T) {
	if runtime.GOARCH == "wasm" || hashtest.RaceDetector {
		t.Skip("wasm has one thread, and the race detector makes a sync.Pool drop values")
	}
	setProcessors(t, 2)
	p := new(Pool)
	var done atomic.Bool
	var other atomic.Pointer[shard]
	defer done.Store(true)
	go func() {
		for !done.Load() {
			other.Store(p.currentShard())
		}
	}()
	waitUntil(t, "two goroutines find different shards, and keep them", func() bool {
		mine, theirs := p.currentShard(), other.Load()
		return theirs != nil && mine != theirs && mine == p.currentShard()
	})
}

func TestWriterDoesNotWaitForALockedShard(t *testing.T) {
	_, newHash := laneAlgorithm(t)
	p, s := poolWithOneShard()
	s.mu.Lock()
	defer s.mu.Unlock()
	h := p.Wrap(newHash())
	var done atomic.Bool
	go func() {
		h.Write(testData[:maxChunk])
		done.Store(true)
	}()
	waitUntil(t, "Write returns", done.Load)
	checkSum(t, "the writer", h, sumOf(newHash, testData[:maxChunk]))
}

func TestWritersFillTheLanesOfTheirOwnFamily(t *testing.T) {
	laneAlgorithm(t)
	_, s := poolWithOneShard()
	chunk := testData[:minChunk]
	// The queue of each family stays one short of full while the next is filled.
	var algorithms []kernel.Algorithm
	for family := range kernel.FamilyCount {
		if a := family.Untruncated(); a.Lanes() > 1 {
			algorithms = append(algorithms, a)
			for i := range a.Lanes() - 1 {
				if w, isFirst := s.enter(digest.New(a), chunk); w == nil || isFirst != (i == 0) || w.taken.count != 0 {
					t.Fatalf("%v: writer %d does not wait in its place", a.Hash(), i)
				}
			}
		}
	}
	for _, a := range algorithms {
		last, isFirst := s.enter(digest.New(a), chunk)
		if isFirst || last.taken.count != a.Lanes() {
			t.Fatalf("%v: the last writer took a group of %d", a.Hash(), last.taken.count)
		}
		for _, w := range last.taken.members() {
			if got := digest.AlgorithmOf(&w.digest); got != a {
				t.Errorf("%v is in a group with %v", got.Hash(), a.Hash())
			}
		}
		// The first writer returns from its yield to find a new group, which is not its own.
		first := last.taken.writers[0]
		s.enter(digest.New(a), chunk)
		if s.takeIfQueued(first); first.taken.count != 0 {
			t.Error("a writer whose group had been taken took another group")
		}
	}
}

// The first writer sees that its group is still queued, and waits for the lock. Before it
// gets the lock, its group is taken and another begins.
func TestGroupIsTakenWhileItsFirstWriterWaitsForTheLock(t *testing.T) {
	a, _ := laneAlgorithm(t)
	p, s := poolWithOneShard()
	chunk, q := testData[:minChunk], &s.queues[a.Family()]
	first, _ := s.enter(digest.New(a), chunk)

	s.mu.Lock()
	var resumed sync.WaitGroup
	resumed.Go(func() { s.takeIfQueued(first) })
	waitUntil(t, "the first writer waits for the lock", func() bool {
		return slices.ContainsFunc(hashtest.Stacks(), waitsInTakeIfQueued.MatchString)
	})
	q.take(new(group))
	q.waiting.add(p.borrowWriter(digest.New(a), chunk))
	s.mu.Unlock()

	if resumed.Wait(); first.taken.count != 0 || q.waiting.count != 1 {
		t.Error("a writer whose group had been taken took another group")
	}
}

// waitsInTakeIfQueued finds such a goroutine by its stack trace.
var waitsInTakeIfQueued = regexp.MustCompile(`\[sync.Mutex.Lock.*\n(.+\n)*.*takeIfQueued`)

func TestMinChunkGrowsWithMoreProcessorsAndWithLessGain(t *testing.T) {
	for _, c := range []struct{ processors, refillBytes, want int }{
		{1, 128, 4 << 10},
		{24, 128, 6 << 10},
		{128, 128, 32 << 10},
		{1024, 128, 32 << 10},
		{2, 1 << 10, 20 << 10},
	} {
		if got := minChunkFor(c.processors, c.refillBytes); got != c.want {
			t.Errorf("minChunkFor(%d, %d) = %d, want %d", c.processors, c.refillBytes, got, c.want)
		}
	}
}

// writeTogether writes chunk to each hash, on a goroutine for each, until some of the
// bytes have been hashed in a group on s. Load on the machine can only delay that.
// It returns how many times it wrote to each hash.
func writeTogether(t *testing.T, s *shard, hashes []hash.Hash, chunk []byte) (rounds int) {
	waitForBatch(t, s, digest.AlgorithmOf(digest.Of(hashes[0])), func() {
		rounds++
		writeAtOnce(hashes, chunk)
	})
	return rounds
}

// writeAtOnce writes chunk to each hash, on a goroutine for each.
func writeAtOnce(hashes []hash.Hash, chunk []byte) {
	var running sync.WaitGroup
	for _, h := range hashes {
		running.Go(func() { h.Write(chunk) })
	}
	running.Wait()
}

// waitForBatch calls round until the last group of a on s was large enough for lanes.
func waitForBatch(t *testing.T, s *shard, a kernel.Algorithm, round func()) {
	q := &s.queues[a.Family()]
	waitUntil(t, "writers share a batch", func() bool {
		q.backoff, q.backoffLeft = minBackoff, 0 // Only such a group sets backoff to zero.
		round()
		return q.backoff == 0
	})
}

// A server may have many thousands of goroutines that have written and now wait.
func TestBatchesLeaveTheWritersStacksSmall(t *testing.T) {
	hashtest.NeedNoAllocations(t)
	a, newHash := laneAlgorithm(t)
	setProcessors(t, 1)
	defer debug.SetGCPercent(debug.SetGCPercent(-1)) // A collection would shrink the stacks.
	p, s := poolWithOneShard()
	const writers = 256
	// stackAfter returns the stack that each of the writers has after its writes.
	stackAfter := func(wrap func(hash.Hash) hash.Hash) int64 {
		var before, after runtime.MemStats
		var writing sync.WaitGroup
		runtime.ReadMemStats(&before)
		writing.Add(writers)
		for range writers {
			go func() {
				h := wrap(newHash())
				for range 8 {
					h.Write(testData[:minChunk])
				}
				writing.Done()
				<-t.Context().Done()
			}()
		}
		writing.Wait()
		runtime.ReadMemStats(&after)
		return (int64(after.StackInuse) - int64(before.StackInuse)) / writers
	}
	unwrapped := stackAfter(func(h hash.Hash) hash.Hash { return h })
	waitForBatch(t, s, a, func() {
		if got := stackAfter(p.Wrap); got > max(unwrapped, 4<<10)+1<<10 {
			t.Fatalf("an idle writer has %d bytes of stack, and an unwrapped one %d", got, unwrapped)
		}
	})
}

func TestPoolKeepsNothingOfAFinishedWrite(t *testing.T) {
	_, newHash := laneAlgorithm(t)
	setProcessors(t, 1)
	p, s := poolWithOneShard()
	hashes := make([]hash.Hash, kernel.MaxLanes)
	var states []weak.Pointer[digest.Digest]
	for i := range hashes {
		hashes[i] = p.Wrap(hmac.New(newHash, testKey))
		states = append(states, weak.Make(digest.Of(hashes[i])))
	}
	chunk := make([]byte, 2*minChunk)
	buffer := weak.Make(&chunk[0])
	writeTogether(t, s, hashes, chunk)

	runtime.GC()
	if buffer.Value() != nil {
		t.Error("the caller's buffer is still referred to after Write has returned")
	}
	clear(hashes)
	runtime.GC()
	for i, state := range states {
		if state.Value() != nil {
			t.Errorf("hash %d is still referred to after it was dropped", i)
		}
	}
	runtime.KeepAlive(p)
	runtime.KeepAlive(hashes)
}

// The runtime refills some caches of its own after a collection, so none runs here.
func TestWriteDoesNotAllocate(t *testing.T) {
	hashtest.NeedNoAllocations(t)
	a, newHash := laneAlgorithm(t)
	setProcessors(t, 1)
	defer debug.SetGCPercent(debug.SetGCPercent(-1))

	p, s := poolWithOneShard()
	const writers = 2 * kernel.MaxLanes
	start, done := make(chan struct{}, writers), make(chan struct{}, writers)
	defer close(start)
	for i := range writers {
		h := p.Wrap(newHash())
		if i%2 == 1 {
			h = p.Wrap(hmac.New(newHash, testKey))
		}
		go func() {
			for range start {
				for _, size := range []int{100, minChunk, 3*minChunk + i} {
					h.Write(testData[:size])
				}
				done <- struct{}{}
			}
		}()
	}
	round := func() {
		for range writers {
			start <- struct{}{}
		}
		for range writers {
			<-done
		}
	}
	waitForBatch(t, s, a, round)
	if got := testing.AllocsPerRun(20, round); got != 0 {
		t.Errorf("a round of %d writes allocates %v times", 3*writers, got)
	}
}
