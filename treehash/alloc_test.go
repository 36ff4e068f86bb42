package treehash_test

import (
	"bytes"
	"io"
	"slices"
	"testing"

	"github.com/hashcore/hashcore/internal/testing/hashtest"
)

func TestSmallFileSmallBuffer(t *testing.T) {
	hashtest.NeedNoAllocations(t)
	eachFormat(t, func(t *testing.T, f format) {
		f.eachPlan(t, func(t *testing.T) {
			for _, size := range []int{0, 100, 5000, 50_000} {
				file := randomBytes(size)
				written := hashtest.Allocated(func() { f.new().Write(file) })
				read := hashtest.Allocated(func() { io.Copy(f.new(), onlyReader{bytes.NewReader(file)}) })
				if max(written, read) > 6*size+8*KiB {
					t.Errorf("%d bytes allocate %d when written and %d when read", size, written, read)
				}
			}
		})
	})
}

func TestSumDoesNotAllocate(t *testing.T) {
	hashtest.NeedNoAllocations(t)
	sizes := []int{1, 2 * 4 * KiB, 17 * 4 * KiB}
	if !testing.Short() {
		sizes = append(sizes, 257*4*KiB, 64*MiB-1)
	}
	file, out := make([]byte, slices.Max(sizes)), make([]byte, 0, 64)
	eachFormat(t, func(t *testing.T, f format) {
		for _, size := range sizes {
			h := f.new()
			h.Write(file[:size])
			if n := hashtest.Allocations(func() { h.Sum(out) }); n != 0 {
				t.Errorf("%v allocations after %d bytes", n, size)
			}
		}
	})
}

func TestBufferBound(t *testing.T) {
	hashtest.NeedNoAllocations(t)
	if testing.Short() {
		t.Skip("hashes a hundred megabytes")
	}
	eachFormat(t, func(t *testing.T, f format) {
		h, left, largest := f.new(), 0, 0
		var zeros io.Reader = readerFunc(func(p []byte) (int, error) {
			if len(p) > 256*KiB {
				t.Fatalf("a read of %d bytes would delay the garbage collector", len(p))
			}
			n := min(len(p), left)
			if left, largest = left-n, max(largest, cap(p)); n == 0 {
				return 0, io.EOF
			}
			return n, nil
		})
		chunk, out := make([]byte, 100_001), make([]byte, 0, 64)
		work := func() {
			h.Reset()
			h.Write(chunk) // starts the buffer at an odd size
			left = 40 * MiB
			io.Copy(h, zeros)
			for range 50 {
				h.Write(chunk)
			}
			h.Sum(out)
		}
		// The smaller buffers that it outgrows add up to less than the final one.
		if first := hashtest.Allocated(work); first > 2*(f.maxBuffer+128*KiB) || largest > f.maxBuffer || largest < 256*KiB {
			t.Errorf("allocated %d bytes, and read into a buffer of %d", first, largest)
		}
		if again := hashtest.Allocations(work); again != 0 {
			t.Errorf("%v allocations after Reset", again)
		}
	})
}
