package shatest

import (
	"encoding"
	"encoding/binary"
	"hash"
	"slices"
	"testing"

	"github.com/hashcore/hashcore/internal/kernel"
)

// TestStates tests marshalled states.
func (algs Set) TestStates(t *testing.T) {
	t.Run("StatesMoveBothWays", algs.testStatesMoveBothWays)
	t.Run("LongStates", algs.testLongStates)
	t.Run("BadStateIsRefused", algs.testBadStateIsRefused)
}

func (algs Set) testStatesMoveBothWays(t *testing.T) {
	algs.ForEachStreamKernel(t, func(t *testing.T, a Algorithm, r Random) {
		msg, h := r.Bytes(maxLength), a.NewOurs()
		want := a.StandardSum(msg)
		for split := 0; split <= len(msg); split += QuickStep(7) {
			h.Reset() // This leaves old bytes in the buffer.
			ours, std := Marshal(WriteAll(h, msg[:split])), Marshal(WriteAll(a.NewStandard(), msg[:split]))
			WantEqual(t, "state", ours, std, split)
			appended, err := h.(encoding.BinaryAppender).AppendBinary(r.Bytes(300)[:0])
			if err != nil {
				t.Fatal(err)
			}
			WantEqual(t, "state appended to a used buffer", appended, std, split)
			WantEqual(t, "ours to standard", WriteAll(Restore(a.NewStandard(), ours), msg[split:]).Sum(nil), want, split)
			WantEqual(t, "standard to ours", WriteAll(Restore(h, std), msg[split:]).Sum(nil), want, split)
		}
	})
}

// A state with a large byte count stands in for having hashed that many bytes.
func (algs Set) testLongStates(t *testing.T) {
	algs.ForEachPlan(t, func(t *testing.T, a Algorithm, r Random) {
		for _, power := range []int{29, 31, 32, 61, 63, 64} {
			if power >= 61 && UsesBoringCrypto() {
				break // Its states lose the top three bits of the byte count.
			}
			for i, offset := range []int64{-300, -128, -64, -1, 0, 1, 64, 120} {
				if i%QuickStep(4) != 0 {
					continue
				}
				state := Marshal(WriteAll(a.NewStandard(), r.Bytes(255)))
				binary.BigEndian.PutUint64(state[len(state)-8:], uint64(1)<<power+uint64(offset))
				var msgs [][]byte
				var want []byte
				var streams []hash.Hash
				for _, n := range []int{0, 1, 55, 64, 120, 128, 299, 300, 301, 1000} {
					msg := r.Bytes(n)
					ours, std := WriteAll(Restore(a.NewOurs(), state), msg), WriteAll(Restore(a.NewStandard(), state), msg)
					WantEqual(t, "digest", ours.Sum(nil), std.Sum(nil), power, int(offset), n)
					WantEqual(t, "state", Marshal(ours), Marshal(std), power, int(offset), n)
					msgs, want, streams = append(msgs, msg), std.Sum(want), append(streams, Restore(a.NewOurs(), state))
				}
				WantEqual(t, "AppendBatch", a.AppendBatch(nil, Restore(a.NewOurs(), state), msgs), want, power, int(offset))
				WantEqual(t, "AppendBatchParts", a.AppendParts(nil, Restore(a.NewOurs(), state), r.SplitIntoParts(msgs, 3)...), want, power, int(offset))
				a.WriteBatch(streams, msgs)
				WantEqual(t, "WriteBatch", SumAll(streams), want, power, int(offset))

				// These chunks end with a whole block, so they all have the same block of padding.
				size := a.BlockSize() - int(offset)&(a.BlockSize()-1)
				src := r.Bytes(2 * kernel.MaxLanes * size)
				want = SumEach(slices.Collect(slices.Chunk(src, size)), func(chunk []byte) []byte { return WriteAll(Restore(a.NewStandard(), state), chunk).Sum(nil) })
				WantEqual(t, "AppendChunks", a.AppendChunks(nil, Restore(a.NewOurs(), state), src, size), want, power, int(offset))
			}
		}
	})
}

func (algs Set) testBadStateIsRefused(t *testing.T) {
	algs.ForEach(t, func(t *testing.T, a Algorithm, r Random) {
		good := Marshal(WriteAll(a.NewStandard(), r.Bytes(99)))
		bad := [][]byte{nil, append(slices.Clone(good), 0)}
		for n := range good {
			bad = append(bad, good[:n])
		}
		for _, other := range Algorithms {
			if other.Hash != a.Hash {
				bad = append(bad, Marshal(other.NewOurs()))
			}
		}
		h := WriteAll(a.NewOurs(), r.Bytes(170))
		before := Marshal(h)
		for i, state := range bad {
			err, want := Unmarshal(h, state), Unmarshal(a.NewStandard(), state)
			if err == nil || err.Error() != want.Error() {
				t.Fatalf("state %x: error %v, want %v", state, err, want)
			}
			WantEqual(t, "the digest after a bad state", Marshal(h), before, i)
		}
	})
}
