package batch_test

import (
	"slices"
	"testing"

	"github.com/hashcore/hashcore/internal/testing/hashtest"
	"github.com/hashcore/hashcore/internal/testing/shatest"
)

// Messages whose parts have equal lengths are copied by fixed moves, padded once for many
// rounds, or hashed in two steps if they are long. The last part of all ends at a guard page.
func TestManyJoinedMessagesOfOneLength(t *testing.T) {
	shatest.Algorithms.ForEachPlan(t, func(t *testing.T, a shatest.Algorithm, r shatest.Random) {
		const mostMessages, longest = 200, 5000
		headers := r.Bytes(mostMessages + 2*a.BlockSize())
		data := hashtest.NewGuardedBuffer(t, mostMessages+longest).Place(r.Bytes(mostMessages+longest), true)
		for headerLength := 0; headerLength <= a.BlockSize()+1; headerLength += shatest.QuickStep(13) {
			count, length := r.OneOf(33, 130, mostMessages), r.OneOf(r.IntN(70), shatest.BoundaryLength(r))
			if r.IntN(3) == 0 {
				count, length = r.OneOf(3, 17, 33), r.OneOf(900, 1024, 4096)+r.IntN(a.BlockSize())
			}
			prefix := r.Bytes(r.OneOf(0, 0, 1, a.BlockSize()+7))
			var parts [2][][]byte
			var want []byte
			for i := range count {
				header, body := headers[i:][:headerLength], data[len(data)-length-i:][:length]
				parts[0], parts[1] = append(parts[0], slices.Clip(header)), append(parts[1], slices.Clip(body))
				want = append(want, a.StandardSum(prefix, header, body)...)
			}
			got := a.AppendParts(nil, shatest.WriteAll(a.NewOurs(), prefix), parts[:]...)
			shatest.WantEqual(t, "count, prefix, header and body", got, want, count, len(prefix), headerLength, length)
		}
	})
}
