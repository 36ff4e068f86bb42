package batch

import (
	"bytes"
	_ "crypto/sha1" // for crypto.Hash.New
	_ "crypto/sha256"
	_ "crypto/sha512"
	"errors"
	"fmt"
	"hash"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/hashcore/hashcore/internal/digest"
	"github.com/hashcore/hashcore/internal/kernel"
	"github.com/hashcore/hashcore/internal/testing/hashtest"
)

// A readerFunc is a function as an io.Reader.
type readerFunc func(p []byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

func readerInput(length int) []byte {
	data := make([]byte, length)
	rand.NewChaCha8([32]byte{}).Read(data)
	return data
}

// standardChunkSums returns the standard library's digest of head and each chunk of src.
func standardChunkSums(a kernel.Algorithm, head, src []byte, size int) (sums []byte) {
	for chunk := range slices.Chunk(src, min(size, len(src)+1)) {
		h := a.Hash().New()
		h.Write(head)
		h.Write(chunk)
		sums = h.Sum(sums)
	}
	return sums
}

// unevenReader gives src in random amounts, some of them empty. It returns end with the
// last bytes or after them, and fails the test if it is read again.
func unevenReader(t *testing.T, random *rand.Rand, src []byte, end error) io.Reader {
	ended := false
	return readerFunc(func(p []byte) (int, error) {
		if ended || len(p) == 0 || len(p) > maxRead {
			t.Errorf("a read of %d bytes, after the end: %v", len(p), ended)
		}
		n := copy(p, src[:min(len(src), random.IntN(1<<random.IntN(20)+1))])
		if src = src[n:]; len(src) == 0 && random.IntN(2) == 0 {
			ended = true
			return n, end
		}
		return n, nil
	})
}

func TestReadersAgainstTheStandardLibrary(t *testing.T) {
	data := readerInput((2*kernel.MaxLanes + 3) * (laneReadSize + 100))
	hashtest.EachPlan(t, func(t *testing.T) {
		random := rand.New(rand.NewPCG(1, 2))
		for _, a := range []kernel.Algorithm{kernel.SHA1, kernel.SHA256, kernel.SHA384} {
			for _, size := range []int{1, 100, firstBufferSize + 1, laneReadSize, laneReadSize + 1, laneReadSize + 100, math.MaxInt} {
				counts := []int{0, 1, 2, a.Lanes() + 1, 2*a.Lanes() + 2}
				if testing.Short() {
					counts = counts[:3]
				}
				if testing.Short() || a != kernel.SHA256 {
					counts = counts[random.IntN(len(counts)):][:1]
				}
				for _, count := range counts {
					step := min(size, laneReadSize+100)
					if size <= 100 {
						step *= 200 // so that the buffer grows
					}
					src := data[:count*step+[]int{0, 0, 1, step - 1}[random.IntN(4)]]
					head := data[1:][:random.IntN(2)*random.IntN(200)]
					prefix := []hash.Hash{digest.New(a), a.Hash().New()}[random.IntN(2)]
					prefix.Write(head)
					want := append([]byte("kept"), standardChunkSums(a, head, src, size)...)

					got, err := AppendChunksFrom(a.Family(), []byte("kept"), prefix, unevenReader(t, random, src, io.EOF), size)
					if err != nil || !bytes.Equal(got, want) {
						t.Errorf("AppendChunksFrom, %v: %d bytes in chunks of %d gave wrong digests or %v", a.Hash(), len(src), size, err)
					}
					got, err = AppendChunksAt(a.Family(), []byte("kept"), prefix, bytes.NewReader(src), int64(len(src)), size)
					if err != nil || !bytes.Equal(got, want) {
						t.Errorf("AppendChunksAt, %v: %d bytes in chunks of %d gave wrong digests or %v", a.Hash(), len(src), size, err)
					}
				}
			}
		}
	})
}

func TestOneChunkOfAFile(t *testing.T) {
	path, data := filepath.Join(t.TempDir(), "file"), readerInput(2*laneReadSize+1)
	if err := os.WriteFile(path, data, 0o666); err != nil {
		t.Fatal(err)
	}
	f, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	prefix := digest.New(kernel.SHA256)
	prefix.Write(data[:3])
	chunksAt := func(n int) ([]byte, error) {
		return AppendChunksAt(kernel.FamilySHA256, []byte("kept"), prefix, f, int64(n), len(data)+1)
	}
	for _, n := range []int{0, laneReadSize, laneReadSize + 1, 2 * laneReadSize, len(data)} {
		want := append([]byte("kept"), standardChunkSums(kernel.SHA256, data[:3], data[:n], len(data))...)
		if got, err := chunksAt(n); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%d bytes gave %x, %v", n, got, err)
		}
	}
	if got, err := chunksAt(len(data) + 1); string(got) != "kept" || err != io.ErrUnexpectedEOF {
		t.Errorf("a short file gave %x, %v", got, err)
	}
	f.Close()
	if got, err := chunksAt(len(data)); string(got) != "kept" || !errors.Is(err, os.ErrClosed) {
		t.Errorf("a closed file gave %x, %v", got, err)
	}
}

func chunksFrom(dst []byte, r io.Reader, size int) ([]byte, error) {
	return AppendChunksFrom(kernel.FamilySHA256, dst, digest.New(kernel.SHA256), r, size)
}

// The byte that begins a chunk is read by itself, and may come together with io.EOF.
func TestChunksFromEndingInOneByte(t *testing.T) {
	const size = laneReadSize + 1
	hashtest.EachPlan(t, func(t *testing.T) {
		for count := range 3 {
			src := readerInput(count*size + 1)
			got, err := chunksFrom(nil, iotest.DataErrReader(bytes.NewReader(src)), size)
			if err != nil || !bytes.Equal(got, standardChunkSums(kernel.SHA256, nil, src, size)) {
				t.Errorf("%d chunks and a byte gave %x, %v", count, got, err)
			}
		}
	})
}

