package contract

import (
	"hash"
	"testing"

	"github.com/hashcore/hashcore/internal/hashtest"
)

const (
	veryLong     = 140_000
	mostMessages = 4300
)

// A shape gives the length of each message of a batch.
type shape func(r random) int

func boundaryLength(r random) int {
	return max(0, 64*r.IntN(6)+[]int{-17, -16, -9, -8, -1, 0, 0, 1}[r.IntN(8)])
}

var shapes = []shape{
	boundaryLength,
	func(r random) int { return r.IntN(40) },
	func(r random) int { return r.IntN(1100) },
	func(r random) int { return []int{0, boundaryLength(r), r.IntN(3000)}[r.IntN(3)] },
}

// forBatches calls test with batches of every small count in each shape, of
// equal lengths, with very long messages, and of thousands. Each message has
// its own data and lies against a guard page.
func forBatches(t *testing.T, a algorithm, r random, test func(msgs [][]byte)) {
	lanes := a.choice().Lanes
	few := 2*max(lanes, 2) + 1
	var fences []hashtest.Fence
	try := func(count int, length shape) {
		msgs := make([][]byte, count)
		for i := range msgs {
			n := length(r)
			if i == len(fences) {
				fences = append(fences, nil)
			}
			if fences[i] == nil || len(fences[i]) < n {
				fences[i] = hashtest.NewFence(t, n)
			}
			if n > 0 || r.coin() { // some empty ones are nil
				msgs[i] = fences[i].Place(r.bytes(n), r.coin())
			}
		}
		test(msgs)
	}
	for count := range few + 1 {
		for i := count % stride(4); i < 2*len(shapes); i += stride(8) {
			try(count, shapes[i%len(shapes)])
		}
	}
	for n := 0; n <= 260; n += stride(29) {
		try(2+n%(few-1), func(random) int { return n })
	}
	try(3, func(r random) int { return r.among(0, 100, 5000, veryLong) })
	if lanes == 1 {
		return // the rest is about filling lanes
	}

	// Equal messages on both sides of what one call of a kernel takes, and far past it.
	perLane := 64 << 10 / lanes
	for _, n := range []int{perLane + a.blockSize(), perLane, 3 * perLane}[:3/stride(3)] {
		try(lanes+1, func(r random) int { return n + r.IntN(40) })
	}
	try(100/stride(2), shapes[3])
	if hurried() {
		return
	}
	try(3, func(r random) int { return veryLong - r.IntN(300) })
	try(few, func(r random) int { return r.among(0, 100, 5000, 5000, veryLong/3) })

	// Very large batches are taken in windows. These messages share one buffer.
	data, msgs := r.bytes(mostMessages+600), make([][]byte, mostMessages)
	for i := range msgs {
		msgs[i] = data[i:][:r.IntN(1+[]int{70, 130, 600}[i%7/3])]
	}
	test(msgs)
	test(r.runs(data, 1000))
}

// runs returns at least so many slices of data, in runs of one length or of one
// number of blocks, with strays between them.
func (r random) runs(data []byte, count int) (msgs [][]byte) {
	for len(msgs) < count {
		n, spread := r.among(boundaryLength(r), r.IntN(1200)), r.among(1, 1, 8)
		for range r.among(1, 2, 15, 16, 17, 31, 32, 33, 70) {
			length := n + r.IntN(spread)
			msgs = append(msgs, data[r.IntN(len(data)-length):][:length])
		}
	}
	return msgs
}

// cut returns each message in so many parts, of which any may be empty. Parts
// keep no spare capacity.
func (r random) cut(msgs [][]byte, count int) [][][]byte {
	parts := make([][][]byte, count)
	for _, msg := range msgs {
		for p := range parts {
			n := len(msg)
			if p < count-1 {
				n = min(n, r.among(0, r.IntN(20), boundaryLength(r), r.IntN(n+1), max(0, n-r.IntN(3))))
			}
			parts[p], msg = append(parts[p], msg[:n:n]), msg[n:]
		}
	}
	return parts
}

// forOutput returns a way to get an empty slice with room for just n bytes,
// against a guard page.
func forOutput(t *testing.T, r random) func(n int) []byte {
	fence := hashtest.NewFence(t, mostMessages*64)
	return func(n int) []byte { return fence.Place(r.bytes(n), r.coin())[:0] }
}

func each(msgs [][]byte, sum func([]byte) []byte) (all []byte) {
	for _, msg := range msgs {
		all = append(all, sum(msg)...)
	}
	return all
}

func sums(hs []hash.Hash) (all []byte) {
	for _, h := range hs {
		all = h.Sum(all)
	}
	return all
}
