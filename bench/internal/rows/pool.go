package rows

import (
	"bytes"
	"crypto"
	stdsha256 "crypto/sha256"
	"fmt"
	"hash"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"time"

	"github.com/hashcore/hashcore/bench/internal/harness"
	"github.com/hashcore/hashcore/internal/preempt"
	"github.com/hashcore/hashcore/pool"
	_ "github.com/hashcore/hashcore/register/pooled"
	"github.com/hashcore/hashcore/sha256"
)

// UnderRegisterPooled is the Env of a row in which crypto.SHA256.New is register/pooled's.
// In every other row it is the standard library's, because one of the peers calls it.
var UnderRegisterPooled = []string{"HASHCORE_BENCH_POOLED=1"}

func init() {
	if !slices.Contains(os.Environ(), UnderRegisterPooled[0]) {
		crypto.RegisterHash(crypto.SHA256, stdsha256.New)
	}
}

// poolRows returns the rows for package pool.
func poolRows() []Row {
	const unwrapped = "the same hashes unwrapped"
	manyWriters := func(baseline func(load) Side) func(*Setup) []Case {
		return func(*Setup) []Case {
			small, large := newLoad(128, 8<<10, 128<<20), newLoad(128, 32<<10, 128<<20)
			return []Case{small.against(baseline(small)), large.against(baseline(large))}
		}
	}
	writers64 := one(func() Case { return newLoad(64, 32<<10, 128<<20).againstUnwrapped() })
	rows := []Row{
		{Name: "pool/64 HTTP uploads on loopback, client included", Cases: uploads},
		{Name: "pool/128 writers", Cases: manyWriters(func(l load) Side { return l.with(stdsha256.New) })},
		{Name: "pool/128 writers against a batch", Against: "`WriteBatch` on every core", Cases: manyWriters(load.batchedByHand)},
		{Name: "pool/worst of 1 to 5 writers", Against: unwrapped, Cases: func(*Setup) (cases []Case) {
			for _, size := range []int{16, 1 << 10, 8 << 10, 32 << 10, 1 << 20} {
				for writers := 1; writers <= 5; writers++ {
					cases = append(cases, newLoad(writers, size, writers*min(8<<20, size<<17)).againstUnwrapped())
				}
			}
			return cases
		}},
		{Name: "pool/40 writers, worst of 1 to 127 bytes", Against: unwrapped, Cases: func(*Setup) (cases []Case) {
			for _, size := range []int{1, 8, 32, 64, 127} {
				cases = append(cases, newLoad(40, size, size<<19).againstUnwrapped())
			}
			return cases
		}},
		{Name: "pool/a new hash for each message, worst of 64 bytes to 64 KiB", Against: unwrapped, Cases: func(*Setup) (cases []Case) {
			for _, size := range []int{64, 1 << 10, 8 << 10, 64 << 10} {
				cases = append(cases, load{separate(2, size), 16 << 20 / (size + 512), 1, false}.againstUnwrapped())
			}
			return cases
		}},
		// Here the mean ratio counts, because the best slice hides the cost of an occasional yield.
		{Name: "pool/beside goroutines that spin", Against: unwrapped, Cases: func(s *Setup) (cases []Case) {
			keepBusy(s, 2*runtime.GOMAXPROCS(0), preempt.Point)
			for _, l := range []load{newLoad(1, 32<<10, 128<<20), {separate(1, 32<<10), 128, 32, false}, newLoad(8, 32<<10, 512<<20), newLoad(128, 32<<10, 1<<30)} {
				cases = append(cases, l.againstUnwrapped())
			}
			return cases
		}},
		{Name: "pool/12 writers beside goroutines that compute for 0.7 ms and then yield", Against: unwrapped, Cases: func(s *Setup) []Case {
			keepBusy(s, 2*runtime.GOMAXPROCS(0), func() {
				for start := time.Now(); time.Since(start) < 700*time.Microsecond; {
				}
				runtime.Gosched()
			})
			return []Case{newLoad(12, 32<<10, 192<<20).againstUnwrapped()}
		}},
		{Name: "pool/48 writers, each on a locked thread", Against: unwrapped, Cases: one(func() Case {
			return load{buffers: separate(48, 32<<10), messages: 1, writesPerMessage: 64, onLockedThreads: true}.againstUnwrapped()
		})},
		{Name: "pool/beside a busy process on each core, in CPU time", Cases: func(s *Setup) (cases []Case) {
			for range runtime.NumCPU() {
				busy := exec.Command("sh", "-c", "while kill -0 $PPID; do :; done")
				harness.Check(busy.Start())
				s.Cleanup(func() { busy.Process.Kill(); busy.Wait() })
			}
			for _, l := range []load{newLoad(16, 32<<10, 64<<20), newLoad(60, 32<<10, 64<<20)} {
				cases = append(cases, l.against(l.with(stdsha256.New)))
				cases[len(cases)-1].Clock = harness.CPUTime
			}
			return cases
		}},
		{Name: "pool/64 writers, GOMAXPROCS 1", Against: unwrapped, Cases: writers64, Env: []string{"GOMAXPROCS=1"}},
		{Name: "pool/64 writers, GOMAXPROCS 64", Against: unwrapped, Cases: writers64, Env: []string{"GOMAXPROCS=64"}},
		{Name: "pool/64 writers beside constant garbage collection", Against: unwrapped, Cases: func(s *Setup) []Case {
			keepBusy(s, 1, runtime.GC)
			return writers64(s)
		}},
		{Name: "pool/`New`, 70 bytes and `Sum` under `register/pooled`", Env: UnderRegisterPooled, Slice: longSlice, Cases: one(func() Case {
			msg := randomBytes(70)
			side := func(newHash func() hash.Hash) Side {
				return harness.Appending(func(dst []byte) []byte { h := newHash(); h.Write(msg); return h.Sum(dst) })
			}
			return Case{Baseline: side(stdsha256.New), Ours: side(crypto.SHA256.New), Items: 1}
		})},
		{Name: "pool/the duration of a `Write`", Report: reportWriteDelays},
	}
	for i := range rows {
		rows[i].Heavy = true
	}
	return rows
}

