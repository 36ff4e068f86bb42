package contract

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
	"github.com/hashcore/hashcore/internal/hashtest"
	"github.com/hashcore/hashcore/merkle"
	"github.com/hashcore/hashcore/pbkdf2"
	"github.com/hashcore/hashcore/sha256"
	"github.com/hashcore/hashcore/treehash"
)

// yields counts the turns that another goroutine gets during a call, with one
// processor between them.
func yields(call func()) (turns int) {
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

// sixteen returns as many messages, which together are as long as data.
func sixteen(data []byte) [][]byte { return slices.Repeat([][]byte{data[:len(data)/16]}, 16) }

// longCalls each do work in proportion to data, and little else.
var longCalls = []struct {
	name string
	call func(a algorithm, data []byte)
}{
	{"one-shot", func(a algorithm, data []byte) { a.sum(data) }},
	{"Write", func(a algorithm, data []byte) { a.ours().Write(data) }},
	{"HMAC", func(a algorithm, data []byte) { hmac.Append(nil, a.Hash, nil, data) }},
	{"AppendBatch", func(a algorithm, data []byte) { a.appendBatch(nil, a.ours(), sixteen(data)) }},
	{"AppendBatchParts", func(a algorithm, data []byte) { a.appendParts(nil, a.ours(), sixteen(data[:160]), sixteen(data)) }},
	{"AppendChunks", func(a algorithm, data []byte) { a.appendChunks(data[:0], a.ours(), data, 1024) }},
	{"AppendChunksAt", func(a algorithm, data []byte) {
		a.appendChunksAt(nil, a.ours(), bytes.NewReader(data), int64(len(data)), len(data)/16)
	}},
	{"WriteBatch", func(a algorithm, data []byte) { a.writeBatch(a.streams(16), sixteen(data)) }},
	{"VerifyBatch", func(a algorithm, data []byte) {
		hmac.VerifyBatch(make([]bool, 16), slices.Repeat([]*hmac.Key{a.key(nil)}, 16), sixteen(nil), sixteen(data))
	}},
	{"Key", func(a algorithm, data []byte) { pbkdf2.Key(a.ours, "", nil, len(data)/128, 1) }},
	{"KeyBatch", func(a algorithm, data []byte) {
		pbkdf2.KeyBatch(a.ours, make([]string, 16), sixteen(nil), len(data)/128/16, 1)
	}},
	{"SumPairs", func(_ algorithm, data []byte) { sha256.SumPairs(data, data) }},
	{"merkle", func(_ algorithm, data []byte) { merkle.RFC6962().Root(data) }},
	{"treehash", func(_ algorithm, data []byte) { treehash.NewBitTorrentV2().Write(data) }},
}

// streams returns so many new hashes.
func (a algorithm) streams(count int) (hs []hash.Hash) {
	for range count {
		hs = append(hs, a.ours())
	}
	return hs
}

// Without asynchronous preemption, as in an enclave, a long call must yield by
// itself. The work grows until the scheduler has had cause to ask a few times,
// so the machine's speed does not matter. How long a pause lasts is for bench/.
//
// The families take turns, and the plans after the first share out the calls,
// unless HASHCORE_LONG asks for every combination.
func TestLongCallsYield(t *testing.T) {
	if hurried() {
		t.Skip("too slow for -short and -race")
	}
	if !hashtest.InChild(t, "asyncpreemptoff=1") {
		return
	}
	const enough = 5
	room, plan := make([]byte, 1<<30), 0
	hashtest.EachPlan(t, func(t *testing.T) {
		for i, c := range longCalls {
			for f, a := range families {
				if c.name == "Write" && a.Hash != crypto.SHA256 && standardBuild() {
					continue // that is the standard digest itself
				}
				turn := (i+plan)%3 == f && (plan == 0 || (i+plan)%2 == 0)
				for n := 8 << 20; turn || os.Getenv("HASHCORE_LONG") != ""; {
					turns := yields(func() { c.call(a, room[:n]) })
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

// A call that is refused for its last message does nothing but check the others.
func TestLongChecksYield(t *testing.T) {
	needLong(t)
	if bits.UintSize == 32 {
		t.Skip("it takes gigabytes of addresses")
	}
	if !hashtest.InChild(t, "asyncpreemptoff=1") {
		return
	}
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	const count = 48 << 20
	a := families[0]
	out, msgs := make([]byte, count*a.Size()), make([][]byte, count)
	hs, keys := slices.Repeat([]hash.Hash{a.ours()}, count), slices.Repeat([]*hmac.Key{a.key(nil)}, count)
	msgs[count-1], hs[count-1], keys[count-1] = out, nil, nil
	for naming, call := range map[string]func(){
		"overlaps": func() { a.sumBatch(out, msgs) },
		"is nil":   func() { a.writeBatch(hs, msgs) },
		"zero Key": func() { hmac.AppendBatch(out[:0], keys, msgs) },
	} {
		const enough = 3 // a loop that never yields gives two: when it is left, and at the end
		most := 0
		for try := 0; try < 5 && most < enough; try++ {
			most = max(most, yields(func() { panics(t, naming, call) }))
		}
		if most < enough {
			t.Errorf("the check that ends in %q does not yield", naming)
		}
	}
}
