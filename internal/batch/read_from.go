package batch

import (
	"hash"
	"io"

	"github.com/hashcore/hashcore/internal/digest"
	"github.com/hashcore/hashcore/internal/kernel"
)

const (
	// maxBuffered is the most bytes of chunks that AppendChunksFrom holds at once.
	maxBuffered = 32 << 20

	// firstBufferSize is about the size of the first buffer for short chunks. The length
	// of the input is unknown, so larger buffers come only when it has proved long.
	firstBufferSize = 16 << 10

	// These are the sizes of the buffers for the start of an input; see readStart.
	firstReadSize, secondReadSize = 512, 8 << 10
)

// AppendChunksFrom is [AppendChunks] for all that r gives. If a read fails, it returns dst
// and the error.
func AppendChunksFrom(family kernel.Family, dst []byte, prefix hash.Hash, r io.Reader, size int) ([]byte, error) {
	d := copyPrefix(family, prefix, size)
	in := input{reader: r}
	var sums []byte
	switch in.readStart(); {
	case in.err == io.EOF && 0 < len(in.ahead) && len(in.ahead) <= size:
		d.Write(in.ahead)
		sums = d.Sum(dst)
	case in.err == io.EOF:
		sums = AppendChunks(family, dst, &d, in.ahead, size)
	case size <= laneReadSize:
		sums = appendShortChunksFrom(dst, &d, &in, size)
	default:
		sums = appendLongChunksFrom(dst, &d, &in, size)
	}
	if in.err != io.EOF {
		return dst, in.err
	}
	return sums, nil
}

// appendShortChunksFrom reads several whole chunks at a time, until in ends.
func appendShortChunksFrom(sums []byte, prefix *digest.Digest, in *input, size int) []byte {
	a := digest.AlgorithmOf(prefix)
	most := shortChunksPerRead(a, size)
	var buf []byte
	for count := max(1, firstBufferSize/size); in.err == nil; count = min(4*count, most) {
		if length := min(count, most) * size; len(buf) < length {
			buf = make([]byte, length)
		}
		sums = AppendChunks(a.Family(), sums, prefix, in.fill(buf), size)
	}
	return sums
}

// appendLongChunksFrom reads a whole chunk for each lane and then hashes them together,
// until in ends.
func appendLongChunksFrom(sums []byte, prefix *digest.Digest, in *input, size int) []byte {
	// The first chunk is hashed as it arrives. It may be the only one, and far shorter than size.
	sums = appendOneChunkFrom(sums, prefix, in, size, make([]byte, laneReadSize))

	a := digest.AlgorithmOf(prefix)
	lanes := min(a.Lanes(), maxBuffered/size)
	if lanes < max(2, a.MinBatch()) {
		for buf := []byte(nil); in.hasMore(); {
			if buf == nil {
				buf = make([]byte, 2*laneReadSize)
			}
			sums = appendOneChunkFrom(sums, prefix, in, size, buf)
		}
		return sums
	}

	var digests laneDigests
	var chunks [kernel.MaxLanes][]byte
	for in.hasMore() {
		count := 0
		for ; count < lanes && in.hasMore(); count++ {
			if chunks[count] == nil {
				chunks[count] = make([]byte, size)
			}
			chunks[count] = in.fill(chunks[count]) // Only the last chunk of all is shorter.
		}
		digests.start(prefix, count)
		digests.write(chunks[:count])
		sums = digests.appendSums(sums, count)
	}
	return sums
}

// appendOneChunkFrom hashes the next chunk of in without lanes, by way of buf. It appends
// nothing if in has ended.
func appendOneChunkFrom(sums []byte, prefix *digest.Digest, in *input, size int, buf []byte) []byte {
	d, left := *prefix, size
	for left > 0 {
		part := in.fill(buf[:min(left, len(buf))])
		if len(part) == 0 {
			break
		}
		d.Write(part)
		left -= len(part)
	}
	if left == size {
		return sums
	}
	return d.Sum(sums)
}

// An input is a reader that remembers how it ended, and is not read again after that.
type input struct {
	reader io.Reader
	err    error  // io.EOF at a normal end
	ahead  []byte // what has been read, and fill has not returned
}

// readStart reads the first few KiB of in into in.ahead. Allocating a buffer takes longer than
// hashing a short input, so it starts with a small one, or one that just fits the input.
func (in *input) readStart() {
	size := int64(firstReadSize)
	switch r := in.reader.(type) {
	case interface{ Len() int }:
		size = int64(r.Len()) + 1
	case *io.SectionReader:
		size = min(r.Size(), secondReadSize) + 1
	}
	for size = min(max(size, 1), secondReadSize); in.err == nil && len(in.ahead) < secondReadSize; size = secondReadSize {
		in.ahead = in.fill(make([]byte, size))
	}
}

// hasMore reports whether in has another byte. Asking saves allocating a buffer for a chunk
// that turns out not to exist.
func (in *input) hasMore() bool {
	if len(in.ahead) == 0 && in.err == nil {
		in.ahead = in.fill(make([]byte, 1))
	}
	return len(in.ahead) > 0
}

// fill reads into buf until that is full or in has ended, and returns the part that it filled.
func (in *input) fill(buf []byte) []byte {
	filled, n := copy(buf, in.ahead), 0
	in.ahead = in.ahead[filled:]
	if in.err == nil {
		n, in.err = Fill(in.reader, buf[filled:])
	}
	return buf[:filled+n]
}
