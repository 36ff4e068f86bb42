package pool

import (
	"hash"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"testing"
	"time"
	"weak"

	"github.com/hashcore/hashcore/hmac"
	"github.com/hashcore/hashcore/internal/digest"
	"github.com/hashcore/hashcore/internal/kernel"
	"github.com/hashcore/hashcore/internal/testing/hashtest"
	"github.com/hashcore/hashcore/sha1"
	"github.com/hashcore/hashcore/sha256"
	"github.com/hashcore/hashcore/sha512"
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

func TestLoneStreamNeverQueues(t *testing.T) {
	_, newHash := laneAlgorithm(t)
	p, s := poolWithOneShard()
	w := writerOf(p.Wrap(newHash()))
	for range 1000 {
		if got := s.enter(w, testData[:maxChunk], new(group)); got != hashAlone {
			t.Fatalf("a lone stream was given action %d", got)
		}
	}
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
	p, s := poolWithOneShard()
	chunk := testData[:minChunk]
	// The queue of each family stays one short of full while the next is filled.
	var lastWriters []*writer
	for _, newHash := range []func() hash.Hash{sha1.New, sha256.New, sha512.New} {
		newWriter := func() *writer { return writerOf(p.Wrap(newHash())) }
		if newWriter() == nil {
			continue
		}
		want := []action{hashAlone, yieldAndTime}
		for len(want) < newWriter().algorithm.Lanes() {
			want = append(want, waitForLeader)
		}
		for i := range want {
			if got := s.enter(newWriter(), chunk, new(group)); got != want[i] {
				t.Fatalf("writer %d was given action %d, want %d", i, got, want[i])
			}
		}
		lastWriters = append(lastWriters, newWriter())
	}
	for _, last := range lastWriters {
		var full, again group
		if got := s.enter(last, chunk, &full); got != leadFullGroup || full.count != last.algorithm.Lanes() {
			t.Fatalf("the last writer was given action %d and a group of %d", got, full.count)
		}
		for _, w := range full.members() {
			if w.algorithm != last.algorithm {
				t.Errorf("%v is in a group with %v", w.algorithm.Hash(), last.algorithm.Hash())
			}
		}
		// The first writer returns from its yield to find a new group, which is not its own.
		last.queued.Store(false)
		s.enter(last, chunk, new(group))
		if s.takeIfQueued(full.writers[0], &again); again.count != 0 {
			t.Error("a writer whose group has a leader took another group")
		}
	}
}

// Load on the machine can only make the stall longer, so this does not depend on speed.
func TestYieldingToABusyGoroutineBeginsAPause(t *testing.T) {
	if testing.Short() {
		t.Skip("this test keeps a core busy for whole time slices")
	}
	_, newHash := laneAlgorithm(t)
	setProcessors(t, 1)
	p, s := poolWithOneShard()
	waitUntil(t, "a stall begins a pause", func() bool {
		var busy sync.WaitGroup
		busy.Go(func() {
			for start := time.Now(); time.Since(start) < 2*minStall; {
			}
		})
		for range 2 {
			p.Wrap(newHash()).Write(testData[:maxChunk])
		}
		busy.Wait()
		return p.latestPauseEnd.Load() > 0
	})
	if !s.stalls.paused() {
		t.Error("the shard that met the stall has not paused")
	}
}

func TestPauseOutlivesADiscardedShard(t *testing.T) {
	_, newHash := laneAlgorithm(t)
	p := new(Pool)
	p.latestPauseEnd.Store(int64(now() + time.Hour))
	s := newShard(p)
	for range 10 {
		if got := s.enter(writerOf(p.Wrap(newHash())), testData[:maxChunk], new(group)); got != hashAlone {
			t.Fatalf("during a pause a writer was given action %d", got)
		}
	}
}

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
	waitUntil(t, "writers share a batch", func() bool {
		rounds++
		var running sync.WaitGroup
		for _, h := range hashes {
			running.Go(func() { h.Write(chunk) })
		}
		running.Wait()
		return s.queues[writerOf(hashes[0]).algorithm.Family()].history.lastYieldGained
	})
	return rounds
}

func TestPoolKeepsNothingOfAFinishedWrite(t *testing.T) {
	_, newHash := laneAlgorithm(t)
	setProcessors(t, 1)
	p, s := poolWithOneShard()
	hashes := make([]hash.Hash, kernel.MaxLanes)
	var states []weak.Pointer[digest.Digest]
	for i := range hashes {
		hashes[i] = p.Wrap(hmac.New(newHash, testKey))
		states = append(states, weak.Make(writerOf(hashes[i]).digest))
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
	waitUntil(t, "writers share a batch", func() bool {
		round()
		return s.queues[a.Family()].history.lastYieldGained
	})
	if got := testing.AllocsPerRun(20, round); got != 0 {
		t.Errorf("a round of %d writes allocates %v times", 3*writers, got)
	}
}
