package contract

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"testing"

	"github.com/hashcore/hashcore/internal/hashtest"
)

func (a algorithm) wantChunks(head, src []byte, size int) (all []byte) {
	for h := a.New(); len(src) > 0; h.Reset() {
		n := min(size, len(src))
		all, src = written(h, head, src[:n]).Sum(all), src[n:]
	}
	return all
}

type readerAt func(p []byte, at int64) (int, error)

func (f readerAt) ReadAt(p []byte, at int64) (int, error) { return f(p, at) }

// checkChunks takes src through both calls, and a copy of it through one in place.
func checkChunks(t *testing.T, a algorithm, head, src []byte, size int) {
	want, prefix, which := a.wantChunks(head, src, size), written(a.ours(), head), []int{len(head), len(src), size}
	same(t, "AppendChunks", a.appendChunks(nil, prefix, src, size), want, which...)

	// Each byte is read once, and the last read may bring io.EOF.
	read := 0
	once := readerAt(func(p []byte, at int64) (int, error) {
		if read += len(p); at+int64(len(p)) == int64(len(src)) {
			return copy(p, src[at:]), io.EOF
		}
		return copy(p, src[at:][:len(p)]), nil
	})
	same(t, "AppendChunksAt", derived(a.appendChunksAt([]byte("x"), prefix, once, int64(len(src)), size)), slices.Concat([]byte("x"), want), which...)
	if read != len(src) {
		t.Fatalf("%v: %d bytes were read", which, read)
	}

	if size >= a.Size() {
		// The digest of a short last chunk may reach past src.
		buf := append(bytes.Clone(src), make([]byte, a.Size())...)
		after := append(want, buf[len(want):]...)
		same(t, "in place", a.appendChunks(buf[:0], prefix, buf[:len(src)], size), want, which...)
		same(t, "all of src afterwards", buf, after, which...)
	}
	same(t, "the prefix afterwards", prefix.Sum(nil), a.want(head), which...)
}

func TestAppendChunks(t *testing.T) {
	forEach(t, func(t *testing.T, a algorithm, r random) {
		in, output, lanes := hashtest.NewFence(t, 40*300), forOutput(t, r), a.choice().Lanes
		for size := 1; size <= 260; size += stride(37) {
			head, count := r.bytes(r.among(0, 0, 1, boundaryLength(r))), r.among(r.IntN(4), r.IntN(2*lanes+2), 2*lanes+r.IntN(3))
			src := in.Place(r.bytes(count*size+r.among(0, 0, 1, size-1, r.IntN(size))), r.coin())
			want := a.wantChunks(head, src, size)
			same(t, "standard prefix", a.appendChunks(output(len(want)), written(a.New(), head), src, size), want, len(head), len(src), size)
			checkChunks(t, a, head, src, size)
		}
		for _, size := range []int{1, math.MaxInt - 1, math.MaxInt} {
			checkChunks(t, a, nil, nil, size)
			checkChunks(t, a, nil, r.bytes(3), size)
		}
	})
}

// In place, a chunk's digest lands on chunks before it, which must have been read.
func TestManyChunks(t *testing.T) {
	forEach(t, func(t *testing.T, a algorithm, r random) {
		for _, c := range []struct{ size, count int }{
			{a.Size() + 1, 100}, {2 * a.Size(), 200},
			{a.Size(), 4096}, {a.Size() + 1, 1100}, {65, 4100}, {3 * a.Size(), 33}, {1000, 130}, {4096, 35}, {5000, 65},
		}[:9/stride(4)] {
			if c.count > 200 && a.choice().Lanes == 1 {
				c.count /= 10
			}
			checkChunks(t, a, r.bytes(r.IntN(2)), r.bytes(c.size*c.count+r.among(0, 1, c.size-1)), c.size)
		}
	})
}

// laneBuffer is how much of a long chunk AppendChunksAt reads at once.
var laneBuffer = func() (size int) {
	a := families[1]
	a.appendChunksAt(nil, a.ours(), readerAt(func(p []byte, _ int64) (int, error) {
		size = len(p)
		return 0, io.EOF
	}), 1<<30, 1<<30)
	return size
}()

func TestChunksAroundTheReadBuffer(t *testing.T) {
	forEach(t, func(t *testing.T, a algorithm, r random) {
		lanes := a.choice().Lanes
		if testing.Short() && a.Hash != families[1].Hash {
			t.Skip("one algorithm is enough for -short")
		}
		all := lanes * laneBuffer
		cases := []struct{ length, size int }{
			{all + lanes + 1, laneBuffer + 1}, // the last chunk is one byte
			{all, laneBuffer},
			{all + 1, laneBuffer},
			{all + 1, laneBuffer - 1},
			{all + 1, 1000},
			{all - 1, laneBuffer + 1},
			{all + 1, all + 1},
			{all + 70, math.MaxInt},
			{2*all + 777, 2 * laneBuffer},
			{2*all - laneBuffer, 2*laneBuffer + 77}, // the last lane ends first
			{3 * (all/2 + 9), all/2 + 9},
		}
		data := r.bytes(2*all + 777)
		if testing.Short() {
			checkChunks(t, a, nil, data[:all+2], all/2+1)
			return
		}
		for i, c := range cases {
			if a.Hash == families[a.id].Hash || i == 0 {
				checkChunks(t, a, r.bytes(r.among(0, 1, 200)), data[:c.length], c.size)
			}
		}
	})
}

