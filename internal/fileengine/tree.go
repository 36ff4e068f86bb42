package fileengine

import (
	"hash"
	"io"
	"os"
	"sync"

	"github.com/hashcore/hashcore/internal/tree"
)

// isTree reports whether h comes from package treehash. A long file with such a hash takes
// no part in the workers' rounds: it fills the lanes by itself, and needs a large buffer.
func isTree(h hash.Hash) bool { return tree.IsFileHash(h) }

// hashTree hashes all of t, which has a hash from package treehash and has not been read
// yet. If it can, it spreads the file over the cores. Otherwise it reads the file in order.
func (r *runner) hashTree(t *task) {
	if source, size := t.randomAccess(); source != nil && len(t.hashes) == 1 {
		if joiner := tree.NewJoiner(t.hashes[0]); joiner != nil {
			err := r.hashSegments(joiner, source, size)
			if err == nil {
				t.offset = size
			}
			if err != io.ErrUnexpectedEOF {
				r.endInput(t, err)
				return
			}
			// The file's length has changed. Its read offset is still at the start.
			t.hashes[0].Reset()
		}
	}
	r.stream(t, always)
}

// randomAccess returns t's input and its size if ReadAt is known to give the same bytes as
// Read, and otherwise nil. A ReadAt method is not enough. A reader that decrypts an embedded
// *os.File inherits that file's ReadAt, which returns the encrypted bytes.
func (t *task) randomAccess() (io.ReaderAt, int64) {
	if t.Kind != Custom { // The engine has opened this regular file itself.
		return t.reader.(file), t.size
	}
	if f, ok := t.reader.(*os.File); ok {
		if info, err := f.Stat(); err == nil && info.Mode().IsRegular() {
			if offset, err := f.Seek(0, io.SeekCurrent); err == nil && offset == 0 {
				return f, info.Size()
			}
		}
	}
	return nil, 0
}

// A segmentResult is the outcome of hashing one segment.
type segmentResult struct {
	segment tree.Segment
	err     error
}

// hashSegments hashes source on every free core, a segment on each, and adds the segments
// to joiner. If source is shorter or longer than size, the error is io.ErrUnexpectedEOF.
func (e *Engine) hashSegments(joiner *tree.Joiner, source io.ReaderAt, size int64) error {
	var running sync.WaitGroup
	defer running.Wait()

	// Twice as many segments as cores are started. The extra ones wait for a free core, so
	// that no core is idle while the oldest segment is slow.
	var pending []chan segmentResult
	for offset := int64(0); offset < size || len(pending) > 0; {
		if offset < size && len(pending) < 2*cap(e.cores) {
			length := min(joiner.SegmentSize(), size-offset)
			pending = append(pending, e.startSegment(&running, joiner, source, offset, length))
			offset += length
			continue
		}
		select {
		case oldest := <-pending[0]:
			if oldest.err != nil {
				return oldest.err
			}
			joiner.Add(oldest.segment)
			pending = pending[1:]
		case <-e.ctx.Done():
			return e.ctx.Err()
		}
	}

	switch n, err := source.ReadAt(make([]byte, 1), size); {
	case n > 0:
		return io.ErrUnexpectedEOF
	case err != io.EOF:
		return err
	}
	return nil
}

// startSegment hashes length bytes of source from offset, on a new goroutine. The channel
// that it returns receives the result, unless the run stops first.
func (e *Engine) startSegment(group *sync.WaitGroup, joiner *tree.Joiner, source io.ReaderAt, offset, length int64) chan segmentResult {
	result := make(chan segmentResult, 1)
	hashSegment := func(c *corePermit) {
		segment, err := c.segments.Hash(joiner, source, offset, length)
		if err == nil {
			e.bytes.Add(length)
			e.announceProgress()
		}
		result <- segmentResult{segment, err}
	}
	e.spawn(group, func() { e.cores.use(e.ctx, hashSegment) })
	return result
}
