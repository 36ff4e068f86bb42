package hashtest

import (
	"runtime"
	"strings"
	"testing"

	"github.com/hashcore/hashcore"
)

// NeedNoAllocations skips the test in a build where hashing itself allocates.
func NeedNoAllocations(t *testing.T) {
	if RaceDetector {
		t.Skip("the race detector allocates")
	}
	if hashcore.Active().SHA256 == hashcore.Stdlib && strings.HasPrefix(runtime.Version(), "go1.25") {
		t.Skip("with Go 1.25, forwarding to the standard library allocates")
	}
}

// Allocated returns how many bytes work allocates.
func Allocated(work func()) int {
	// With more processors, the runtime would allocate for new threads and collector workers.
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	runtime.GC()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return int(after.TotalAlloc - before.TotalAlloc)
}

// Allocations returns how many allocations one call of work makes, after a first call
// that may make more. The count covers the whole process, where the runtime sometimes
// allocates too, so this takes the least of three tries.
func Allocations(work func()) float64 {
	least := testing.AllocsPerRun(2, work)
	for try := 1; try < 3 && least > 0; try++ {
		least = min(least, testing.AllocsPerRun(2, work))
	}
	return least
}
