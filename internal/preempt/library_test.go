package preempt_test

import (
	"bytes"
	"crypto"
	"hash"
	"math/bits"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/hashcore/hashcore/hmac"
	"github.com/hashcore/hashcore/internal/kernel"
	"github.com/hashcore/hashcore/internal/testing/hashtest"
	"github.com/hashcore/hashcore/internal/testing/shatest"
	"github.com/hashcore/hashcore/merkle"
	"github.com/hashcore/hashcore/pbkdf2"
	"github.com/hashcore/hashcore/queue"
	"github.com/hashcore/hashcore/sha256"
	"github.com/hashcore/hashcore/treehash"
)

// countYields returns how often another goroutine gets to run during call, when the two
// share one processor.
func countYields(call func()) (turns int) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	var done atomic.Bool
	go func() {
		call()
		done.Store(true)
	}()
	for ; !done.Load(); turns++ {
		runtime.Gosched()
	}
	return turns
}

// lanes is enough messages to reach the widest kernel of any plan.
const lanes = kernel.MaxLanes

// oneForEachLane returns that many equal messages, which together are as long as data.
func oneForEachLane(data []byte) [][]byte {
	return slices.Repeat([][]byte{data[:len(data)/lanes]}, lanes)
}

// longCalls each do work in proportion to data, and little else.
var longCalls = []struct {
	name string
	call func(a shatest.Algorithm, data []byte)
}{
	{"one-shot", func(a shatest.Algorithm, data []byte) { a.Sum(data) }},
	{"Write", func(a shatest.Algorithm, data []byte) { a.NewOurs().Write(data) }},
	{"HMAC", func(a shatest.Algorithm, data []byte) { hmac.Append(nil, a.Hash, nil, data) }},
	{"AppendBatch", func(a shatest.Algorithm, data []byte) { a.AppendBatch(nil, a.NewOurs(), oneForEachLane(data)) }},
	{"AppendBatchParts", func(a shatest.Algorithm, data []byte) {
		a.AppendParts(nil, a.NewOurs(), oneForEachLane(data[:10*lanes]), oneForEachLane(data))
	}},
	{"AppendChunks", func(a shatest.Algorithm, data []byte) { a.AppendChunks(data[:0], a.NewOurs(), data, 1024) }},
	{"AppendChunksAt", func(a shatest.Algorithm, data []byte) {
		a.AppendChunksAt(nil, a.NewOurs(), bytes.NewReader(data), int64(len(data)), len(data)/lanes)
	}},
	{"AppendChunksFrom", func(a shatest.Algorithm, data []byte) {
		a.AppendChunksFrom(nil, a.NewOurs(), bytes.NewReader(data), 1<<18)
	}},
	{"WriteBatch", func(a shatest.Algorithm, data []byte) { a.WriteBatch(a.NewStreams(lanes), oneForEachLane(data)) }},
	{"VerifyBatch", func(a shatest.Algorithm, data []byte) {
		hmac.VerifyBatch(make([]bool, lanes), slices.Repeat([]*hmac.Key{a.NewKey(nil)}, lanes), oneForEachLane(nil), oneForEachLane(data))
	}},
	{"Key", func(a shatest.Algorithm, data []byte) { pbkdf2.Key(a.NewOurs, "", nil, len(data)/128, 1) }},
	{"KeyBatch", func(a shatest.Algorithm, data []byte) {
		pbkdf2.KeyBatch(a.NewOurs, make([]string, lanes), oneForEachLane(nil), len(data)/128/lanes, 1)
	}},
	{"a queue", func(a shatest.Algorithm, data []byte) {
		q := queue.New(a.NewOurs, func(queue.Result[int]) error { return nil })
		for _, msg := range oneForEachLane(data) {
			q.Add(0, msg)
		}
		q.Flush()
	}},
	{"SumPairs", func(_ shatest.Algorithm, data []byte) { sha256.SumPairs(data, data) }},
	{"merkle", func(_ shatest.Algorithm, data []byte) { merkle.RFC6962().Root(data) }},
	{"treehash", func(_ shatest.Algorithm, data []byte) { treehash.NewBitTorrentV2().Write(data) }},
}

// Without asynchronous preemption, as in an enclave, a long call must have preemption points
// of its own. The test makes the work longer until the scheduler has had time to preempt it
// several times, so the machine's speed does not matter. The pause rows of bench/table measure the pauses.
//
// To save time, each call runs on one family and on some of the plans, unless HASHCORE_LONG
// asks for every combination.
func TestLongCallsYield(t *testing.T) {
	if shatest.IsQuickRun() {
		t.Skip("too slow for -short and -race")
	}
	if !hashtest.InChild(t, "asyncpreemptoff=1") {
		return
	}
	const enough = 5
	room, plan := make([]byte, 1<<30), 0
	hashtest.EachPlan(t, func(t *testing.T) {
		for i, c := range longCalls {
			for f, a := range shatest.OnePerFamily {
				if c.name == "Write" && a.Hash != crypto.SHA256 && shatest.UsesStandardLibrary() {
					continue // This build returns the standard digest itself.
				}
				turn := (i+plan)%3 == f && (plan == 0 || (i+plan)%2 == 0)
				for n := 8 << 20; turn || os.Getenv("HASHCORE_LONG") != ""; {
					turns := countYields(func() { c.call(a, room[:n]) })
					if turns >= enough {
						break
					}
					if n == len(room) {
						t.Fatalf("%v: %s does not yield", a, c.name)
					}
					n = int(min(int64(len(room)), int64(n)*int64(1+enough/turns)))
				}
			}
		}
		plan++
	})
}

// A call that panics on its last message does nothing but check the messages before it.
// Those loops make no kernel call, so they depend on package preempt alone.
func TestLongChecksYield(t *testing.T) {
	hashtest.NeedLong(t)
	if bits.UintSize == 32 {
		t.Skip("it takes gigabytes of addresses")
	}
	if !hashtest.InChild(t, "asyncpreemptoff=1") {
		return
	}
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	const count = 48 << 20
	a := shatest.SHA1
	out, msgs := make([]byte, count*a.Size()), make([][]byte, count)
	hs, keys := slices.Repeat([]hash.Hash{a.NewOurs()}, count), slices.Repeat([]*hmac.Key{a.NewKey(nil)}, count)
	msgs[count-1], hs[count-1], keys[count-1] = out, nil, nil
	for message, call := range map[string]func(){
		"overlaps": func() { a.SumBatch(out, msgs) },
		"is nil":   func() { a.WriteBatch(hs, msgs) },
		"zero Key": func() { hmac.AppendBatch(out[:0], keys, msgs) },
	} {
		const enough = 3 // Even a loop that never yields gives two turns: one after it, and one at the end.
		most := 0
		for try := 0; try < 5 && most < enough; try++ {
			most = max(most, countYields(func() { shatest.WantPanic(t, message, call) }))
		}
		if most < enough {
			t.Errorf("the check that ends in %q does not yield", message)
		}
	}
}
