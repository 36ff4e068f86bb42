//go:build unix && !enclave

package pool

import (
	"flag"
	"runtime"
	"slices"
	"sync"
	"syscall"
	"testing"
	"time"
)

var soak = flag.Duration("soak", 0, "how long TestSoak runs")

// A sample is the cost of one round, and what the process holds after it.
type sample struct {
	cpu        time.Duration
	heap       uint64
	goroutines int
}

// TestSoak repeats one round of 200 goroutines on one Pool, and checks that the CPU
// time of a round, the heap and the number of goroutines do not grow. It rests
// between rounds, so that it can run beside other work.
func TestSoak(t *testing.T) {
	if *soak == 0 {
		t.Skip("this test depends on timing, so it runs only on request, as with go test ./pool -run TestSoak -timeout 15m -soak 10m")
	}
	const rest = 500 * time.Millisecond
	p := new(Pool)
	chunks := chunksOf(200, 32<<10)
	var want [][]byte
	for i, chunk := range chunks {
		want = append(want, sumOf(kinds[i%len(kinds)].standard, chunk, chunk, chunk, chunk, chunk, chunk))
	}
	samples := make([]sample, 0, *soak/rest+1)
	for start := time.Now(); time.Since(start) < *soak; {
		before := cpuTime(t)
		var running sync.WaitGroup
		for i, chunk := range chunks {
			running.Go(func() {
				h := p.Wrap(kinds[i%len(kinds)].new())
				for range 6 {
					h.Write(chunk)
				}
				checkSum(t, "a round", h, want[i])
			})
		}
		running.Wait()
		cpu := cpuTime(t) - before
		time.Sleep(rest)
		runtime.GC()
		var memory runtime.MemStats
		runtime.ReadMemStats(&memory)
		samples = append(samples, sample{cpu, memory.HeapAlloc, runtime.NumGoroutine()})
	}

	var medians []sample
	for part := range slices.Chunk(samples, (len(samples)+9)/10) {
		m := sample{
			median(part, func(s sample) time.Duration { return s.cpu }),
			median(part, func(s sample) uint64 { return s.heap }),
			median(part, func(s sample) int { return s.goroutines }),
		}
		t.Logf("%d rounds: %v of CPU time each, a heap of %d KiB, %d goroutines", len(part), m.cpu, m.heap>>10, m.goroutines)
		medians = append(medians, m)
	}
	first, last := medians[0], medians[len(medians)-1]
	if last.cpu > first.cpu*3/2 || last.heap > first.heap+128<<10 || last.goroutines > first.goroutines {
		t.Errorf("the rounds grew from %+v to %+v", first, last)
	}
}

func median[T time.Duration | uint64 | int](samples []sample, field func(sample) T) T {
	var values []T
	for _, s := range samples {
		values = append(values, field(s))
	}
	slices.Sort(values)
	return values[len(values)/2]
}

// cpuTime returns the processor time that all threads have used.
func cpuTime(t *testing.T) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		t.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
