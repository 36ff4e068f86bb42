package filehash

import (
	"errors"
	"hash"
	"io"

	"github.com/hashcore/hashcore/internal/tree"
)

var errStopped = errors.New("stopped")

// pieceReaders holds a buffer for each core. Whoever hashes a piece has taken one.
type pieceReaders chan *tree.Worker

func newPieceReaders(cores int) pieceReaders {
	readers := make(pieceReaders, cores)
	for range cores {
		readers <- new(tree.Worker)
	}
	return readers
}

// hashTree hashes all of a file that has a tree among its algorithms. A tree fills the lanes by
// itself, and holds too much for many to be under way at once.
func (w *worker) hashTree(t *task) (sums []byte, err error) {
	if len(t.Algorithms) == 1 {
		// This leaves the offset at the start, so a file that is not as long as it said can be
		// read again as a stream.
		if sums, err = w.hashPieces(t.Algorithms[0].New(), t.file, t.size); err != io.ErrUnexpectedEOF {
			return sums, err
		}
	}
	if w.treeBuf == nil {
		w.treeBuf = make([]byte, bufferSize)
	}
	for hs := newHashes(t.Algorithms); !w.queue.isStopped(); {
		n, err := w.readAhead(hs, io.LimitReader(t.file, aloneSize), w.treeBuf)
		if err != nil {
			return nil, err
		}
		if n < aloneSize {
			return hs.sums(), nil
		}
	}
	return nil, errStopped
}

// hashPieces spreads one file over the cores. If it does not end at size, the error is
// io.ErrUnexpectedEOF.
func (h *Hasher) hashPieces(treeHash hash.Hash, r io.ReaderAt, size int64) (sum []byte, err error) {
	type result struct {
		piece tree.Segment
		err   error
	}
	var pending []chan result
	joiner := tree.NewJoiner(treeHash)
	joinOldest := func() {
		if got := <-pending[0]; err == nil {
			if err = got.err; err == nil {
				joiner.Add(got.piece)
			}
		}
		pending = pending[1:]
	}

	for off := int64(0); off < size && err == nil; off += joiner.SegmentSize() {
		done, reader, n := make(chan result, 1), <-h.readers, min(joiner.SegmentSize(), size-off)
		hash := func() {
			piece, err := reader.Hash(joiner, r, off, n)
			h.readers <- reader
			h.bytes.Add(n)
			done <- result{piece, err}
		}
		if n == size {
			hash()
		} else {
			go hash()
		}
		// Twice the cores, so that one slow piece does not idle the rest.
		if pending = append(pending, done); len(pending) > 2*cap(h.readers) {
			joinOldest()
		}
		if h.queue.isStopped() {
			err = errStopped
		}
	}
	for len(pending) > 0 {
		joinOldest()
	}
	if err != nil {
		return nil, err
	}
	if n, err := r.ReadAt(make([]byte, 1), size); n > 0 {
		return nil, io.ErrUnexpectedEOF
	} else if err != io.EOF {
		return nil, err
	}
	return treeHash.Sum(nil), nil
}
