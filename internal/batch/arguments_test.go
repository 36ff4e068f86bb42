package batch_test

import (
	"bytes"
	"math/bits"
	"slices"
	"testing"

	"github.com/hashcore/hashcore/hmac"
	"github.com/hashcore/hashcore/internal/testing/shatest"
)

// batchCalls returns each batch call that writes digests, adapted to write them to out.
func batchCalls(a shatest.Algorithm) map[string]func(out []byte, msgs [][]byte) {
	return map[string]func([]byte, [][]byte){
		"SumBatch": a.SumBatch,
		"AppendBatch": func(out []byte, msgs [][]byte) {
			a.AppendBatch(out[:0], shatest.WriteAll(a.NewOurs(), []byte{1}), msgs)
		},
		"Key.AppendBatch": func(out []byte, msgs [][]byte) { a.NewKey([]byte("key")).AppendBatch(out[:0], msgs) },
		"hmac.AppendBatch": func(out []byte, msgs [][]byte) {
			hmac.AppendBatch(out[:0], slices.Repeat([]*hmac.Key{a.NewKey(nil)}, len(msgs)), msgs)
		},
		"the first of parts": func(out []byte, msgs [][]byte) {
			a.AppendParts(out[:0], a.NewOurs(), msgs, slices.Repeat([][]byte{{1}}, len(msgs)))
		},
		"the last of parts": func(out []byte, msgs [][]byte) { a.AppendParts(out[:0], a.NewOurs(), make([][]byte, len(msgs)), msgs) },
	}
}

func TestBatchInPlace(t *testing.T) {
	shatest.Algorithms.ForEachPlan(t, func(t *testing.T, a shatest.Algorithm, r shatest.Random) {
		for name, call := range batchCalls(a) {
			for count := 1; count <= 70; count += 3 * shatest.QuickStep(6) {
				// The first and last messages reach out beyond the digests.
				buf := r.Bytes(200 + count*a.Size() + 200)
				out := buf[200 : len(buf)-200]
				msgs := slices.Collect(slices.Chunk(out, a.Size()))
				msgs[0], msgs[count-1] = buf[:200+a.Size()], buf[len(buf)-200-a.Size():]
				want := make([]byte, len(out))
				call(want, msgs)
				call(out, msgs)
				shatest.WantEqual(t, name, out, want, count)
			}
		}
	})
}

func TestBatchRefusesOverlap(t *testing.T) {
	shatest.Algorithms.ForEach(t, func(t *testing.T, a shatest.Algorithm, r shatest.Random) {
		count := 4200 / shatest.QuickStep(100) // more than is checked in one step
		size := a.Size()
		buf := r.Bytes((count + 2) * size)
		before, out := bytes.Clone(buf), buf[size:][:count*size]
		for name, call := range batchCalls(a) {
			for i, msg := range map[int][]byte{
				0: out[:size+1], 1: out[size-1 : 2*size], 2: buf[:size+1], 3: buf, 4: buf[len(buf)-size-1:], count - 1: out[:1],
			} {
				msgs := make([][]byte, count)
				msgs[i] = msg
				shatest.WantPanic(t, "overlaps", func() { call(out, msgs) })
				shatest.WantEqual(t, name+" wrote", buf, before, i)
			}
		}
		// A message may lie right next to the digests, and an empty one may lie anywhere.
		msgs := [][]byte{buf[3*size:], buf[:size]}
		a.SumBatch(out[:2*size], msgs)
		shatest.WantEqual(t, "neighbours", out[:2*size], slices.Concat(a.StandardSum(msgs[0]), a.StandardSum(msgs[1])))
		a.SumBatch(out[:2*size], [][]byte{out[size+1 : size+1], out[1:1]})
		shatest.WantEqual(t, "empty messages", out[:2*size], slices.Concat(a.StandardSum(), a.StandardSum()))
	})
}

func TestBatchKeepsALongDst(t *testing.T) {
	a, dst := shatest.SHA256, shatest.NewRandom(7).Bytes(700_001)
	shatest.WantEqual(t, "grown", a.AppendBatch(dst, a.NewOurs(), [][]byte{nil}), slices.Concat(dst, a.StandardSum()))
}

func TestBatchTooLargeForASlice(t *testing.T) {
	if bits.UintSize != 32 {
		t.Skip("only a 32-bit length can overflow")
	}
	a, msgs := shatest.SHA512, make([][]byte, 1<<26)
	shatest.WantPanic(t, "too many messages", func() { a.AppendBatch(nil, a.NewOurs(), msgs) })
	shatest.WantPanic(t, "too many messages", func() { a.NewKey(nil).AppendBatch(nil, msgs) })
	shatest.WantPanic(t, "too many messages", func() { a.AppendChunks(nil, a.NewOurs(), make([]byte, len(msgs)), 1) })
	shatest.WantPanic(t, "different lengths", func() { a.SumBatch(nil, msgs) })
}
