package shatest

import (
	"bytes"
	"crypto"
	"crypto/md5"
	"hash"
	"slices"
	"testing"

	"github.com/hashcore/hashcore/hmac"
	"github.com/hashcore/hashcore/internal/testing/hashtest"
)

// TestBatches tests the batch calls that return digests.
func (algs Set) TestBatches(t *testing.T) {
	t.Run("SumBatch", algs.testSumBatch)
	t.Run("AppendBatch", algs.testAppendBatch)
	t.Run("AppendBatchParts", algs.testAppendBatchParts)
	t.Run("PartsMeetAnywhere", algs.testPartsMeetAnywhere)
	t.Run("EveryPrefixLength", algs.testEveryPrefixLength)
	t.Run("BatchRefusesBadArguments", algs.testBatchRefusesBadArguments)
}

func (algs Set) testSumBatch(t *testing.T) {
	algs.ForEachPlan(t, func(t *testing.T, a Algorithm, r Random) {
		output := GuardedOutput(t, r)
		ForEachBatch(t, a, r, func(msgs [][]byte) {
			want := SumEach(msgs, func(msg []byte) []byte { return a.StandardSum(msg) })
			got := output(len(want))[:len(want)]
			a.SumBatch(got, msgs)
			WantEqual(t, "batch of", got, want, len(msgs))
		})
	})
}

func (algs Set) testAppendBatch(t *testing.T) {
	algs.ForEachPlan(t, func(t *testing.T, a Algorithm, r Random) {
		output := GuardedOutput(t, r)
		ForEachBatch(t, a, r, func(msgs [][]byte) {
			head := r.Bytes([]int{0, 1, BoundaryLength(r), r.IntN(300)}[r.IntN(4)])
			want := SumEach(msgs, func(msg []byte) []byte { return a.StandardSum(head, msg) })
			prefix := WriteAll(a.NewOurs(), head)
			WantEqual(t, "count and prefix", a.AppendBatch(output(len(want)), prefix, msgs), want, len(msgs), len(head))
			std := WriteAll(a.NewStandard(), head)
			WantEqual(t, "the prefix afterwards", Marshal(prefix), Marshal(std))
			WantEqual(t, "standard prefix", a.AppendBatch([]byte("x"), std, msgs), slices.Concat([]byte("x"), want), len(msgs), len(head))
		})
	})
}

func (algs Set) testAppendBatchParts(t *testing.T) {
	algs.ForEachPlan(t, func(t *testing.T, a Algorithm, r Random) {
		output := GuardedOutput(t, r)
		ForEachBatch(t, a, r, func(msgs [][]byte) {
			head, parts := r.Bytes(r.OneOf(0, 0, 1, BoundaryLength(r))), r.SplitIntoParts(msgs, r.OneOf(1, 2, 2, 3, 7))
			want := SumEach(msgs, func(msg []byte) []byte { return a.StandardSum(head, msg) })
			WantEqual(t, "count, prefix and parts", a.AppendParts(output(len(want)), WriteAll(a.NewOurs(), head), parts...), want, len(msgs), len(head), len(parts))
		})
		WantEqual(t, "no parts", a.AppendParts([]byte("x"), a.NewOurs()), []byte("x"))
	})
}

// The parts of a message may meet at any offset in a block. Each part lies next to a guard
// page, and the batch has longer messages too, so that it runs in lanes.
func (algs Set) testPartsMeetAnywhere(t *testing.T) {
	algs.ForEachPlan(t, func(t *testing.T, a Algorithm, r Random) {
		size, count := a.BlockSize(), a.Plan().Lanes+1
		heads, bodies, tails := hashtest.NewGuardedBuffer(t, 300), hashtest.NewGuardedBuffer(t, 3000), hashtest.NewGuardedBuffer(t, 300)
		for n := 0; n <= 2*size+1; n += QuickStep(21) {
			head, body, tail := heads.Place(r.Bytes(n), r.Bool()), bodies.Place(r.Bytes(3000), true), tails.Place(r.Bytes(size+1), true)
			var parts [3][][]byte
			var want []byte
			for i := range count {
				// The body ends a block, or is one byte or a length field from doing so.
				length := r.OneOf(1, 2, 2000/size+3)*size - n%size + r.OneOf(0, 0, 1, -1, -size/8, -size/8-1)
				x, y := body[len(body)-max(0, length):], tail[r.OneOf(0, 1, size, size+1, size+1):]
				parts[0], parts[1], parts[2] = append(parts[0], head[i%2*n/2:]), append(parts[1], x), append(parts[2], y)
				want = append(want, a.StandardSum(parts[0][i], x, y)...)
			}
			WantEqual(t, "header of", a.AppendParts(nil, a.NewOurs(), parts[:]...), want, n)
		}
	})
}

