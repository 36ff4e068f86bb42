package kernel_test

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"github.com/hashcore/hashcore/internal/hashtest"
	"github.com/hashcore/hashcore/internal/kernel"
)

// Each lane has padding code of its own, with a path for each length. So every
// length meets both guard pages in every lane, which random batches cannot promise.
func TestLanesKeepWithinEachMessage(t *testing.T) {
	fence := hashtest.NewGuardedBuffer(t, 2*kernel.MaxBlockSize)
	rand.NewChaCha8([32]byte{}).Read(fence)
	for id := range kernel.Usable(kernel.Active().CPU.Features) {
		a := id.Info().Family.Untruncated()
		msgs, want := make([][]byte, id.Info().Lanes), a.Hash().New()
		out := make([]byte, len(msgs)*a.Size())
		for n := range 2 * a.BlockSize() {
			for _, msg := range [][]byte{fence[:n], fence[len(fence)-n:]} {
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
