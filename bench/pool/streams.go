package main

import (
	stdsha256 "crypto/sha256"
	"fmt"
	"hash"
	"io"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hashcore/hashcore/internal/preempt"
	"github.com/hashcore/hashcore/pool"
	"github.com/hashcore/hashcore/sha256"
)

// pooled returns a constructor of SHA-256 hashes that share a new Pool.
func pooled() func() hash.Hash {
	p := new(pool.Pool)
	return func() hash.Hash { return p.Wrap(sha256.New()) }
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
	return load{randomBuffers(goroutines, writeSize), 1, max(1, total/goroutines/writeSize)}
}

// with returns the side that runs the load on hashes from newHash.
func (l load) with(newHash func() hash.Hash) side {
	return func() []byte {
		sums := make([][]byte, len(l.buffers))
		var running sync.WaitGroup
		for i, buffer := range l.buffers {
			running.Go(func() {
				for range l.messages {
					h := newHash()
					for range l.writesPerMessage {
						h.Write(buffer)
					}
					sums[i] = h.Sum(sums[i][:0])
				}
			})
		}
		running.Wait()
		return slices.Concat(sums...)
	}
}

// batchedByHand does the work of a load of one message with a goroutine for each
// core, which writes to its share of the hashes with WriteBatch.
func (l load) batchedByHand() []byte {
	cores := runtime.GOMAXPROCS(0)
	sums := make([][]byte, cores)
	var running sync.WaitGroup
	for i := range cores {
		buffers := l.buffers[i*len(l.buffers)/cores : (i+1)*len(l.buffers)/cores]
		running.Go(func() {
			hashes := make([]hash.Hash, len(buffers))
			for k := range hashes {
				hashes[k] = sha256.New()
			}
			for range l.writesPerMessage {
				sha256.WriteBatch(hashes, buffers)
			}
			for _, h := range hashes {
				sums[i] = h.Sum(sums[i])
			}
		})
	}
	running.Wait()
	return slices.Concat(sums...)
}

// pooledOverUnwrapped times the load with and without a Pool.
func (l load) pooledOverUnwrapped(total time.Duration) (string, error) {
	t, err := compare(total, l.with(pooled()), l.with(sha256.New))
	if err != nil {
		return "", err
	}
	return t[0].speedOver(t[1]), nil
}

func printManyWriters(out io.Writer, each time.Duration) error {
	fmt.Fprintln(out, "| 128 goroutines, pooled | over `WriteBatch` by hand on every core | over crypto/sha256 |\n|---|--:|--:|")
	for _, size := range []int{8 << 10, 32 << 10} {
		l := newLoad(128, size, 128<<20)
		t, err := compare(5*each, l.with(pooled()), l.batchedByHand, l.with(stdsha256.New))
		if err != nil {
			return err
		}
		fmt.Fprintf(out, "| writes of %s | %s | %s |\n", sizeName(size), t[0].speedOver(t[1]), t[0].speedOver(t[2]))
	}
	return nil
}

func printFewWriters(out io.Writer, each time.Duration) error {
	fmt.Fprintln(out, "| pooled over unwrapped | 1 goroutine | 2 | 3 | 4 | 5 |\n|---|--:|--:|--:|--:|--:|")
	for _, size := range []int{16, 1 << 10, 8 << 10, 32 << 10, 1 << 20} {
		fmt.Fprintf(out, "| writes of %s |", sizeName(size))
		for goroutines := 1; goroutines <= 5; goroutines++ {
			ratio, err := newLoad(goroutines, size, goroutines*min(8<<20, size<<17)).pooledOverUnwrapped(each)
			if err != nil {
				return err
			}
			fmt.Fprintf(out, " %s |", ratio)
		}
		fmt.Fprintln(out)
	}
	return nil
}

func printSmallWrites(out io.Writer, each time.Duration) error {
	fmt.Fprintln(out, "| 40 goroutines | pooled over unwrapped |\n|---|--:|")
	for _, size := range []int{1, 8, 32, 64, 127} {
		ratio, err := newLoad(40, size, size<<19).pooledOverUnwrapped(each)
		if err != nil {
			return err
		}
		fmt.Fprintf(out, "| writes of %s | %s |\n", sizeName(size), ratio)
	}
	return nil
}

// printShortMessages shows the cost of Wrap itself, which every new hash pays.
func printShortMessages(out io.Writer, each time.Duration) error {
	fmt.Fprintln(out, "| 2 goroutines, a new hash for each message | pooled over unwrapped |\n|---|--:|")
	for _, size := range []int{64, 1 << 10, 8 << 10, 64 << 10} {
		l := load{buffers: randomBuffers(2, size), messages: 16 << 20 / (size + 512), writesPerMessage: 1}
		ratio, err := l.pooledOverUnwrapped(each)
		if err != nil {
			return err
		}
		fmt.Fprintf(out, "| messages of %s | %s |\n", sizeName(size), ratio)
	}
	return nil
}

// printBesideSpinners compares total times. The best slice would hide the cost of
// the occasional yield, which is the thing to be measured here.
func printBesideSpinners(out io.Writer, each time.Duration) error {
	var stop atomic.Bool
	var spinners sync.WaitGroup
	for range 2 * runtime.GOMAXPROCS(0) {
		spinners.Go(func() { spin(&stop) })
	}
	defer spinners.Wait()
	defer stop.Store(true)

	fmt.Fprintln(out, "| 32 KiB writes, beside two goroutines that spin for each core | pooled over unwrapped, in total time |\n|---|--:|")
	for _, row := range []struct {
		name string
		load load
	}{
		{"one stream", newLoad(1, 32<<10, 128<<20)},
		{"one goroutine, a new hash for each MiB", load{randomBuffers(1, 32<<10), 128, 32}},
		{"8 streams", newLoad(8, 32<<10, 512<<20)},
		{"128 streams", newLoad(128, 32<<10, 1<<30)},
	} {
		t, err := compare(6*each, row.load.with(pooled()), row.load.with(sha256.New))
		if err != nil {
			return err
		}
		fmt.Fprintf(out, "| %s | %.2f |\n", row.name, t[1].total()/t[0].total())
	}
	return nil
}

// spin computes until stop is set. Its loop has a preemption point, so that it also
// ends where the runtime cannot preempt a goroutine with a signal.
func spin(stop *atomic.Bool) {
	for !stop.Load() {
		preempt.Point()
	}
}
