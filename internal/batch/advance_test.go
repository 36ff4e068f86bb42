package batch_test

import (
	"bytes"
	"encoding"
	"testing"

	"github.com/hashcore/hashcore/internal/batch"
	"github.com/hashcore/hashcore/internal/kernel"
	"github.com/hashcore/hashcore/internal/testing/hashtest"
	"github.com/hashcore/hashcore/internal/testing/shatest"
)

// Each lane starts from the standard library's state before its chunk, and must end in the
// state after it.
func TestAdvanceChunks(t *testing.T) {
	counts := map[int][]int{16 << 10: {0, 1, 2, 5, kernel.MaxLanes}}
	for count := range kernel.MaxLanes + 2 {
		counts[128], counts[1024] = append(counts[128], count), append(counts[1024], count)
	}
	src := shatest.NewRandom(1).Bytes(kernel.MaxLanes * 16 << 10)
	hashtest.EachPlan(t, func(t *testing.T) {
		for _, a := range []kernel.Algorithm{kernel.SHA224, kernel.SHA256, kernel.SHA384, kernel.SHA512} {
			for size, counts := range counts {
				h := a.Hash().New()
				states := make([]kernel.Lane, counts[len(counts)-1]+1)
				states[0].State = *a.IV()
				for i := range len(states) - 1 {
					h.Write(src[i*size:][:size])
					marshaled := shatest.Must(h.(encoding.BinaryMarshaler).MarshalBinary())
					copy(states[i+1].State[:a.StateSize()], marshaled[kernel.IdentifierSize:])
				}
				for _, count := range counts {
					lanes := append([]kernel.Lane(nil), states[:count]...)
					batch.AdvanceChunks(a, lanes, src, size)
					for i := range lanes {
						if !bytes.Equal(lanes[i].State[:a.StateSize()], states[i+1].State[:a.StateSize()]) {
							t.Fatalf("%v, %d chunks of %d bytes: lane %d has the wrong state", a.Hash(), count, size, i)
						}
					}
				}
			}
		}
	})
}
