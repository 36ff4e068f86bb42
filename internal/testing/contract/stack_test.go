//go:build !race

package contract

import (
	"bytes"
	"crypto"
	"hash"
	"math"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"testing"

	"github.com/hashcore/hashcore/hkdf"
	"github.com/hashcore/hashcore/hmac"
	"github.com/hashcore/hashcore/internal/testing/hashtest"
	"github.com/hashcore/hashcore/internal/testing/shatest"
	"github.com/hashcore/hashcore/merkle"
	"github.com/hashcore/hashcore/pbkdf2"
	"github.com/hashcore/hashcore/queue"
	"github.com/hashcore/hashcore/sha256"
	"github.com/hashcore/hashcore/treehash"
)

// stackAfter returns the size of a new goroutine's stack once it has made the call. The
// runtime reports only the total of all stacks, so this takes an average over several
// goroutines. Stack sizes are powers of two, and the result is rounded to the nearest.
func stackAfter(call func()) int {
	const goroutines = 32
	var before, after runtime.MemStats
	var exited sync.WaitGroup
	called, release := make(chan bool), make(chan bool)
	runtime.ReadMemStats(&before)
	for range goroutines {
		exited.Go(func() {
			call()
			called <- true
			<-release
		})
		<-called
	}
	runtime.ReadMemStats(&after)
	close(release)
	exited.Wait()
	average := (float64(after.StackInuse) - float64(before.StackInuse)) / goroutines
	return 1 << int(math.Round(math.Log2(max(average, 1))))
}

// callsOn returns every kind of public call, each with msgs as its input.
func callsOn(a shatest.Algorithm, msgs [][]byte) map[string]func() {
	joined, out := slices.Concat(msgs...), make([]byte, len(msgs)*a.Size())
	prefix, key := shatest.WriteAll(a.NewOurs(), []byte{1}), a.NewKey(nil)
	keys, chunkSize := slices.Repeat([]*hmac.Key{key}, len(msgs)), len(joined)/len(msgs)
	calls := map[string]func(){
		"Sum":              func() { a.Sum(joined) },
		"Write and Sum":    func() { shatest.WriteAll(a.NewOurs(), msgs...).Sum(nil) },
		"SumBatch":         func() { a.SumBatch(out, msgs) },
		"AppendBatch":      func() { a.AppendBatch(nil, prefix, msgs) },
		"AppendBatchParts": func() { a.AppendParts(nil, prefix, msgs, msgs) },
		"AppendChunks":     func() { a.AppendChunks(nil, prefix, joined, chunkSize) },
		"AppendChunksAt":   func() { a.AppendChunksAt(nil, prefix, bytes.NewReader(joined), int64(len(joined)), chunkSize) },
		"AppendChunksFrom": func() { a.AppendChunksFrom(nil, prefix, bytes.NewReader(joined), chunkSize) },
		"WriteBatch":       func() { a.WriteBatch(a.NewStreams(len(msgs)), msgs) },
		"hmac.Append":      func() { hmac.Append(nil, a.Hash, joined, joined) },
		"Key.AppendBatch":  func() { key.AppendBatch(nil, msgs) },
		"hmac.AppendBatch": func() { hmac.AppendBatch(nil, keys, msgs) },
		"hmac.VerifyBatch": func() { hmac.VerifyBatch(make([]bool, len(msgs)), keys, msgs, msgs) },
		"hkdf.Key":         func() { hkdf.Key(a.NewOurs, joined, nil, "", len(out)) },
		"pbkdf2.Key":       func() { pbkdf2.Key(a.NewOurs, "", msgs[0], 2, len(out)) },
		"pbkdf2.KeyBatch":  func() { pbkdf2.KeyBatch(a.NewOurs, make([]string, len(msgs)), msgs, 2, 1) },
		"a queue":          func() { queueAll(a.NewOurs, msgs) },
		"a queue of MACs":  func() { queueAll(key.New, msgs) },
	}
	if a.Hash == crypto.SHA256 {
		pairs := joined[:len(joined)/64*64]
		calls["SumPairs"] = func() { sha256.SumPairs(make([]byte, len(pairs)), pairs) }
		for name, scheme := range map[string]merkle.Scheme{"RFC 6962": merkle.RFC6962(), "SSZ": merkle.SSZ(0)} {
			calls[name+" root"] = func() { scheme.Root(pairs) }
		}
		calls["fs-verity"] = func() { shatest.WriteAll(treehash.NewFSVerity(), joined).Sum(nil) }
	}
	return calls
}

func queueAll(newHash func() hash.Hash, msgs [][]byte) {
	q := queue.New(newHash, func(queue.Result[int]) error { return nil })
	for i, msg := range msgs {
		q.Add(i, msg)
	}
	q.Flush()
}

// A server has a goroutine for each request, and each keeps the stack that it grew.
func TestStackLimits(t *testing.T) {
	if runtime.GOARCH != "amd64" && runtime.GOARCH != "arm64" {
		t.Skip("the limits are stated for amd64 and arm64")
	}
	if testing.Short() {
		t.Skip("too slow for -short")
	}
	// A collection would shrink the stacks, and each processor has its own cache of free ones.
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	if got := stackAfter(useStack); got != 32<<10 {
		t.Fatalf("a frame of 20 KiB was measured as a stack of %d bytes", got)
	}
	r := shatest.NewRandom(1)
	var tiny, uneven [][]byte
	for i := range 8 {
		tiny = append(tiny, r.Bytes(1+4*i))
	}
	for i := range 70 {
		uneven = append(uneven, r.Bytes(r.OneOf(0, 30, 100, 500)+i/50*1500))
	}
	inputs := []struct {
		name  string
		msgs  [][]byte
		limit int
	}{
		{"one short message", [][]byte{r.Bytes(64)}, 16 << 10},
		{"four short messages", [][]byte{r.Bytes(64), r.Bytes(64), r.Bytes(64), r.Bytes(64)}, 16 << 10},
		{"three short, uneven messages", [][]byte{r.Bytes(20), r.Bytes(100), r.Bytes(60)}, 16 << 10},
		{"eight tiny, uneven messages", tiny, 16 << 10},
		{"many equal messages", slices.Repeat([][]byte{r.Bytes(200)}, 70), 64 << 10},
		{"many equal, long messages", slices.Repeat([][]byte{r.Bytes(2100)}, 33), 64 << 10},
		{"many uneven messages", uneven, 64 << 10},
	}
	hashtest.EachPlan(t, func(t *testing.T) {
		for _, a := range shatest.OnePerFamily {
			for _, input := range inputs {
				for name, call := range callsOn(a, input.msgs) {
					if got := stackAfter(call); got > input.limit {
						t.Errorf("%v, %s of %s: a stack of %d KiB, want at most %d", a, name, input.name, got>>10, input.limit>>10)
					}
				}
			}
		}
	})
}

// useStack has a frame of 20 KiB.
//
//go:noinline
func useStack() {
	var frame [20 << 10]byte
	sha256.Sum256(frame[:])
}
