package digest_test

import (
	"testing"

	"github.com/hashcore/hashcore/internal/testing/hashtest"
	"github.com/hashcore/hashcore/internal/testing/shatest"
)

// Write passes only whole blocks to a kernel, so splitting a message tests the buffer.
func TestEverySplit(t *testing.T) {
	shatest.Algorithms.ForEach(t, func(t *testing.T, a shatest.Algorithm, r shatest.Random) {
		in, h, got := hashtest.NewGuardedBuffer(t, 4*a.BlockSize()), a.NewOurs(), make([]byte, a.Size())
		for n := 0; n <= 4*a.BlockSize(); n += shatest.QuickStep(41) {
			msg := in.Place(r.Bytes(n), r.Bool())
			want := a.StandardSum(msg)
			for split := range n + 1 {
				h.Reset()
				shatest.WantEqual(t, "length and split", shatest.WriteAll(h, msg[:split], msg[split:]).Sum(got[:0]), want, n, split)
			}
		}
	})
}
