package tree

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"math/rand/v2"
	"sync"
	"testing"

	"github.com/hashcore/hashcore/internal/kernel"
	"github.com/hashcore/hashcore/internal/testing/hashtest"
)

// Package treehash tests a FileHash against plain code. Here it is the reference.

var verityFormat = NewFSVerity(kernel.SHA256, 4096, nil)

var testFormats = map[string]*Format{
	"fs-verity":                 verityFormat,
	"fs-verity, salted SHA-512": NewFSVerity(kernel.SHA512, 1024, []byte("salt")),
	"BitTorrent v2":             BitTorrentV2Format,
	"Glacier":                   GlacierFormat,
}

// randomBytes returns the same n bytes on every call.
func randomBytes(n int) []byte {
	data := make([]byte, n)
	rand.NewChaCha8([32]byte{}).Read(data)
	return data
}

func TestSegmentsJoin(t *testing.T) { hashtest.EachPlan(t, testSegmentsJoin) }

func testSegmentsJoin(t *testing.T) {
	var workers [3]Worker // The formats share them, although their buffers differ.
	for name, format := range testFormats {
		segmentSize := NewJoiner(NewFileHash(format)).SegmentSize()
		if testing.Short() && format == GlacierFormat {
			continue // Its chunks are too long for a short test.
		}
		if testing.Short() {
			segmentSize = int64(format.chunkSize)
		}
		file := randomBytes(int(2*segmentSize + 1000))
		for _, size := range []int64{0, 1, segmentSize, segmentSize + 1, int64(len(file))} {
			joined, written := NewFileHashKeeping(format, 1), NewFileHashKeeping(format, 1)
			joiner := NewJoiner(joined)
			segments := make([]Segment, (size+segmentSize-1)/segmentSize)
			var wg sync.WaitGroup
			for i := range segments {
				wg.Go(func() {
					offset := int64(i) * segmentSize
					var err error
					if segments[i], err = workers[i].Hash(joiner, bytes.NewReader(file), offset, min(segmentSize, size-offset)); err != nil {
						t.Error(err)
					}
				})
			}
			wg.Wait()
			for _, segment := range segments {
				joiner.Add(segment)
			}
			written.Write(file[:size])
			if got, want := joined.Sum(nil), written.Sum(nil); !bytes.Equal(got, want) {
				t.Errorf("%s, %d bytes: got %x, want %x", name, size, got, want)
			}
			if !bytes.Equal(AppendKeptLevel(nil, joined), AppendKeptLevel(nil, written)) {
				t.Errorf("%s, %d bytes: the kept levels differ", name, size)
			}
		}
	}
}

func TestJoinerNeedsAnEmptyFileHash(t *testing.T) {
	if IsFileHash(sha256.New()) || NewJoiner(sha256.New()) != nil {
		t.Error("a plain SHA-256 hash passes for a file hash")
	}
	for _, size := range []int{1, verityFormat.batchSize(verityFormat.lanes())} {
		h := NewFileHash(verityFormat)
		h.Write(make([]byte, size))
		if !IsFileHash(h) || NewJoiner(h) != nil {
			t.Errorf("after %d bytes: IsFileHash = %v, NewJoiner = %v", size, IsFileHash(h), NewJoiner(h))
		}
		if h.Reset(); NewJoiner(h) == nil {
			t.Error("no Joiner after Reset")
		}
	}
}

type readerAtFunc func(p []byte, offset int64) (int, error)

func (f readerAtFunc) ReadAt(p []byte, offset int64) (int, error) { return f(p, offset) }

func TestSegmentReadErrors(t *testing.T) {
	broken := errors.New("bad sector")
	for name, format := range testFormats {
		for _, c := range []struct {
			missing   int
			err, want error
		}{
			{1, broken, broken}, {1, io.EOF, io.ErrUnexpectedEOF}, {1, nil, io.ErrUnexpectedEOF}, {0, io.EOF, nil},
		} {
			r := readerAtFunc(func(p []byte, _ int64) (int, error) { return len(p) - c.missing, c.err })
			segment, err := new(Worker).Hash(NewJoiner(NewFileHash(format)), r, 0, 5000)
			if !errors.Is(err, c.want) || (err != nil && segment.leaves != nil) {
				t.Errorf("%s, %+v: %d bytes of leaves, %v", name, c, len(segment.leaves), err)
			}
		}
	}
}

// zeroSegment returns a segment of a file of zeros.
func zeroSegment(t *testing.T, format *Format, offset, size int64) Segment {
	segment, err := new(Worker).Hash(NewJoiner(NewFileHash(format)), bytes.NewReader(make([]byte, offset+size)), offset, size)
	if err != nil {
		t.Fatal(err)
	}
	return segment
}

func TestJoinerRefusesDisorder(t *testing.T) {
	const chunk = 4096
	first := zeroSegment(t, verityFormat, 0, chunk)
	for name, segments := range map[string][2]Segment{
		"a gap":          {first, zeroSegment(t, verityFormat, 2*chunk, chunk)},
		"a repeat":       {first, first},
		"after the end":  {zeroSegment(t, verityFormat, 0, 100), zeroSegment(t, verityFormat, 100, chunk)},
		"another format": {first, zeroSegment(t, GlacierFormat, chunk, chunk)},
	} {
		t.Run(name, func(t *testing.T) {
			joiner := NewJoiner(NewFileHash(verityFormat))
			joiner.Add(segments[0])
			defer func() {
				if recover() == nil {
					t.Error("no panic")
				}
			}()
			joiner.Add(segments[1])
		})
	}
}

// A file of zeros has the same leaves in every segment, so only one is hashed.
func TestBeyond4GiB(t *testing.T) {
	if testing.Short() {
		t.Skip("hashes tens of megabytes")
	}
	h := NewFileHash(verityFormat)
	joiner := NewJoiner(h)
	for segment := zeroSegment(t, verityFormat, 0, 4<<20); segment.offset <= 4<<30; segment.offset += segment.size {
		joiner.Add(segment)
	}
	// truncate -s 4100M zeros; fsverity digest zeros
	if got := hex.EncodeToString(h.Sum(nil)); got != "6a70770653494eafe8654ea58b2613bd72a11738db766ec5618754cc33e60881" {
		t.Errorf("got %s", got)
	}
}
