package rows

import (
	stdsha256 "crypto/sha256"
	"fmt"
	"hash"
	"runtime"
	"time"

	"github.com/hashcore/hashcore/internal/preempt"
	"github.com/hashcore/hashcore/pool"
	"github.com/hashcore/hashcore/sha256"
)

// poolRows returns the rows for package pool.
func poolRows() []Row {
	const unwrapped = "the same hashes unwrapped"
	manyWriters := func(baseline func(load) Side) func(*Setup) []Case {
		return func(*Setup) []Case {
			small, large := newLoad(128, 8<<10, 128<<20), newLoad(128, 32<<10, 128<<20)
			return []Case{small.against(baseline(small)), large.against(baseline(large))}
		}
	}
	rows := []Row{
		{Name: "pool/64 HTTP uploads on loopback, client included", Cases: uploads, InREADME: true},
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
				cases = append(cases, load{separate(2, size), 16 << 20 / (size + 512), 1}.againstUnwrapped())
			}
			return cases
		}},
		// Here the mean ratio counts, because the best slice hides the cost of an occasional yield.
		{Name: "pool/beside goroutines that spin", Against: unwrapped, Cases: func(s *Setup) (cases []Case) {
			keepBusy(s, 2*runtime.GOMAXPROCS(0), preempt.Point)
			for _, l := range []load{newLoad(1, 32<<10, 128<<20), {separate(1, 32<<10), 128, 32}, newLoad(8, 32<<10, 512<<20), newLoad(128, 32<<10, 1<<30)} {
				cases = append(cases, l.againstUnwrapped())
			}
			return cases
		}},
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
	for _, buffer := range equal(count, size) {
		buffers = append(buffers, append([]byte(nil), buffer...))
	}
	return buffers
}

// A load is one goroutine for each buffer. Each goroutine hashes its messages one
// after another, and each message is the goroutine's buffer written repeatedly.
type load struct {
	buffers          [][]byte
	messages         int
	writesPerMessage int
}

// newLoad returns a load of one message for each goroutine, of about total bytes in all.
func newLoad(goroutines, writeSize, total int) load {
	return load{separate(goroutines, writeSize), 1, max(1, total/goroutines/writeSize)}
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
