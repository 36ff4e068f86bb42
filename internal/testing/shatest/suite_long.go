package shatest

import (
	"bytes"
	"hash"
	"math"
	"slices"
	"testing"

	"github.com/hashcore/hashcore/internal/testing/hashtest"
)

// TestBeyond4GiB hashes one slice of more than 4 GiB as a one-shot, as a stream and in
// lanes. Most of the slice is untouched zero pages, so it takes little real memory.
func (algs Set) TestBeyond4GiB(t *testing.T) {
	hashtest.NeedLong(t)
	size := int(min(math.MaxInt, 1<<32+1<<20+77))
	if size == math.MaxInt {
		t.Skip("no slice is that long on a 32-bit machine")
	}
	r, data := NewRandom(6), make([]byte, size)
	for i := 0; i < size; i += 1 + r.IntN(1<<21) {
		data[i] = byte(r.Uint32())
	}
	a := OnePerFamily[algs[0].Family] // One algorithm of the family is enough.
	want := a.StandardSum(data)
	Set{a}.ForEachPlan(t, func(t *testing.T, a Algorithm, _ Random) {
		WantEqual(t, "one-shot", a.Sum(data), want)
		if a.Plan().Lanes == 1 {
			return // Without lanes, the other calls use the same loop.
		}
		// This many messages keep a kernel with lanes in use to the end.
		count := a.Plan().MinBatch
		wants, streams, chunks := slices.Repeat(want, count), []hash.Hash{}, [][]byte{}
		for i := range count {
			streams, chunks = append(streams, WriteAll(a.NewOurs(), data[:i*999])), append(chunks, data[i*999:])
		}
		a.WriteBatch(streams, chunks)
		WantEqual(t, "WriteBatch", SumAll(streams), wants)
	})
	// These calls use the kernels as the ones above do, so one plan is enough for them.
	t.Run("native calls", func(t *testing.T) {
		count := a.Plan().MinBatch
		WantEqual(t, "AppendBatchParts", a.AppendParts(nil, WriteAll(a.NewOurs(), data[:5]),
			slices.Repeat([][]byte{data[5 : size-999]}, count), slices.Repeat([][]byte{data[size-999:]}, count)), slices.Repeat(want, count))
		WantEqual(t, "stream", WriteAll(a.NewOurs(), data[:5], data[5:]).Sum(nil), want)
		WantEqual(t, "AppendChunks", a.AppendChunks(nil, a.NewOurs(), data, size), want)
		WantEqual(t, "AppendChunksAt", Must(a.AppendChunksAt(nil, a.NewOurs(), bytes.NewReader(data), int64(size), size)), want)
	})
}
