package bench

import (
	"bytes"
	"runtime"
	"sync"
	"testing"

	"github.com/hashcore/hashcore/bench/internal/control"
	"github.com/hashcore/hashcore/bench/internal/harness"
	"github.com/hashcore/hashcore/internal/testing/workload"
)

// BenchmarkChain has every thread run its own chain of b.N hashes. If threads do not
// disturb each other, ns/op stays the same up to the number of cores, and cpu-ns/hash
// stays the same beyond that number too.
func BenchmarkChain(b *testing.B) {
	for _, c := range workload.Chains {
		b.Run("hash="+c.Name+"/impl=std", onEveryThread(c.Std))
		b.Run("hash="+c.Name+"/impl=hashcore", onEveryThread(c.Ours))
	}
	b.Run("hash="+workload.SHA256.Name+"/impl=control", onEveryThread(control.Chain))
}

func onEveryThread(chain func(n int) []byte) func(*testing.B) {
	return func(b *testing.B) {
		threads := runtime.GOMAXPROCS(0)
		before := harness.CPUTime()
		var wg sync.WaitGroup
		for range threads {
			wg.Go(func() { chain(b.N) })
		}
		wg.Wait()
		if after := harness.CPUTime(); after > 0 {
			b.ReportMetric(float64(after-before)/float64(b.N)/float64(threads), "cpu-ns/hash")
		}
	}
}

func TestChainsAgree(t *testing.T) {
	for _, c := range workload.Chains {
		if ours, std := c.Ours(100), c.Std(100); !bytes.Equal(ours, std) || bytes.Equal(ours, c.Ours(99)) {
			t.Errorf("%s ends on %x, and the standard library on %x", c.Name, ours, std)
		}
	}
	if !bytes.Equal(control.Chain(100), workload.SHA256.Std(100)) {
		t.Error("the control computes another chain")
	}
}
