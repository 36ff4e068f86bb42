package queue

import (
	"bytes"
	"crypto"
	"hash"
	"runtime"
	"testing"

	"github.com/hashcore/hashcore/hmac"
	"github.com/hashcore/hashcore/internal/kernel"
	"github.com/hashcore/hashcore/internal/testing/hashtest"
	"github.com/hashcore/hashcore/internal/testing/keysearch"
	"github.com/hashcore/hashcore/internal/testing/shatest"
	"github.com/hashcore/hashcore/sha1"
	"github.com/hashcore/hashcore/sha256"
)

func liveHeap() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestAQueueHoldsAtMost32MiB(t *testing.T) {
	if shatest.IsQuickRun() {
		t.Skip("it hashes 200 MB")
	}
	type largeTag [4000]byte
	data := make([]byte, 40<<20)
	before := liveHeap()
	q := New(sha1.New, func(Result[largeTag]) error { return nil })
	for _, length := range []int{1 << 20, 2 << 20, 7 << 20, 1 << 20, 7 << 20, maxCopied, maxCopied, maxCopied, len(data), maxCopied} {
		q.Add(largeTag{}, data[:1], data[1:length])
		q.AddFrom(largeTag{}, bytes.NewReader(data[:length]))
		for range 100 {
			q.Add(largeTag{})
		}
		if held := liveHeap() - before; held > 32<<20 {
			t.Fatalf("after messages of %d bytes, the queue holds %d bytes", length, held)
		}
	}
	runtime.KeepAlive(q)
	runtime.KeepAlive(data)
}

func TestAQueueStartsSmallAndThenAllocatesOnlyDigests(t *testing.T) {
	hashtest.NeedNoAllocations(t)
	var q *Queue[int]
	if n := hashtest.Allocated(func() {
		q = New(sha256.New, ignore)
		q.Add(0, testData[:2000])
		q.Flush()
	}); n > 16<<10 {
		t.Errorf("a new queue allocates %d bytes for one message", n)
	}
	if q.lanes() == nil {
		t.Skip("without lanes, each message gets a new hash")
	}
	const count = 1024
	run := func() {
		for i := range count {
			q.Add(i, testData[:5], testData[:i*i%5000])
		}
	}
	run()
	run()
	if n := hashtest.Allocated(run); n > count*sha256.Size+1024 {
		t.Errorf("%d further messages allocate %d bytes", count, n)
	}
}

func TestAQueueLeavesNoKey(t *testing.T) {
	keysearch.CheckEveryKernel(t, func(h crypto.Hash, _ func() hash.Hash) (calls []keysearch.Call) {
		long := testData[:2100]
		add := func(name string, done func(Result[int]) error, use func(*Queue[int])) {
			calls = append(calls, keysearch.Call{Name: name, Run: func(s *keysearch.Secrets) {
				key, _ := hmac.NewKey(h, s.Key(0, 32))
				s.Cleanup(key.Wipe)
				use(New(key.New, done))
			}, Values: func(s *keysearch.Secrets) []keysearch.Value {
				return keysearch.KeyValues(h, "key", s.Key(0, 32), long)
			}})
		}
		// fill adds enough messages of different lengths that lanes change hands.
		fill := func(length int) func(*Queue[int]) {
			return func(q *Queue[int]) {
				for i := range kernel.MaxLanes + 3 {
					q.Add(i, long[:length-i*7%3*70])
				}
				q.Flush()
			}
		}
		add("New", ignore, func(*Queue[int]) {})
		add("short messages", ignore, fill(150))
		add("long messages", ignore, fill(len(long)))
		add("hashing while copying", ignore, func(q *Queue[int]) {
			for i := range q.laneCount {
				q.Add(i, long)
			}
			q.Add(0, testData[:q.laneCount*kernel.PrefetchedBytes])
			q.Flush()
		})
		add("an error from done", func(Result[int]) error { return errTest }, fill(len(long)))
		add("AddFrom", ignore, func(q *Queue[int]) {
			q.AddFrom(0, bytes.NewReader(long))
			q.AddFrom(1, failingRead(errTest))
			q.Flush()
		})
		return calls
	})
}