func TestChunksFromAFailingReader(t *testing.T) {
	random, data := rand.New(rand.NewPCG(3, 4)), readerInput(6*(laneReadSize+1))
	failures := []error{errors.New("bad sector"), io.ErrUnexpectedEOF, fmt.Errorf("connection lost: %w", io.EOF)}
	for _, size := range []int{4096, laneReadSize + 1, math.MaxInt} {
		for _, length := range []int{0, 1, firstBufferSize, laneReadSize + 1, laneReadSize + 2, len(data)} {
			check := func(r io.Reader, want error) {
				dst := append(make([]byte, 0, 4+random.IntN(2)*4096), "kept"...)
				if got, err := chunksFrom(dst, r, size); string(got) != "kept" || err != want {
					t.Errorf("chunks of %d, with %q at byte %d: got %d bytes and %v", size, want, length, len(got), err)
				}
			}
			for _, failure := range failures {
				check(unevenReader(t, random, data[:length], failure), failure)
			}
			then := func(r readerFunc) io.Reader { return io.MultiReader(bytes.NewReader(data[:length]), r) }
			check(then(func([]byte) (int, error) { return 0, nil }), io.ErrNoProgress)
			check(then(func([]byte) (int, error) { return -1, nil }), errImpossibleCount)
			check(then(func(p []byte) (int, error) { return len(p) + 1, nil }), errImpossibleCount)
		}
	}
}

func TestChunksFromKeepsItsPrefix(t *testing.T) {
	src := readerInput(3 * firstBufferSize)
	prefix, r := digest.New(kernel.SHA256), bytes.NewReader(src)
	meddler := readerFunc(func(p []byte) (int, error) {
		prefix.Write(src[:9])
		return r.Read(p)
	})
	if got, _ := AppendChunksFrom(kernel.FamilySHA256, nil, prefix, meddler, 70); !bytes.Equal(got, standardChunkSums(kernel.SHA256, nil, src, 70)) {
		t.Error("the reader's writes to the prefix changed the digests")
	}
}

func TestChunksFromRefusesMisuseBeforeReading(t *testing.T) {
	unread := readerFunc(func([]byte) (int, error) { panic("the reader was read") })
	for want, call := range map[string]func(){
		"the chunk size is 0": func() { chunksFrom(nil, unread, 0) },
		"prefix is SHA-1":     func() { AppendChunksFrom(kernel.FamilySHA256, nil, digest.New(kernel.SHA1), unread, 1) },
	} {
		func() {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, want) {
					t.Errorf("the panic is %q, want %q", got, want)
				}
			}()
			call()
		}()
	}
}

func TestChunksFromAShortInput(t *testing.T) {
	data := readerInput(secondReadSize + 1)
	for _, length := range []int{0, 1, 100, firstReadSize, firstReadSize + 1, 5000, secondReadSize, len(data)} {
		for _, size := range []int{100, 128 << 10} {
			src := data[:length]
			section := io.NewSectionReader(bytes.NewReader(src), 0, math.MaxInt64)
			for _, r := range []io.Reader{bytes.NewReader(src), iotest.HalfReader(bytes.NewReader(src)), section} {
				if got, err := chunksFrom(nil, r, size); err != nil || !bytes.Equal(got, standardChunkSums(kernel.SHA256, nil, src, size)) {
					t.Errorf("%d bytes from a %T, in chunks of %d, gave %x, %v", length, r, size, got, err)
				}
			}
		}
	}
}

func TestChunksFromAllocatesLittleForAShortInput(t *testing.T) {
	hashtest.NeedNoAllocations(t)
	data, dst := readerInput(100), make([]byte, 0, 64)
	for _, size := range []int{64, 128 << 10} {
		if got := hashtest.Allocated(func() { chunksFrom(dst, io.LimitReader(bytes.NewReader(data), 100), size) }); got > 1<<10 {
			t.Errorf("100 bytes in chunks of %d allocated %d bytes", size, got)
		}
	}
}

func TestReadersAllocateInProportion(t *testing.T) {
	hashtest.NeedNoAllocations(t)
	const slack, piece = laneReadSize + 16<<10, 256 << 10
	anyBytes := readerFunc(func(p []byte) (int, error) { return len(p), nil })
	dst := make([]byte, 0, 1<<16)
	cases := []struct{ length, size, most int }{
		{10, 16 << 20, 0},
		{10, 1, 0},
		{piece, piece, 0},
		{2 * piece, piece, piece},
		{1 << 20, math.MaxInt, 0},
		{50 << 20, 10 << 20, 30 << 20},
		{50 << 20, 17 << 20, 2 * laneReadSize},
	}
	if testing.Short() {
		cases = cases[:5]
	}
	for _, c := range cases {
		if got := hashtest.Allocated(func() { chunksFrom(dst, io.LimitReader(anyBytes, int64(c.length)), c.size) }); got > c.most+slack {
			t.Errorf("AppendChunksFrom allocated %d bytes for %+v", got, c)
		}
	}
	r, prefix := bytes.NewReader(make([]byte, 4*piece)), digest.New(kernel.SHA256)
	for count := int64(1); count <= 4; count++ {
		if got := hashtest.Allocated(func() { AppendChunksAt(kernel.FamilySHA256, dst, prefix, r, count*piece, piece) }); int64(got) > count*piece/8 {
			t.Errorf("AppendChunksAt allocated %d bytes for %d pieces", got, count)
		}
	}
}
