package shatest

import (
	"bytes"
	"crypto"
	"math"
	"slices"
	"testing"

	"github.com/hashcore/hashcore/internal/kernel"
	"github.com/hashcore/hashcore/internal/testing/hashtest"
)

// TestChunks tests the calls that cut their input into chunks.
func (algs Set) TestChunks(t *testing.T) {
	t.Run("AppendChunks", algs.testAppendChunks)
	t.Run("ManyChunks", algs.testManyChunks)
	t.Run("ChunksAroundTheReadBuffer", algs.testChunksAroundTheReadBuffer)
	t.Run("ChunksRefuseMisuse", algs.testChunksRefuseMisuse)
}

func (algs Set) testAppendChunks(t *testing.T) {
	algs.ForEachPlan(t, func(t *testing.T, a Algorithm, r Random) {
		in, output, lanes := hashtest.NewGuardedBuffer(t, (2*kernel.MaxLanes+3)*260), GuardedOutput(t, r), a.Plan().Lanes
		for size := 1; size <= 260; size += QuickStep(37) {
			head, count := r.Bytes(r.OneOf(0, 0, 1, BoundaryLength(r))), r.OneOf(r.IntN(4), r.IntN(2*lanes+2), 2*lanes+r.IntN(3))
			src := in.Place(r.Bytes(count*size+r.OneOf(0, 0, 1, size-1, r.IntN(size))), r.Bool())
			want := a.StandardChunks(head, src, size)
			WantEqual(t, "standard prefix", a.AppendChunks(output(len(want)), WriteAll(a.NewStandard(), head), src, size), want, len(head), len(src), size)
			CheckChunks(t, a, head, src, size)
		}
		for _, size := range []int{1, math.MaxInt - 1, math.MaxInt} {
			CheckChunks(t, a, nil, nil, size)
			CheckChunks(t, a, nil, r.Bytes(3), size)
		}
	})
}

// When chunks are hashed in place, a digest overwrites earlier chunks, so those must
// have been read by then.
func (algs Set) testManyChunks(t *testing.T) {
	algs.ForEachPlan(t, func(t *testing.T, a Algorithm, r Random) {
		for _, c := range []struct{ size, count int }{
			{a.Size() + 1, 100}, {2 * a.Size(), 200},
			{a.Size(), 4096}, {a.Size() + 1, 1100}, {65, 4100}, {3 * a.Size(), 33}, {1000, 130}, {4096, 35}, {5000, 65},
		}[:9/QuickStep(4)] {
			if c.count > 200 && a.Plan().Lanes == 1 {
				c.count /= 10
			}
			CheckChunks(t, a, r.Bytes(r.IntN(2)), r.Bytes(c.size*c.count+r.OneOf(0, 1, c.size-1)), c.size)
		}
	})
}

func (algs Set) testChunksAroundTheReadBuffer(t *testing.T) {
	algs.ForEachPlan(t, func(t *testing.T, a Algorithm, r Random) {
		lanes := a.Plan().Lanes
		if testing.Short() && a.Hash != crypto.SHA256 {
			t.Skip("one algorithm is enough for -short")
		}
		all := lanes * ReadSize
		cases := []struct{ length, size int }{
			{all + lanes + 1, ReadSize + 1}, // the last chunk is one byte
			{all, ReadSize},
			{all + 1, ReadSize},
			{all + 1, ReadSize - 1},
			{all + 1, 1000},
			{all - 1, ReadSize + 1},
			{all + 1, all + 1},
			{all + 70, math.MaxInt},
			{2*all + 777, 2 * ReadSize},
			{2*all - ReadSize, 2*ReadSize + 77}, // the last lane ends first
			{3 * (all/2 + 9), all/2 + 9},
		}
		data := r.Bytes(2*all + 777)
		if testing.Short() {
			CheckChunks(t, a, nil, data[:all+2], all/2+1)
			return
		}
		for i, c := range cases {
			if !a.IsTruncated() || i == 0 {
				CheckChunks(t, a, r.Bytes(r.OneOf(0, 1, 200)), data[:c.length], c.size)
			}
		}
	})
}

func (algs Set) testChunksRefuseMisuse(t *testing.T) {
	algs.ForEach(t, func(t *testing.T, a Algorithm, r Random) {
		d := a.Size()
		buf := r.Bytes(20 * d)
		before, src := bytes.Clone(buf), buf[8*d:][:8*d] // four chunks of 2*d
		for _, at := range []int{4*d + 1, 8*d - 1, 8*d + 1, 9 * d, 16*d - 1} {
			WantPanic(t, "overlap src without starting where it starts", func() { a.AppendChunks(buf[:at], a.NewOurs(), src, 2*d) })
		}
		WantPanic(t, "overlap src without starting where it starts", func() { a.AppendChunks(buf[:9*d], a.NewOurs(), src, d) })
		WantPanic(t, "shorter than a digest", func() { a.AppendChunks(src[:0], a.NewOurs(), src, d-1) })
		for _, size := range []int{0, -1, math.MinInt} {
			WantPanic(t, "chunk size is", func() { a.AppendChunks(buf[:0], a.NewOurs(), nil, size) })
			WantPanic(t, "chunk size is", func() { a.AppendChunksAt(buf[:0], a.NewOurs(), bytes.NewReader(src), 0, size) })
		}
		WantPanic(t, "negative", func() { a.AppendChunksAt(buf[:0], a.NewOurs(), bytes.NewReader(src), -1, 1) })
		WantEqual(t, "the buffer", buf, before)

		// Digests may lie right next to src, and those that need a new slice cannot overlap it.
		want := a.StandardChunks(nil, src, 2*d)
		for _, dst := range [][]byte{buf[: 8*d+1 : 8*d+1], buf[:4*d], buf[:16*d]} {
			WantEqual(t, "after bytes", a.AppendChunks(dst, a.NewOurs(), src, 2*d), slices.Concat(dst, want), len(dst))
		}
		WantEqual(t, "src", src, before[8*d:16*d])
	})
}
