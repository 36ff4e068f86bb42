package contract

import (
	"bytes"
	"hash"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/hashcore/hashcore/hkdf"
	"github.com/hashcore/hashcore/hmac"
	"github.com/hashcore/hashcore/internal/hashtest"
	"github.com/hashcore/hashcore/pbkdf2"
	"github.com/hashcore/hashcore/sha256"
)

// Under -race, a write to anything that the goroutines share fails this test.
func TestManyGoroutines(t *testing.T) {
	forEach(t, func(t *testing.T, a algorithm, r random) {
		secret, data := r.bytes(32), r.bytes(1280)
		k, prefix, msgs := a.key(secret), written(a.ours(), secret), slices.Collect(slices.Chunk(data, 150))
		everything := func() []byte {
			batch, pairs := make([]byte, len(msgs)*a.Size()), make([]byte, len(data)/2)
			a.sumBatch(batch, msgs)
			sha256.SumPairs(pairs, data)
			streams := []hash.Hash{a.ours(), a.ours(), clone(prefix)}
			a.writeBatch(streams, msgs[:3])
			return slices.Concat(batch, pairs, sums(streams), a.sum(data), a.appendBatch(nil, prefix, msgs),
				k.Append(nil, data), k.AppendBatch(nil, msgs), written(k.New(), data).Sum(nil),
				hmac.Append(nil, a.Hash, secret, data), written(hmac.New(a.ours, secret), data).Sum(nil),
				derived(hkdf.Key(a.ours, secret, data, "info", 100)), derived(pbkdf2.Key(a.ours, "pw", data, 3, 200)))
		}
		want, tag := everything(), a.wantMAC(secret, data)
		var wg sync.WaitGroup
		for range 24 {
			wg.Go(func() {
				for range 10 / stride(5) {
					if !bytes.Equal(everything(), want) || !k.Verify(tag, data) {
						t.Error("a result differs among goroutines")
					}
				}
			})
		}
		wg.Wait()
	})
}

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

// Without asynchronous preemption, as in an enclave, a long call must yield by
// itself. The work grows until the scheduler has had cause to ask a few times,
// so the machine's speed does not matter. How long a pause lasts is for bench/.
func TestLongCallsYield(t *testing.T) {
	if hurried() {
		t.Skip("too slow for -short and -race")
	}
	if !hashtest.InChild(t, "asyncpreemptoff=1") {
		return
	}
	zeros := make([]byte, 1<<30)
	check := func(name string, call func(data []byte)) {
		for n := 32 << 20; yields(func() { call(zeros[:n]) }) < 5; n *= 2 {
			if n == len(zeros) {
				t.Errorf("%s does not yield", name)
				return
			}
		}
	}
	check("SumPairs", func(data []byte) { sha256.SumPairs(data, data) })
	for _, a := range families {
		check(a.String()+" one-shot", func(data []byte) { a.sum(data) })
		check(a.String()+" Write", func(data []byte) { a.ours().Write(data) })
		check(a.String()+" batch", func(data []byte) { a.appendBatch(nil, a.ours(), slices.Repeat([][]byte{data[:len(data)/4]}, 4)) })
		check(a.String()+" HMAC", func(data []byte) { hmac.Append(nil, a.Hash, nil, data) })
		check(a.String()+" PBKDF2", func(data []byte) { pbkdf2.Key(a.ours, "", nil, len(data)/128, 1) })
	}
}