func TestChunksRefuseMisuse(t *testing.T) {
	forAlgorithms(t, func(t *testing.T, a algorithm, r random) {
		d := a.Size()
		buf := r.bytes(20 * d)
		before, src := bytes.Clone(buf), buf[8*d:][:8*d] // four chunks of 2*d
		for _, at := range []int{4*d + 1, 8*d - 1, 8*d + 1, 9 * d, 16*d - 1} {
			panics(t, "overlap src without starting where it starts", func() { a.appendChunks(buf[:at], a.ours(), src, 2*d) })
		}
		panics(t, "overlap src without starting where it starts", func() { a.appendChunks(buf[:9*d], a.ours(), src, d) })
		panics(t, "shorter than a digest", func() { a.appendChunks(src[:0], a.ours(), src, d-1) })
		for _, size := range []int{0, -1, math.MinInt} {
			panics(t, "chunk size is", func() { a.appendChunks(buf[:0], a.ours(), nil, size) })
			panics(t, "chunk size is", func() { a.appendChunksAt(buf[:0], a.ours(), bytes.NewReader(src), 0, size) })
		}
		panics(t, "negative", func() { a.appendChunksAt(buf[:0], a.ours(), bytes.NewReader(src), -1, 1) })
		same(t, "the buffer", buf, before)

		// Neighbours overlap nothing, and neither do digests that need a new slice.
		want := a.wantChunks(nil, src, 2*d)
		for _, dst := range [][]byte{buf[: 8*d+1 : 8*d+1], buf[:4*d], buf[:16*d]} {
			same(t, "after bytes", a.appendChunks(dst, a.ours(), src, 2*d), slices.Concat(dst, want), len(dst))
		}
		same(t, "src", src, before[8*d:16*d])
	})
}

func TestChunksAtOfBadReaders(t *testing.T) {
	broken := errors.New("bad sector")
	wrapped := fmt.Errorf("in the archive: %w", io.EOF)
	forEach(t, func(t *testing.T, a algorithm, r random) {
		if a.Hash != families[1].Hash {
			return
		}
		n := int64(a.choice().Lanes*laneBuffer + 5000)
		for _, size := range []int{4096, laneBuffer + 9, math.MaxInt} {
			for _, bad := range []int64{0, int64(laneBuffer) + 3, n - 1}[:3/stride(3)] {
				for _, c := range []struct {
					missing   int
					err, want error
				}{
					{1, broken, broken}, {0, broken, broken}, {1, wrapped, wrapped}, {1, io.EOF, io.ErrUnexpectedEOF},
					{1, nil, io.ErrUnexpectedEOF}, {-1, nil, io.ErrUnexpectedEOF}, {1 << 30, nil, io.ErrUnexpectedEOF},
				} {
					failed := false
					reader := readerAt(func(p []byte, at int64) (int, error) {
						if failed {
							t.Error("a read follows the one that failed")
						}
						if failed = at <= bad && bad < at+int64(len(p)); failed {
							return len(p) - c.missing, c.err
						}
						return len(p), nil
					})
					got, err := a.appendChunksAt(append(make([]byte, 0, r.among(4, 1<<14)), "kept"...), a.ours(), reader, n, size)
					if string(got) != "kept" || err != c.want {
						t.Fatalf("chunks of %d, %+v at byte %d: got %d bytes and %v", size, c, bad, len(got), err)
					}
				}
			}
		}
	})
}

func TestChunksAtKeepsItsPrefix(t *testing.T) {
	a, src := algorithms[2], seeded(8).bytes(500)
	prefix := written(a.ours(), src[:9])
	meddler := readerAt(func(p []byte, at int64) (int, error) {
		prefix.Write(src)
		return copy(p, src[at:]), nil
	})
	same(t, "digests", derived(a.appendChunksAt(nil, prefix, meddler, 400, 70)), a.wantChunks(src[:9], src[:400], 70))
}

func TestChunksAtBoundsItsMemory(t *testing.T) {
	hashtest.NeedNoAllocations(t)
	const stated, slack = 1 << 20, 16 << 10
	zeros := readerAt(func(p []byte, _ int64) (int, error) { return len(p), nil })
	hashtest.EachPlan(t, func(t *testing.T) {
		for _, a := range families {
			dst, prefix := make([]byte, 0, 1<<16), a.ours()
			check := func(r io.ReaderAt, n int64, size, most int) {
				if got := hashtest.Allocated(func() { a.appendChunksAt(dst, prefix, r, n, size) }); got > most+slack {
					t.Errorf("%v of %d bytes in chunks of %d: %d bytes allocated, want at most %d", a, n, size, got, most)
				}
			}
			check(zeros, 1000, math.MaxInt, 1000)
			for _, size := range []int{8 << 10, laneBuffer + 1, math.MaxInt} {
				if !testing.Short() {
					check(zeros, 2*stated, size, stated)
				}
			}
			// A length from outside is no reason to set room aside for its digests.
			for _, size := range []int{1, 64, 4096, math.MaxInt} {
				check(bytes.NewReader(nil), math.MaxInt64, size, 3*stated)
			}
		}
	})
}
