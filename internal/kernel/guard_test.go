package kernel_test

import (
	"bytes"
	"math/rand/v2"
	"testing"
	"unsafe"

	"github.com/hashcore/hashcore/internal/kernel"
	"github.com/hashcore/hashcore/internal/testing/hashtest"
)

// The padding code has a path for each length, and some kernels have a copy of it for each
// lane. So this test puts every length against both guard pages in every lane, which random
// batches might miss. Nil and empty messages, and blocks that cross from one page into
// the next, have paths of their own in AVX-512.
func TestLanesKeepWithinEachMessage(t *testing.T) {
	const pageSize = 4096
	guarded := hashtest.NewGuardedBuffer(t, 2*pageSize)
	rand.NewChaCha8([32]byte{}).Read(guarded)
	for id := range kernel.Usable(kernel.Active().CPU.Features) {
		a := id.Info().Family.Untruncated()
		msgs, want := make([][]byte, id.Info().Lanes), a.Hash().New()
		out := make([]byte, len(msgs)*a.Size())
		for n := range 2 * a.BlockSize() {
			placements := [][]byte{guarded[:n], guarded[len(guarded)-n:], guarded[pageSize-n/2:][:n]}
			if n == 0 {
				placements = append(placements, nil)
			}
			for _, msg := range placements {
				for i := range msgs {
					msgs[i] = msg
				}
				kernel.FinishLanes(id, a, out, []kernel.Lane{{State: *a.IV()}}, msgs, a.PaddedBlocks(n), nil)
				want.Reset()
				if want.Write(msg); !bytes.Equal(out, bytes.Repeat(want.Sum(nil), len(msgs))) {
					t.Fatalf("%v: wrong digests of %d bytes", id, n)
				}
			}
		}
	}
}

// A kernel reads the slice headers of the messages that it prefetches, which may lie between
// the length and the capacity of its list. Here that capacity ends at a guard page.
func TestLanesKeepWithinTheListOfMessages(t *testing.T) {
	const headerSize, blocks = int(unsafe.Sizeof([]byte{})), 4
	const mostMessages = 3*kernel.MaxLanes + 1
	guarded := hashtest.Overrun(t, mostMessages*headerSize, mostMessages*headerSize+1)
	all := unsafe.Slice((*[]byte)(unsafe.Pointer(&guarded[0])), mostMessages)
	// The garbage collector does not look at the list, so the message must not be on the heap.
	data := hashtest.NewGuardedBuffer(t, blocks*kernel.MaxBlockSize)
	rand.NewChaCha8([32]byte{}).Read(data)
	for id := range kernel.Usable(kernel.Active().CPU.Features) {
		a, lanes := id.Info().Family.Untruncated(), id.Info().Lanes
		msg, want := data[:(blocks-1)*a.BlockSize()], a.Hash().New()
		want.Write(msg)
		for capacity := 1; capacity <= 3*lanes+1; capacity++ {
			for _, count := range []int{1, (capacity + 1) / 2, capacity} {
				list := all[len(all)-capacity:]
				clear(list)
				for i := range count {
					list[i] = msg
				}
				out := make([]byte, count*a.Size())
				kernel.FinishLanes(id, a, out, []kernel.Lane{{State: *a.IV()}}, list[:count], blocks, nil)
				if !bytes.Equal(out, bytes.Repeat(want.Sum(nil), count)) {
					t.Fatalf("%v: wrong digests of %d messages in a list with room for %d", id, count, capacity)
				}
			}
		}
	}
}