// pooled returns a constructor of SHA-256 hashes that share a new Pool.
func pooled() func() hash.Hash {
	p := new(pool.Pool)
	return func() hash.Hash { return p.Wrap(sha256.New()) }
}

// separate returns count random buffers of size bytes, each from an allocation of its own.
func separate(count, size int) (buffers [][]byte) {
	data := randomBytes(count + size)
	for i := range count {
		buffers = append(buffers, append([]byte(nil), data[i:][:size]...))
	}
	return buffers
}

// A load is one goroutine for each buffer. Each goroutine hashes its messages one
// after another, and each message is the goroutine's buffer written repeatedly.
type load struct {
	buffers          [][]byte
	messages         int
	writesPerMessage int
	onLockedThreads  bool
}

// newLoad returns a load of one message for each goroutine, of about total bytes in all.
func newLoad(goroutines, writeSize, total int) load {
	return load{separate(goroutines, writeSize), 1, max(1, total/goroutines/writeSize), false}
}

// against returns the case that compares l on pooled hashes with baseline.
func (l load) against(baseline Side) Case {
	return Case{
		Name:     fmt.Sprintf("%d writers, %d messages of %d x %d", len(l.buffers), l.messages, l.writesPerMessage, len(l.buffers[0])),
		Baseline: baseline, Ours: l.with(pooled()),
		Bytes: int64(len(l.buffers)*l.messages*l.writesPerMessage) * int64(len(l.buffers[0])),
	}
}

func (l load) againstUnwrapped() Case { return l.against(l.with(sha256.New)) }

// with returns the Side that runs the load on hashes from newHash.
func (l load) with(newHash func() hash.Hash) Side {
	return onGoroutines(len(l.buffers), func(i int) (sum []byte) {
		if l.onLockedThreads {
			runtime.LockOSThread()
			defer runtime.UnlockOSThread()
		}
		for range l.messages {
			h := newHash()
			for range l.writesPerMessage {
				h.Write(l.buffers[i])
			}
			sum = h.Sum(sum[:0])
		}
		return sum
	})
}

// batchedByHand does the work of a load of one message with a goroutine for each
// core, which writes to its share of the hashes with WriteBatch.
func (l load) batchedByHand() Side {
	cores := runtime.GOMAXPROCS(0)
	return onGoroutines(cores, func(i int) (sums []byte) {
		buffers := l.buffers[i*len(l.buffers)/cores : (i+1)*len(l.buffers)/cores]
		hashes := make([]hash.Hash, len(buffers))
		for k := range hashes {
			hashes[k] = sha256.New()
		}
		for range l.writesPerMessage {
			sha256.WriteBatch(hashes, buffers)
		}
		for _, h := range hashes {
			sums = h.Sum(sums)
		}
		return sums
	})
}

// reportWriteDelays gives the duration of a Write while every goroutine writes without a
// break, a quarter of them 1 MiB and the others 8 KiB. A Write is timed from the end of
// the one before it, so that all of a goroutine's waiting is counted.
func reportWriteDelays(total time.Duration) string {
	waits := map[string][]time.Duration{}
	for _, writers := range []int{8, 64} {
		for name, newHash := range map[string]func() hash.Hash{"unwrapped": sha256.New, "pooled": pooled()} {
			buffers, delays, start := separate(writers, 1<<20), make([][]time.Duration, writers), time.Now()
			onGoroutines(writers, func(i int) []byte {
				if i%4 != 0 {
					buffers[i] = buffers[i][:8<<10]
				}
				h, mine := newHash(), []time.Duration(nil)
				for before := time.Since(start); len(mine) == 0 || before < total/2; {
					h.Write(buffers[i])
					after := time.Since(start)
					mine, before = append(mine, after-before), after
				}
				delays[i] = mine
				return nil
			})(1)
			for i, buffer := range buffers {
				key := fmt.Sprintf("%d writers, %d KiB, %s", writers, len(buffer)>>10, name)
				waits[key] = append(waits[key], delays[i]...)
			}
		}
	}
	return percentiles(waits)
}

// OnStreams returns the cases in which 1, 8 and 64 goroutines each pass a stream of 2 MiB
// to digestOf, which calls crypto.SHA256.New. The row must run UnderRegisterPooled.
func OnStreams(digestOf func(io.Reader) []byte) (cases []Case) {
	registered := crypto.SHA256.New().(hash.Cloner)
	for _, count := range []int{1, 8, 64} {
		streams := separate(count, 2<<20)
		// A LimitReader has no WriteTo, so the bytes go through a buffer, as a file's would.
		work := onGoroutines(count, func(i int) []byte { return digestOf(io.LimitReader(bytes.NewReader(streams[i]), 2<<20)) })
		side := func(newHash func() hash.Hash) Side {
			return func(n int) []byte { crypto.RegisterHash(crypto.SHA256, newHash); return work(n) }
		}
		cases = append(cases, Case{Name: fmt.Sprint(count, " streams"), Bytes: int64(count) << 21,
			Baseline: side(stdsha256.New), Ours: side(func() hash.Hash { return harness.Must(registered.Clone()) })})
	}
	return cases
}
