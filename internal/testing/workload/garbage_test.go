package workload

import (
	"runtime"
	"runtime/debug"
	"testing"

	"github.com/hashcore/hashcore"
)

// A collector that is off stands in for one that has fallen behind.
func TestGarbageIsBoundedOnlyInAnEnclave(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	runtime.GC()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for after.TotalAlloc < before.TotalAlloc+maxHeap*3/2 {
		HMAC.Std(10 * heapCheckEvery)
		runtime.ReadMemStats(&after)
	}

	var want uint32
	if hashcore.Enclave {
		want = 1
	}
	if got := after.NumGC - before.NumGC; got != want {
		t.Errorf("%d collections for one and a half times the limit in garbage, want %d", got, want)
	}
}
