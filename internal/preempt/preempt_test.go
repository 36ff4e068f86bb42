package preempt_test

import (
	"bytes"
	"math"
	"runtime"
	"sync/atomic"
	"testing"

	"github.com/hashcore/hashcore/internal/preempt"
	"github.com/hashcore/hashcore/internal/testing/hashtest"
	"github.com/hashcore/hashcore/internal/testing/shatest"
)

// With one processor and no signals, a second goroutine can run only if the loop yields.
func TestLoopLetsOtherGoroutinesRun(t *testing.T) {
	if !hashtest.InChild(t, "asyncpreemptoff=1") {
		return
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	var otherRan atomic.Bool
	go otherRan.Store(true)
	for i := 0; !otherRan.Load(); i++ {
		if i == math.MaxInt32 {
			t.Fatal("the loop was never preempted")
		}
		preempt.Loop(i)
	}
}

func TestCopyMatchesTheBuiltIn(t *testing.T) {
	data := shatest.NewRandom(1).Bytes(3<<16 + 100)
	for _, n := range []int{0, 1, 1<<16 - 1, 1 << 16, 1<<16 + 1, 3 << 16} {
		for _, srcStart := range []int{0, 7, len(data) - n/2} { // The source overlaps dst, or is shorter.
			got, want := bytes.Clone(data), bytes.Clone(data)
			if copied, wantCopied := preempt.Copy(got[:n], got[srcStart:]), copy(want[:n], want[srcStart:]); copied != wantCopied {
				t.Errorf("Copy returned %d, want %d", copied, wantCopied)
			}
			shatest.WantEqual(t, "length and source", got, want, n, srcStart)
		}
	}
}
