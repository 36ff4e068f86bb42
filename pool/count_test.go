//go:build poolcount

package pool

// This file replaces runtime.go, and counts the pool's writes to memory that
// goroutines share, and the processors that make them:
//
//	go test -tags poolcount -run TestCount -v ./pool

import (
	"fmt"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
	"unsafe"
)

// A tally counts the operations of one run.
type tally struct {
	locks      atomic.Int64 // of any shard's lock
	lockMoves  atomic.Int64 // locks from another processor than the one that last had that lock
	flagStores atomic.Int64
	wakeUps    atomic.Int64
	yields     atomic.Int64
	clockReads atomic.Int64

	groups          histogram // by the number of processors that locked the queue while the group waited
	writes          histogram // by the number of processors that touched the writer during the Write
	writerOfChannel sync.Map
}

var counts = new(tally)

// A histogram counts events by a number of processors.
type histogram [129]atomic.Int64

func (h *histogram) largest() (processors int) {
	for n := range h {
		if h[n].Load() > 0 {
			processors = n
		}
	}
	return processors
}

// shareAbove returns the fraction of the events that had more than the given processors.
func (h *histogram) shareAbove(processors int) float64 {
	var above, all int64
	for n := range h {
		all += h[n].Load()
		if n > processors {
			above += h[n].Load()
		}
	}
	return float64(above) / float64(max(1, all))
}

//go:linkname procPin runtime.procPin
func procPin() int

//go:linkname procUnpin runtime.procUnpin
func procUnpin()

// processor returns the number of the processor that runs the caller. Go has no
// public way to ask for it.
func processor() int {
	defer procUnpin()
	return procPin()
}

// A processorSet records which processors have touched something.
type processorSet struct {
	mu      sync.Mutex
	members map[int]bool
}

func (s *processorSet) addCurrent() {
	p := processor()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.members == nil {
		s.members = map[int]bool{}
	}
	s.members[p] = true
}

// reset empties the set, and returns the size that it had.
func (s *processorSet) reset() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer clear(s.members)
	return len(s.members)
}

type mutex struct {
	mu            sync.Mutex
	lastProcessor int
	groupWaits    bool
	processors    processorSet // since the queues were last empty
}

func (m *mutex) Lock() {
	m.mu.Lock()
	m.noteLock()
}

// A TryLock that fails only reads the lock, so it is not counted.
func (m *mutex) TryLock() bool {
	locked := m.mu.TryLock()
	if locked {
		m.noteLock()
	}
	return locked
}

func (m *mutex) noteLock() {
	counts.locks.Add(1)
	if p := processor(); p != m.lastProcessor {
		counts.lockMoves.Add(1)
		m.lastProcessor = p
	}
	m.processors.addCurrent()
}

func (m *mutex) Unlock() {
	// The only mutex in the package is that of a shard.
	s := (*shard)(unsafe.Add(unsafe.Pointer(m), -int(unsafe.Offsetof(shard{}.mu))))
	waited := m.groupWaits
	m.groupWaits = false
	for i := range s.queues {
		m.groupWaits = m.groupWaits || s.queues[i].waiting.count > 0
	}
	if !m.groupWaits {
		if processors := m.processors.reset(); waited {
			counts.groups[processors].Add(1)
		}
	}
	m.mu.Unlock()
}

// An atomicBool also holds the set of processors for the writer that it is part of.
type atomicBool struct {
	value      atomic.Bool
	processors processorSet
}

func (b *atomicBool) Load() bool {
	b.processors.addCurrent()
	return b.value.Load()
}

func (b *atomicBool) Store(value bool) { b.Swap(value) }

func (b *atomicBool) Swap(value bool) (old bool) {
	counts.flagStores.Add(1)
	b.processors.addCurrent()
	return b.value.Swap(value)
}

type signal chan struct{}

func newSignal() signal { return make(signal, 1) }

func (s signal) noteProcessor() {
	if w, ok := counts.writerOfChannel.Load(s); ok {
		w.(*writer).firstInQueue.processors.addCurrent()
	}
}

func (s signal) send() {
	counts.wakeUps.Add(1)
	s.noteProcessor()
	s <- struct{}{}
}

func (s signal) receive() {
	s.noteProcessor()
	<-s
}

func yield() {
	counts.yields.Add(1)
	runtime.Gosched()
}

