package tree

import (
	"hash"
	"io"

	"github.com/hashcore/hashcore/internal/batch"
	"github.com/hashcore/hashcore/internal/digest"
)

// A Segment is the leaves of a part of a file. No leaf depends on another, so different
// goroutines can hash the segments of one file.
type Segment struct {
	format       *Format
	offset, size int64
	leaves       []byte
}

// Size returns how many bytes of the file s covers.
func (s Segment) Size() int64 { return s.size }

// A Joiner adds leaves to a hash of package treehash, in place of writing their bytes to
// it. Afterwards the hash's Sum gives the file's digest. If the last leaf was short, nothing
// more may be written to the hash until it is reset.
type Joiner struct {
	hash     *FileHash
	leaf     digest.Digest // see [Joiner.Leaf]
	leafSize int           // how many bytes leaf has taken
}

// NewJoiner returns a Joiner for h. It returns nil if h is not from package treehash,
// or if h has already taken in some bytes.
func NewJoiner(h hash.Hash) *Joiner {
	file := fileHashOf(h)
	if file == nil || file.hashed > 0 || len(file.buffered) > 0 {
		return nil
	}
	return &Joiner{hash: file}
}

// SegmentSize returns a good length for all segments but the last. It fills the lanes,
// and takes far longer to hash than to hand to another goroutine.
func (j *Joiner) SegmentSize() int64 {
	format := j.hash.format
	return int64(roundUp(4<<20, format.lanes()*format.chunkSize))
}

// WholeLeaves returns how many of the first size bytes of a file belong to whole leaves.
func (j *Joiner) WholeLeaves(size int64) int64 { return size &^ int64(j.hash.format.chunkSize-1) }

// HasLongLeaves reports whether the hash needs megabytes of buffer to fill the lanes by itself.
func (j *Joiner) HasLongLeaves() bool { return j.hash.format.chunkSize > maxRead }

// Leaf starts the digest of the next leaf, for a hash with long leaves, and returns it. The
// caller writes the file's bytes to that digest, and calls WroteToLeaf after each write. No
// write may cross the end of a leaf.
func (j *Joiner) Leaf() *digest.Digest {
	j.leaf, j.leafSize = *j.hash.format.rule.afterPrefix, 0
	return &j.leaf
}

// WroteToLeaf records that the leaf's digest has taken n more bytes. If they end the leaf or
// the file, it adds the leaf to the hash and starts the next.
func (j *Joiner) WroteToLeaf(n int, endsFile bool) {
	h := j.hash
	if j.leafSize += n; j.leafSize == h.format.chunkSize || endsFile && j.leafSize > 0 {
		var leaf [maxNodeSize]byte
		j.Add(Segment{h.format, int64(h.hashed), int64(j.leafSize), j.leaf.Sum(leaf[:0])})
		j.Leaf()
	}
}

// Add appends s to the file. It panics unless s is the next segment.
func (j *Joiner) Add(s Segment) {
	h := j.hash
	if s.format != h.format || uint64(s.offset) != h.hashed || h.hashed%uint64(h.format.chunkSize) != 0 {
		panic("hashcore/treehash: a segment is out of order, has another format, or follows the end of the file")
	}
	h.frontier.Add(s.leaves)
	h.hashed += uint64(s.size)
}

// A Worker hashes segments on one goroutine, and keeps its read buffer between them.
// The zero Worker is ready to use.
type Worker struct{ buffer []byte }

// Hash returns the segment, for j, of the size bytes of r from offset, which must be where
// a chunk starts. If r ends too soon, the error is [io.ErrUnexpectedEOF]. Hash may run
// at the same time as [Joiner.Add].
func (w *Worker) Hash(j *Joiner, r io.ReaderAt, offset, size int64) (Segment, error) {
	leaves, err := w.readLeaves(j.hash.format, io.NewSectionReader(r, offset, size), size)
	if err != nil {
		return Segment{}, err
	}
	return Segment{j.hash.format, offset, size, leaves}, nil
}

// readLeaves returns the leaves of the first size bytes of r.
func (w *Worker) readLeaves(format *Format, r io.ReaderAt, size int64) ([]byte, error) {
	if format.chunkSize > maxRead {
		// A whole chunk for each lane would not stay in the cache, so read the chunks by turns.
		return batch.AppendChunksAt(format.rule.algorithm.Family(), nil, format.rule.afterPrefix, r, size, format.chunkSize)
	}
	readSize := min(size, int64(format.bufferSize(format.lanes())))
	if int64(len(w.buffer)) < readSize {
		w.buffer = make([]byte, readSize)
	}
	leaves := make([]byte, 0, (size/int64(format.chunkSize)+1)*int64(format.rule.nodeSize))
	for done := int64(0); done < size; done += readSize {
		data := w.buffer[:min(size-done, readSize)]
		if n, err := r.ReadAt(data, done); n < len(data) {
			if err == nil || err == io.EOF {
				err = io.ErrUnexpectedEOF
			}
			return nil, err
		}
		leaves = format.appendLeaves(leaves, data)
	}
	return leaves, nil
}

// IsFileHash reports whether h is one of the hashes of package treehash.
func IsFileHash(h hash.Hash) bool { return fileHashOf(h) != nil }

// fileHashOf returns the FileHash that h writes to, or nil.
func fileHashOf(h hash.Hash) *FileHash {
	switch found := h.(type) {
	case *FileHash:
		return found
	case interface{ fileHashBehind(hash.Hash) *FileHash }:
		return found.fileHashBehind(h)
	}
	return nil
}

// A Link lets [NewJoiner] find the FileHash inside a public type, which this package
// cannot import. The type embeds the Link, and gains no exported name by that.
type Link struct {
	outer hash.Hash
	inner *FileHash
}

// NewLink returns the Link for outer, whose Write passes all its bytes to inner.
func NewLink(outer hash.Hash, inner *FileHash) Link { return Link{outer, inner} }

// fileHashBehind returns the inner hash if h is the outer one. A user's type that embeds
// the outer hash has this method too, but may have a Write of its own.
func (l *Link) fileHashBehind(h hash.Hash) *FileHash {
	if h != l.outer {
		return nil
	}
	return l.inner
}
