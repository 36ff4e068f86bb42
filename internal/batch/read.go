package batch

import (
	"hash"
	"io"

	"github.com/hashcore/hashcore/internal/digest"
	"github.com/hashcore/hashcore/internal/kernel"
	"github.com/hashcore/hashcore/internal/preempt"
)

// readSize is how much AppendChunksAt reads for each lane. The reads of
// sixteen then stay in the second-level cache.
const readSize = 32 << 10

// AppendChunksAt is AppendChunks for the first n bytes of r.
func AppendChunksAt(family kernel.Family, dst []byte, prefix hash.Hash, r io.ReaderAt, n int64, size int) ([]byte, error) {
	own := ownPrefix(family, prefix)
	if own == nil {
		own = convertPrefix(new(digest.Digest), family, prefix)
	}
	d, a := *own, digest.AlgorithmOf(own) // a copy, because the reader is free to use the prefix
	checkChunkSize(a.Package(), size)
	if n < 0 {
		refuse(a.Package(), "the length to read is negative")
	}
	plan := a.Plan()
	buf := make([]byte, min(n, int64(plan.Lanes*readSize)))

	// n may come from outside, so it earns only so much memory before it is read.
	all, _ := digest.Extend(dst, int(min(chunkCount(n, size), 1<<20/int64(d.Size())))*d.Size())
	all = all[:len(dst)]
	for at := int64(0); at < n; {
		count := min(chunkCount(n-at, size), int64(plan.Lanes*readSize/min(size, readSize)), preempt.Interval)
		if count >= int64(plan.Lanes) {
			count -= count % int64(plan.Lanes)
		}
		length := n - at
		if count < chunkCount(length, size) {
			length = count * int64(size)
		}
		var out []byte
		var err error
		if all, out = digest.Extend(all, int(count)*d.Size()); length > int64(len(buf)) {
			err = sumLongChunks(out, &d, r, at, at+length, size, buf)
		} else if err = readAt(r, buf[:length], at); err == nil {
			AppendChunks(family, out[:0], &d, buf[:length], size)
		}
		if err != nil {
			return dst, err
		}
		at += length
	}
	return all, nil
}

// sumLongChunks streams one chunk in each lane, from offset at to end.
func sumLongChunks(out []byte, prefix *digest.Digest, r io.ReaderAt, at, end int64, size int, buf []byte) error {
	var digests [kernel.MaxLanes]digest.Digest
	var streams [kernel.MaxLanes]*digest.Digest
	var pieces [kernel.MaxLanes][]byte
	count := len(out) / prefix.Size()
	for i := range count {
		digests[i], streams[i] = *prefix, &digests[i]
	}
	for done := int64(0); done < min(int64(size), end-at); done += readSize {
		for i := range count {
			start := at + int64(i)*int64(size)
			left := min(int64(size), end-start) - done
			pieces[i] = buf[i*readSize:][:max(0, min(left, readSize))]
			if err := readAt(r, pieces[i], start+done); err != nil {
				return err
			}
		}
		Write(streams[:count], pieces[:count])
	}
	for i := range count {
		digests[i].Sum(out[i*prefix.Size():][:0])
	}
	return nil
}

// readAt fills p, or says why not.
func readAt(r io.ReaderAt, p []byte, at int64) error {
	if len(p) == 0 {
		return nil
	}
	switch n, err := r.ReadAt(p, at); {
	case err != nil && err != io.EOF:
		return err
	case n != len(p):
		return io.ErrUnexpectedEOF
	}
	return nil
}
