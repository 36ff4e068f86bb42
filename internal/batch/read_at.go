package batch

import (
	"hash"
	"io"
	"os"

	"github.com/hashcore/hashcore/internal/digest"
	"github.com/hashcore/hashcore/internal/kernel"
)

// maxReserved is the most room that AppendChunksAt sets aside for digests before it has
// read anything. Its length may come from outside, and be far too large.
const maxReserved = 1 << 20

// AppendChunksAt is [AppendChunks] for the first n bytes of r. If a read fails, it returns
// dst and the error.
func AppendChunksAt(family kernel.Family, dst []byte, prefix hash.Hash, r io.ReaderAt, n int64, size int) ([]byte, error) {
	d := copyPrefix(family, prefix, size)
	if n < 0 {
		panic(misuse(digest.AlgorithmOf(&d).Package(), "the length to read is negative"))
	}
	sums, _ := digest.Extend(dst, int(min(chunkCount(n, size), int64(maxReserved/d.Size())))*d.Size())
	sums = sums[:len(dst)]

	var err error
	switch f, isFile := r.(*os.File); {
	case size <= laneReadSize:
		sums, err = appendShortChunksAt(sums, &d, r, n, size)
	case isFile && laneReadSize < n && n <= int64(size):
		sums, err = appendFileChunk(sums, &d, f, n)
	default:
		sums, err = appendLongChunksAt(sums, &d, r, n, size)
	}
	if err != nil {
		return dst, err
	}
	return sums, nil
}

// appendShortChunksAt reads several whole chunks at a time.
func appendShortChunksAt(sums []byte, prefix *digest.Digest, r io.ReaderAt, n int64, size int) ([]byte, error) {
	a := digest.AlgorithmOf(prefix)
	buf := make([]byte, min(n, int64(shortChunksPerRead(a, size)*size)))
	for offset := int64(0); offset < n; offset += int64(len(buf)) {
		buf = buf[:min(n-offset, int64(len(buf)))]
		if err := readAt(r, buf, offset); err != nil {
			return nil, err
		}
		sums = AppendChunks(a.Family(), sums, prefix, buf, size)
	}
	return sums, nil
}

// appendLongChunksAt hashes a group of chunks at a time, one in each lane. It reads the
// next part of each chunk in turn, so its buffer does not depend on their size.
func appendLongChunksAt(sums []byte, prefix *digest.Digest, r io.ReaderAt, n int64, size int) ([]byte, error) {
	a := digest.AlgorithmOf(prefix)
	lanes := int(min(chunkCount(n, size), int64(a.Lanes())))
	if lanes < a.MinBatch() {
		lanes = 1
	}
	partSize := partSizeFor(n, lanes)
	buf := make([]byte, lanes*partSize)

	var digests laneDigests
	var parts [kernel.MaxLanes][]byte
	for groupStart := int64(0); groupStart < n; {
		left := n - groupStart
		count := int(min(chunkCount(left, size), int64(lanes)))
		digests.start(prefix, count)
		for done := int64(0); done < min(int64(size), left); done += int64(partSize) {
			for i := range count {
				start := int64(i) * int64(size)
				unread := min(int64(size), left-start) - done
				parts[i] = buf[i*partSize:][:max(0, min(unread, int64(partSize)))]
				if err := readAt(r, parts[i], groupStart+start+done); err != nil {
					return nil, err
				}
			}
			digests.write(parts[:count])
		}
		sums = digests.appendSums(sums, count)
		lastStart := int64(count-1) * int64(size)
		groupStart += lastStart + min(int64(size), left-lastStart)
	}
	return sums, nil
}

// partSizeFor returns how much to read at a time for each of lanes lanes, which have n bytes
// to hash in all. A large buffer saves calls to the reader, but allocating it costs about a
// fifth of the time that hashing as many bytes does. So a short input gets a small one.
func partSizeFor(n int64, lanes int) int {
	const unit, readsPerLane, cacheSize = 8 << 10, 10, 512 << 10
	largest := laneReadSize
	if 2*laneReadSize*lanes <= cacheSize {
		largest = 2 * laneReadSize
	}
	units := max(1, n/int64(lanes*readsPerLane*unit))
	return int(min(units*unit, int64(largest), n))
}

// appendFileChunk appends the digest of one chunk, the first n bytes of f. A lone chunk gains
// nothing from lanes that could pay for allocating a buffer. The compiler can see that an
// *os.File does not keep its argument, so this buffer lies on the stack.
//
//go:noinline
func appendFileChunk(sums []byte, prefix *digest.Digest, f *os.File, n int64) ([]byte, error) {
	var buf [laneReadSize]byte
	d := *prefix
	for offset := int64(0); offset < n; offset += laneReadSize {
		part := buf[:min(n-offset, laneReadSize)]
		count, err := f.ReadAt(part, offset)
		if err := readError(len(part), count, err); err != nil {
			return nil, err
		}
		d.Write(part)
	}
	return d.Sum(sums), nil
}

// readAt fills p from r at offset, or returns the reason why it could not.
func readAt(r io.ReaderAt, p []byte, offset int64) error {
	if len(p) == 0 {
		return nil
	}
	count, err := r.ReadAt(p, offset)
	return readError(len(p), count, err)
}

// readError returns nil if a ReadAt that was asked for wanted bytes, and returned count and
// err, has succeeded. Otherwise it returns the error to report.
func readError(wanted, count int, err error) error {
	switch {
	case err != nil && err != io.EOF:
		return err
	case count != wanted:
		return io.ErrUnexpectedEOF
	}
	return nil
}
