package verified

import (
	"bytes"
	"crypto"
	_ "crypto/sha256" // The tests compare with the standard library's hashes.
	_ "crypto/sha512"
	"encoding"
	"errors"
	"io"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/hashcore/hashcore/internal/testing/shatest"
)

var hashes = []crypto.Hash{crypto.SHA224, crypto.SHA256, crypto.SHA384, crypto.SHA512, crypto.SHA512_224, crypto.SHA512_256}

// headerSize is the length of an index's header, as docs/verified.md gives it.
const headerSize = 6

// largeSize is long enough for four workers, for reading ahead and for a full window.
const largeSize = 4*runSize + 3*segmentSize + 777

// A sample is a file with its digest and its index, both from the standard library.
type sample struct {
	hash                crypto.Hash
	data, digest, index []byte
}

// newSample returns a sample of random bytes, which are the same for the same size.
func newSample(h crypto.Hash, size int) sample {
	return sampleOf(h, shatest.NewRandom(uint64(size)).Bytes(size))
}

// sampleOf builds the index of data by the description in docs/verified.md.
func sampleOf(h crypto.Hash, data []byte) sample {
	number := map[crypto.Hash]byte{crypto.SHA224: 4, crypto.SHA256: 5, crypto.SHA384: 6, crypto.SHA512: 7, crypto.SHA512_224: 14, crypto.SHA512_256: 15}
	s, d := sample{hash: h, data: data, index: []byte{'h', 'c', 'v', 'i', 1, number[h]}}, h.New()
	for segment := range slices.Chunk(data, 16384) {
		if d.Write(segment); len(segment) == 16384 {
			marshaled := must(d.(encoding.BinaryMarshaler).MarshalBinary())
			s.index = append(s.index, marshaled[4:][:s.stateSize()]...)
		}
	}
	s.digest = d.Sum(nil)
	return s
}

func (s sample) stateSize() int {
	if s.hash == crypto.SHA224 || s.hash == crypto.SHA256 {
		return 32
	}
	return 64
}

func (s sample) size() int64 { return int64(len(s.data)) }

// open calls Open on source with s's size and digest.
func (s sample) open(t *testing.T, source io.ReaderAt, index []byte) (*File, error) {
	return Open(t.Context(), source, s.size(), s.digest, Options{Hash: s.hash, Index: index})
}

// mustOpen returns a File of s, and the host through which it reads.
func (s sample) mustOpen(t *testing.T) (*File, *host) {
	t.Helper()
	h := newHost(s.data)
	f, err := s.open(t, h, s.index)
	if err != nil {
		t.Fatal(err)
	}
	h.bytesRead.Store(0)
	return f, h
}

// changedAt returns a copy of data in which one bit of the byte at offset differs.
func changedAt(data []byte, offset int) []byte {
	data = bytes.Clone(data)
	data[offset] ^= 1 << (offset % 8)
	return data
}

// A readerFunc is an io.ReaderAt that does whatever a test wants.
type readerFunc func(p []byte, offset int64) (int, error)

func (f readerFunc) ReadAt(p []byte, offset int64) (int, error) { return f(p, offset) }

// A host passes each read to a source that the test may replace, and counts the bytes.
type host struct {
	source    io.ReaderAt
	bytesRead atomic.Int64
}

func newHost(data []byte) *host { return &host{source: bytes.NewReader(data)} }

func (h *host) ReadAt(p []byte, offset int64) (int, error) {
	n, err := h.source.ReadAt(p, offset)
	h.bytesRead.Add(int64(n))
	return n, err
}

// failingFrom returns a reader of data that gives err in place of the bytes from limit on.
func failingFrom(data []byte, limit int, err error) io.ReaderAt {
	return readerFunc(func(p []byte, offset int64) (int, error) {
		if n, _ := bytes.NewReader(data[:limit]).ReadAt(p, offset); n < len(p) {
			return n, err
		}
		return len(p), nil
	})
}

// useFourWorkers makes the test run several workers, however few cores there are.
func useFourWorkers(t *testing.T) {
	old := runtime.GOMAXPROCS(4)
	t.Cleanup(func() { runtime.GOMAXPROCS(old) })
}

// wantMismatch fails the test unless err is ErrMismatch and nothing that looks like an end.
func wantMismatch(t *testing.T, what string, err error) {
	t.Helper()
	if !errors.Is(err, ErrMismatch) || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("%s: got %v, want ErrMismatch", what, err)
	}
}

// checkedReadAt reads length bytes of f at offset. It fails the test if any byte of the
// buffer is anything but the right one or, beyond the count, its former value.
func checkedReadAt(t *testing.T, f io.ReaderAt, data []byte, offset, length int) (int, error) {
	t.Helper()
	const former = 0xa5
	buffer := bytes.Repeat([]byte{former}, length+1)
	n, err := f.ReadAt(buffer[:length], int64(offset))
	want := data[min(offset, len(data)):min(offset+length, len(data))]
	if n > len(want) || !bytes.Equal(buffer[:n], want[:n]) || n < length && err == nil || err == io.EOF && n < len(want) {
		t.Errorf("ReadAt of %d bytes at %d gave %d and %v, or wrong bytes", length, offset, n, err)
		return n, err
	}
	if bytes.Count(buffer[n:], []byte{former}) == len(buffer[n:]) {
		return n, err
	}
	for i := n; i < len(buffer); i++ {
		if buffer[i] != former && (i >= len(want) || buffer[i] != want[i]) {
			t.Errorf("ReadAt of %d bytes at %d left an unchecked byte at p[%d]", length, offset, i)
			break
		}
	}
	return n, err
}

// must returns result, and panics if err is not nil.
func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}
