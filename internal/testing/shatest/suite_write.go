package shatest

import (
	stdhmac "crypto/hmac"
	"crypto/md5"
	"hash"
	"slices"
	"testing"

	"github.com/hashcore/hashcore/hmac"
	"github.com/hashcore/hashcore/internal/kernel"
	"github.com/hashcore/hashcore/internal/testing/hashtest"
)

// TestWriteBatch tests WriteBatch.
func (algs Set) TestWriteBatch(t *testing.T) {
	t.Run("WriteBatch", algs.testWriteBatch)
	t.Run("WriteBatchOfLongChunks", algs.testWriteBatchOfLongChunks)
	t.Run("WriteBatchOfTwoLongGroups", algs.testWriteBatchOfTwoLongGroups)
}

func (algs Set) testWriteBatch(t *testing.T) {
	algs.ForEachPlan(t, func(t *testing.T, a Algorithm, r Random) {
		ForEachBatch(t, a, r, func(chunks [][]byte) {
			repeats, otherHashes, keyed := r.Bool(), r.IntN(3) == 0, r.Bool()
			var ours, std []hash.Hash
			for i := range chunks {
				kind, other := r.IntN(8), Algorithms[r.IntN(len(Algorithms))]
				head := r.Bytes([]int{0, BoundaryLength(r), r.IntN(300)}[r.IntN(3)])
				var x, y hash.Hash
				switch earlier := i - 1 - r.IntN(10); {
				case repeats && kind < 3 && earlier >= 0:
					x, y = ours[earlier], std[earlier]
				case otherHashes && kind == 3 && earlier >= 0:
					x, y = Wrapper{Hash: ours[earlier]}, std[earlier]
				case otherHashes && kind == 4:
					x, y = md5.New(), md5.New()
				case otherHashes && kind == 5:
					x, y = other.NewOurs(), other.NewStandard()
				case otherHashes && kind == 6:
					x, y = hmac.New(other.NewOurs, head), stdhmac.New(other.NewStandard, head)
				case keyed && kind%2 == 0:
					x, y = a.NewKey(head).New(), stdhmac.New(a.NewStandard, head)
				case keyed && kind != 7:
					x, y = hmac.New(a.NewOurs, head), stdhmac.New(a.NewStandard, head)
				default:
					x, y = a.NewOurs(), a.NewStandard()
				}
				ours, std = append(ours, WriteAll(x, head)), append(std, WriteAll(y, head))
			}
			for range 2 {
				a.WriteBatch(ours, chunks)
				for i, h := range std {
					h.Write(chunks[i])
				}
				WantEqual(t, "batch of", SumAll(ours), SumAll(std), len(chunks))
			}
		})
	})
}

// The streams have every number of buffered bytes, and the chunks are long enough to run
// in lanes under any plan.
func (algs Set) testWriteBatchOfLongChunks(t *testing.T) {
	algs.ForEachPlan(t, func(t *testing.T, a Algorithm, r Random) {
		size := a.BlockSize()
		data := hashtest.NewGuardedBuffer(t, 3000).Place(r.Bytes(3000), true)
		var ours, std []hash.Hash
		for n := 0; n <= size; n += QuickStep(4) {
			ours, std = append(ours, WriteAll(a.NewKey(data[:n]).New(), data[:n])), append(std, WriteAll(stdhmac.New(a.NewStandard, data[:n]), data[:n]))
		}
		ours, std = append(ours, ours[len(ours)-3:]...), append(std, std[len(std)-3:]...)
		for _, shorter := range []lengthChooser{func(Random) int { return 0 }, BoundaryLength, func(r Random) int { return r.OneOf(0, 3000-size, 2999) }} {
			chunks := make([][]byte, len(ours))
			for i, h := range std {
				chunks[i] = data[shorter(r):]
				h.Write(chunks[i])
			}
			a.WriteBatch(ours, chunks)
			WantEqual(t, "MACs", SumAll(ours), SumAll(std))
		}
		ours[1].Reset()
		std[1].Reset()
		WantEqual(t, "after Reset", SumAll(ours), SumAll(std))
	})
}

// The streams have different states, and fill the lanes twice. Each group of equal chunks is
// too long for one call of a kernel.
func (algs Set) testWriteBatchOfTwoLongGroups(t *testing.T) {
	algs.ForEachPlan(t, func(t *testing.T, a Algorithm, r Random) {
		lanes := a.Plan().Lanes
		chunk := r.Bytes((kernel.MaxCallBytes/a.BlockSize() + 2*kernel.MaxLanes) / lanes * a.BlockSize())
		var ours []hash.Hash
		var want []byte
		for range 2 * lanes {
			head := r.Bytes(a.BlockSize())
			ours, want = append(ours, WriteAll(a.NewOurs(), head)), append(want, a.StandardSum(head, chunk)...)
		}
		a.WriteBatch(ours, slices.Repeat([][]byte{chunk}, len(ours)))
		WantEqual(t, "digests", SumAll(ours), want)
	})
}
