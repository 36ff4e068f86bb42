package kernel_test

import (
	"bytes"
	"math/rand/v2"
	"testing"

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