func (algs Set) testEveryPrefixLength(t *testing.T) {
	algs.ForEachPlan(t, func(t *testing.T, a Algorithm, r Random) {
		size, data := a.BlockSize(), r.Bytes(3000)
		for n := 0; n <= 2*size+1; n += QuickStep(21) {
			head := r.Bytes(n)
			// The first batch has equal messages that end at or just before the end of a
			// block. The second has messages of mixed lengths.
			msgs := make([][]byte, max(16, a.Plan().Lanes)+1)
			for i := range msgs {
				msgs[i] = data[i:][:2*size-n%size-n%3*4]
			}
			for _, msgs := range [][][]byte{msgs, {data, data[:0], data[1:2100], data[:n], data[:size-n%size], data[5:1500]}} {
				want := SumEach(msgs, func(msg []byte) []byte { return a.StandardSum(head, msg) })
				WantEqual(t, "prefix and count", a.AppendBatch(nil, WriteAll(a.NewOurs(), head), msgs), want, n, len(msgs))
			}
		}
	})
}

// A marshalingWrapper marshals to a valid state, but its Sum could compute anything.
type marshalingWrapper struct{ hash.Hash }

func (w marshalingWrapper) MarshalBinary() ([]byte, error) { return Marshal(w.Hash), nil }

func (algs Set) testBatchRefusesBadArguments(t *testing.T) {
	algs.ForEach(t, func(t *testing.T, a Algorithm, r Random) {
		msgs, out := [][]byte{{1}, {2}}, r.Bytes(3*a.Size())
		before := bytes.Clone(out)
		WantPanic(t, "different lengths", func() { a.SumBatch(out, msgs) })
		WantPanic(t, "different lengths", func() { a.SumBatch(out[:a.Size()], msgs) })

		other := SHA1
		if a.Hash == crypto.SHA1 {
			other = SHA256
		}
		for _, prefix := range []hash.Hash{nil, md5.New(), other.NewOurs(), other.NewStandard(), Wrapper{Hash: a.NewOurs()},
			&marshalingWrapper{a.NewOurs()}, hmac.New(a.NewOurs, nil), hmac.New(a.NewStandard, nil)} {
			WantPanic(t, "prefix is", func() { a.AppendBatch(out[:0], prefix, msgs) })
			WantPanic(t, "prefix is", func() { a.AppendParts(out[:0], prefix, msgs, msgs) })
			WantPanic(t, "prefix is", func() { a.AppendParts(out[:0], prefix) })
			WantPanic(t, "prefix is", func() { a.AppendChunks(out[:0], prefix, msgs[0], 1) })
			WantPanic(t, "prefix is", func() { a.AppendChunksFrom(out[:0], prefix, bytes.NewReader(msgs[0]), 1) })
			WantPanic(t, "prefix is", func() { a.AppendChunksAt(out[:0], prefix, bytes.NewReader(msgs[0]), 1, 1) })
		}
		WantPanic(t, "parts[0] and parts[2] have different lengths, 2 and 1", func() { a.AppendParts(out[:0], a.NewOurs(), msgs, msgs, msgs[:1]) })
		WantPanic(t, "parts[0] and parts[1] have different lengths, 0 and 2", func() { a.AppendParts(out[:0], a.NewOurs(), nil, msgs) })
		WantEqual(t, "dst", out, before)

		h := a.NewOurs()
		WantPanic(t, "different lengths", func() { a.WriteBatch([]hash.Hash{h}, msgs) })
		WantPanic(t, "hs[1] is nil", func() { a.WriteBatch([]hash.Hash{h, nil}, msgs) })
		many := append(slices.Repeat([]hash.Hash{h}, 4200), nil)
		WantPanic(t, "hs[4200] is nil", func() { a.WriteBatch(many, slices.Repeat(msgs[:1], len(many))) })
		WantEqual(t, "stream", h.Sum(nil), a.StandardSum())
	})
}
