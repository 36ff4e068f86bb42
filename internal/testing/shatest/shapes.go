package shatest

import (
	"testing"

	"github.com/hashcore/hashcore/internal/kernel"
	"github.com/hashcore/hashcore/internal/testing/hashtest"
)

const (
	// VeryLong is a length that takes more than two kernel calls.
	VeryLong = 140_000
	// maxMessages is more than a batch call checks or sorts in one step.
	maxMessages = 4300
)

// A lengthChooser draws the length of one message of a batch.
type lengthChooser func(r Random) int

// BoundaryLength returns a length near the end of a block, or near where its padding
// needs another block.
func BoundaryLength(r Random) int {
	return max(0, 64*r.IntN(6)+[]int{-17, -16, -9, -8, -1, 0, 0, 1}[r.IntN(8)])
}

var lengthChoosers = []lengthChooser{
	BoundaryLength,
	func(r Random) int { return r.IntN(40) },
	func(r Random) int { return r.IntN(1100) },
	func(r Random) int { return []int{0, BoundaryLength(r), r.IntN(3000)}[r.IntN(3)] },
}

// ForEachBatch calls test with many batches: of every small count with each kind of
// lengths, of equal lengths, with very long messages, and of thousands of messages.
// Except in the largest batches, each message has its own data and lies next to a guard page.
func ForEachBatch(t *testing.T, a Algorithm, r Random, test func(msgs [][]byte)) {
	lanes := a.Plan().Lanes
	few := 2*max(lanes, 2) + 1
	var buffers []hashtest.GuardedBuffer
	try := func(count int, length lengthChooser) {
		msgs := make([][]byte, count)
		for i := range msgs {
			n := length(r)
			if i == len(buffers) {
				buffers = append(buffers, nil)
			}
			if buffers[i] == nil || len(buffers[i]) < n {
				buffers[i] = hashtest.NewGuardedBuffer(t, n)
			}
			if n > 0 || r.Bool() { // Some empty messages stay nil.
				msgs[i] = buffers[i].Place(r.Bytes(n), r.Bool())
			}
		}
		test(msgs)
	}
	for count := range few + 1 {
		for i := count % QuickStep(4); i < 2*len(lengthChoosers); i += QuickStep(8) {
			try(count, lengthChoosers[i%len(lengthChoosers)])
		}
	}
	for n := 0; n <= 260; n += QuickStep(29) {
		try(2+n%(few-1), func(Random) int { return n })
	}
	try(3, func(r Random) int { return r.OneOf(0, 100, 5000, VeryLong) })
	if lanes == 1 {
		return // The remaining batches only test how lanes are filled.
	}

	// These lengths are just above, at, and far above what one kernel call takes.
	perLane := 64 << 10 / lanes
	for _, n := range []int{perLane + a.BlockSize(), perLane, 3 * perLane}[:3/QuickStep(3)] {
		try(lanes+1, func(r Random) int { return n + r.IntN(40) })
	}
	try(100/QuickStep(2), lengthChoosers[3])
	try(2*kernel.MaxLanes, func(Random) int { return 20 }) // more than are truncated at a time
	if IsQuickRun() {
		return
	}
	try(3, func(r Random) int { return VeryLong - r.IntN(300) })
	try(few, func(r Random) int { return r.OneOf(0, 100, 5000, 5000, VeryLong/3) })

	// A very large batch is handled a part at a time. These messages share one buffer.
	data, msgs := r.Bytes(maxMessages+600), make([][]byte, maxMessages)
	for i := range msgs {
		msgs[i] = data[i:][:r.IntN(1+[]int{70, 130, 600}[i%7/3])]
	}
	test(msgs)
	test(r.RunsOfSimilarLength(data, 1000))
}

// RunsOfSimilarLength returns at least count slices of data. They come in runs that have
// one length or nearly so, and some runs are only one or two messages long.
func (r Random) RunsOfSimilarLength(data []byte, count int) (msgs [][]byte) {
	for len(msgs) < count {
		n, spread := r.OneOf(BoundaryLength(r), r.IntN(1200)), r.OneOf(1, 1, 8)
		for range r.OneOf(1, 2, 15, 16, 17, 31, 32, 33, 70) {
			length := n + r.IntN(spread)
			msgs = append(msgs, data[r.IntN(len(data)-length):][:length])
		}
	}
	return msgs
}

// SplitIntoParts splits each message into count parts, as AppendBatchParts takes them.
// Any part may be empty, and none has spare capacity.
func (r Random) SplitIntoParts(msgs [][]byte, count int) [][][]byte {
	parts := make([][][]byte, count)
	for _, msg := range msgs {
		for p := range parts {
			n := len(msg)
			if p < count-1 {
				n = min(n, r.OneOf(0, r.IntN(20), BoundaryLength(r), r.IntN(n+1), max(0, n-r.IntN(3))))
			}
			parts[p], msg = append(parts[p], msg[:n:n]), msg[n:]
		}
	}
	return parts
}

// GuardedOutput returns a function that gives an empty slice with room for exactly n
// bytes, next to a guard page.
func GuardedOutput(t *testing.T, r Random) func(n int) []byte {
	buffer := hashtest.NewGuardedBuffer(t, maxMessages*64)
	return func(n int) []byte { return buffer.Place(r.Bytes(n), r.Bool())[:0] }
}
