package batch_test

import (
	"bytes"
	"crypto"
	"errors"
	"fmt"
	"io"
	"math"
	"testing"

	"github.com/hashcore/hashcore/internal/testing/hashtest"
	"github.com/hashcore/hashcore/internal/testing/shatest"
)

func TestChunksAtOfBadReaders(t *testing.T) {
	broken := errors.New("bad sector")
	wrapped := fmt.Errorf("in the archive: %w", io.EOF)
	shatest.Algorithms.ForEachPlan(t, func(t *testing.T, a shatest.Algorithm, r shatest.Random) {
		if a.Hash != crypto.SHA256 {
			return
		}
		n := int64(a.Plan().Lanes*shatest.ReadSize + 5000)
		for _, size := range []int{4096, shatest.ReadSize + 9, math.MaxInt} {
			for _, bad := range []int64{0, int64(shatest.ReadSize) + 3, n - 1}[:3/shatest.QuickStep(3)] {
				for _, c := range []struct {
					missing   int
					err, want error
				}{
					{1, broken, broken}, {0, broken, broken}, {1, wrapped, wrapped}, {1, io.EOF, io.ErrUnexpectedEOF},
					{1, nil, io.ErrUnexpectedEOF}, {-1, nil, io.ErrUnexpectedEOF}, {1 << 30, nil, io.ErrUnexpectedEOF},
				} {
					failed := false
					reader := shatest.ReaderAtFunc(func(p []byte, at int64) (int, error) {
						if failed {
							t.Error("a read follows the one that failed")
						}
						if failed = at <= bad && bad < at+int64(len(p)); failed {
							return len(p) - c.missing, c.err
						}
						return len(p), nil
					})
					got, err := a.AppendChunksAt(append(make([]byte, 0, r.OneOf(4, 1<<14)), "kept"...), a.NewOurs(), reader, n, size)
					if string(got) != "kept" || err != c.want {
						t.Fatalf("chunks of %d, %+v at byte %d: got %d bytes and %v", size, c, bad, len(got), err)
					}
				}
			}
		}
	})
}

func TestChunksAtKeepsItsPrefix(t *testing.T) {
	a, src := shatest.SHA256, shatest.NewRandom(8).Bytes(500)
	prefix := shatest.WriteAll(a.NewOurs(), src[:9])
	writesToPrefix := shatest.ReaderAtFunc(func(p []byte, at int64) (int, error) {
		prefix.Write(src)
		return copy(p, src[at:]), nil
	})
	shatest.WantEqual(t, "digests", shatest.Must(a.AppendChunksAt(nil, prefix, writesToPrefix, 400, 70)), a.StandardChunks(src[:9], src[:400], 70))
}

func TestChunksAtBoundsItsMemory(t *testing.T) {
	hashtest.NeedNoAllocations(t)
	const stated, slack = 1 << 20, 16 << 10
	zeros := shatest.ReaderAtFunc(func(p []byte, _ int64) (int, error) { return len(p), nil })
	hashtest.EachPlan(t, func(t *testing.T) {
		for _, a := range shatest.OnePerFamily {
			dst, prefix := make([]byte, 0, 1<<16), a.NewOurs()
			check := func(r io.ReaderAt, n int64, size, most int) {
				if got := hashtest.Allocated(func() { a.AppendChunksAt(dst, prefix, r, n, size) }); got > most+slack {
					t.Errorf("%v of %d bytes in chunks of %d: %d bytes allocated, want at most %d", a, n, size, got, most)
				}
			}
			check(zeros, 1000, math.MaxInt, 1000)
			for _, size := range []int{8 << 10, shatest.ReadSize + 1, math.MaxInt} {
				if !testing.Short() {
					check(zeros, 2*stated, size, stated)
				}
			}
			// The length may be untrusted, so room for the digests must not be allocated before
			// the bytes have been read.
			for _, size := range []int{1, 64, 4096, math.MaxInt} {
				check(bytes.NewReader(nil), math.MaxInt64, size, 3*stated)
			}
		}
	})
}

// The chunks lie on both sides of 4 GiB, where an int would wrap on a 32-bit machine.
func TestChunksAtBeyond4GiB(t *testing.T) {
	hashtest.NeedLong(t)
	const n = 1<<32 + 1<<20 + 77
	a := shatest.SHA1
	source := shatest.ReaderAtFunc(func(p []byte, at int64) (int, error) {
		clear(p)
		for i := int(-at & 0xfff); i < len(p); i += 0x1000 {
			p[i] = byte((at + int64(i)) >> 12 % 251)
		}
		return len(p), nil
	})
	for _, size := range []int{1 << 16, 1<<30 + 1} {
		var want []byte
		for at := int64(0); at < n; at += int64(size) {
			h := a.NewStandard()
			io.Copy(h, io.NewSectionReader(source, at, min(int64(size), n-at)))
			want = h.Sum(want)
		}
		shatest.WantEqual(t, "chunks of", shatest.Must(a.AppendChunksAt(nil, a.NewOurs(), source, n, size)), want, size)
	}
}