// now stands still. With more processors than CPUs the operating system stalls them
// all the time, and the pauses that followed would hide what is to be counted.
func now() time.Duration {
	counts.clockReads.Add(1)
	return 0
}

// count lets some goroutines write about total bytes to a new Pool, and returns the
// tally and the number of mebibytes.
func count(t *testing.T, goroutines, writeSize, total int) (*tally, float64) {
	_, newHash := laneAlgorithm(t)
	counts = new(tally)
	p, writes := new(Pool), total/goroutines/writeSize
	var running sync.WaitGroup
	for range goroutines {
		h := p.Wrap(newHash())
		w := writerOf(h)
		counts.writerOfChannel.Store(w.released, w)
		running.Go(func() {
			touched := &w.firstInQueue.processors
			for range writes {
				touched.addCurrent()
				h.Write(testData[:writeSize])
				touched.addCurrent()
				counts.writes[touched.reset()].Add(1)
			}
		})
	}
	running.Wait()
	return counts, float64(goroutines*writes*writeSize) / (1 << 20)
}

func TestCountBusyWriters(t *testing.T) {
	const writeSize, writesPerMiB = 32 << 10, 32
	a, _ := laneAlgorithm(t)
	var table strings.Builder
	fmt.Fprintf(&table, "%v in %d lanes, writes of 32 KiB. Operations are per MiB.\n", a.Hash(), a.Lanes())
	table.WriteString("| GOMAXPROCS | locks | locks from a new processor | flag stores | wake-ups | yields | clock readings " +
		"| most processors on a queue, per group | groups with over 2 | most processors on a writer, per Write |\n")
	for _, processors := range []int{2, 24, 128} {
		setProcessors(t, processors)
		c, mebibytes := count(t, 4*a.Lanes()*processors, writeSize, 1<<30)
		perMiB := func(n *atomic.Int64) float64 { return float64(n.Load()) / mebibytes }
		fmt.Fprintf(&table, "| %d | %.1f | %.1f | %.1f | %.1f | %.1f | %.1f | %d | %.2f%% | %d |\n", processors,
			perMiB(&c.locks), perMiB(&c.lockMoves), perMiB(&c.flagStores), perMiB(&c.wakeUps), perMiB(&c.yields),
			perMiB(&c.clockReads), c.groups.largest(), 100*c.groups.shareAbove(2), c.writes.largest())

		if c.wakeUps.Load() == 0 {
			t.Errorf("GOMAXPROCS %d: no writers shared a batch", processors)
		}
		// Each write locks once, and is woken at most once. Each yield adds at most one more lock.
		if perMiB(&c.wakeUps) > writesPerMiB || perMiB(&c.locks) > writesPerMiB+perMiB(&c.yields)+0.01 {
			t.Errorf("GOMAXPROCS %d: there are too many shared writes", processors)
		}
		// A third processor needs a goroutine to be moved between finding its shard and locking it.
		if c.groups.shareAbove(2) > 0.01 || c.writes.shareAbove(4) > 0.01 {
			t.Errorf("GOMAXPROCS %d: too many processors touch one queue or one writer", processors)
		}
	}
	t.Log(table.String())
}

func TestCountSmallWrites(t *testing.T) {
	for _, processors := range []int{2, 24, 128} {
		setProcessors(t, processors)
		c, _ := count(t, 4*processors, minChunk-1, 32<<20)
		if n := c.locks.Load() + c.flagStores.Load() + c.wakeUps.Load() + c.yields.Load() + c.clockReads.Load(); n != 0 {
			t.Errorf("GOMAXPROCS %d: small writes made %d shared operations", processors, n)
		}
	}
}

// A lone stream locks the shard of the processor that it runs on, and nothing else. So
// only the first lock of each shard can count as coming from a new processor.
func TestCountLoneStream(t *testing.T) {
	for _, processors := range []int{2, 24, 128} {
		setProcessors(t, processors)
		c, _ := count(t, 1, 32<<10, 64<<20)
		if n := c.flagStores.Load() + c.wakeUps.Load() + c.yields.Load() + c.clockReads.Load(); n != 0 {
			t.Errorf("GOMAXPROCS %d: a lone stream made %d shared operations", processors, n)
		}
		if moves := c.lockMoves.Load(); moves > int64(processors) {
			t.Errorf("GOMAXPROCS %d: a lone stream moved a lock between processors %d times", processors, moves)
		}
	}
}
