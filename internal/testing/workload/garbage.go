package workload

import (
	"runtime"
	"runtime/metrics"
)

// The standard library's HMAC leaves 512 bytes of garbage for each message. With
// more threads than cores, a collection waits for threads that are not running,
// while the others go on allocating. All of that counts as live, so the next
// collection starts later still. An enclave's heap has a fixed size, and runs out.
//
// debug.SetMemoryLimit does not help: it starts collections sooner, but it does not
// stop the threads that allocate.
const (
	// maxHeap is a quarter of the heap in enclave.json. A collector that keeps up
	// stays near 4 MiB, so the standard library is then never held back.
	maxHeap = 128 << 20
	// heapCheckEvery is the number of messages between two checks of the heap's size.
	heapCheckEvery = 1024
)

// awaitCollector waits for a collection if the heap has grown past maxHeap.
func awaitCollector() {
	if heapBytes() > maxHeap {
		runtime.GC()
	}
}

// heapBytes returns the size of all heap objects, including those not yet collected.
func heapBytes() uint64 {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
