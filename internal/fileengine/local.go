package fileengine

import (
	"cmp"
	"io"
	"math/bits"

	"github.com/hashcore/hashcore/internal/batch"
	"github.com/hashcore/hashcore/internal/digest"
)

const (
	// After every checkInterval bytes of a file, the engine checks whether the next are cached.
	// If not, it asks for readAheadSize bytes, which take a spinning disk as long as ten seeks.
	checkInterval, readAheadSize = 1 << 20, 16 << 20

	// A file is mapped mappingSize bytes at a time, while minMappingSize bytes are left.
	// Mapping less costs more than copying it does.
	mappingSize, minMappingSize = 8 << 20, 512 << 10

	// minAloneSize is the length from which a local file gets a reader, if cores are to spare.
	minAloneSize = 1 << 20
)

// A localFile is a regular file of the operating system.
type localFile interface {
	io.ReadSeekCloser
	io.ReaderAt
	Fd() uintptr
}

// local holds the fields of a task whose input is a local file.
type local struct {
	file               localFile
	pieceSize          int    // a power of two, with which a round has room for a piece in each lane
	piece              []byte // what the current round has taken
	checked, requested int64  // how far readAhead has checked the file, and asked the disk for it
	mustSeek           bool   // bytes were taken without Read, so the file's offset is behind

	mayMap            bool
	mapping, unhashed []byte // nil, or the mapped part of the file and what is left of that
}

// openPath opens t's file, and reports whether the caller is to read it in rounds.
func (e *Engine) openPath(t *task, releases int) bool {
	if err := t.openLocal(cmp.Or(t.Path, t.Name), e.config.Skip); err != nil {
		if t.inTurn = err == ErrNotRegular && t.Kind == AnyFile; !t.inTurn {
			t.setError("open", err)
		}
		e.notOpened(t, releases)
		return false
	}
	return e.startLocal(t)
}

// startLocal prepares t, whose file has just been opened, and reports whether it is to be read
// in rounds. If not, the caller has no more to do with t.
func (e *Engine) startLocal(t *task) bool {
	e.total.Add(t.opened.size)
	e.unsized.Add(-1)
	e.makeSinks(t)
	t.pieceSize = maxPieceSize
	for _, s := range t.sinks {
		if s.digest != nil {
			forEachLane := uint(e.roundSize() / digest.AlgorithmOf(s.digest).Lanes())
			t.pieceSize = min(t.pieceSize, max(1<<(bits.Len(forEachLane)-1), minPieceSize))
		}
		// Another hash might use mapped memory where a fault cannot be caught, and a fault in
		// an HMAC would leave its key on the stack.
		t.mayMap = t.mayMap && digest.Own(s.hash) != nil
	}
	if e.startSplit(t) {
		return false
	}
	// With two cores for each file, one can read while the others hash.
	if t.opened.size >= minAloneSize && 2*e.inputCount() <= e.config.Workers {
		t.mayMap = false
		e.spawn(&e.goroutines, func() { e.pump(t) })
		return false
	}
	return true
}

// takePiece sets t.piece to the next piece of t's file, which is mapped memory or else the
// start of buf. Only a read of no bytes ends the file, since some file systems understate sizes.
func (e *Engine) takePiece(t *task, buf []byte) {
	e.readAhead(t)
	if t.mayMap && len(t.unhashed) == 0 {
		t.mapNext()
	}
	var err error
	if t.isMapped() {
		t.piece, t.unhashed, t.mustSeek = t.unhashed[:t.pieceSize], t.unhashed[t.pieceSize:], true
	} else if t.mustSeek {
		t.mustSeek = false
		_, err = t.file.Seek(t.size, io.SeekStart)
	}
	if !t.isMapped() && err == nil {
		var n int
		n, err = batch.Fill(t.file, buf[:t.pieceSize])
		t.piece = buf[:n]
	}
	if t.size += int64(len(t.piece)); err != nil {
		t.endInput(err)
	}
}

// readAhead prepares the next checkInterval bytes of a local file, once the last have been taken.
// Asking for many at once keeps a disk from seeking for each piece of a round.
func (e *Engine) readAhead(t *task) {
	if t.file == nil || t.size < t.checked || t.opened.size-t.size <= maxPieceSize && len(t.unhashed) == 0 {
		return
	}
	t.checked = min(t.size+checkInterval, t.opened.size)
	// A lone file that is read in order does best with the system's own read-ahead.
	if t.checked > t.requested && (t.mayMap || e.inputCount() > 1) {
		if started, uncached := e.disk.prefetch(t.file, t.size, min(t.size+readAheadSize, t.opened.size)); started {
			t.requested = t.size + readAheadSize
		} else if uncached {
			t.stopMapping() // Reading brings a file into the cache faster than page faults do.
		}
	}
	// Mapped bytes are used only after a read has shown that they exist, because a file whose size
	// is overstated ends in zeros there. This read also waits for the disk, which in a page fault
	// would hold up the garbage collector.
	if t.mayMap {
		if _, err := t.file.ReadAt(make([]byte, 1), t.checked-1); err != nil {
			t.stopMapping()
		}
	}
}

func (t *task) isMapped() bool { return t.mapping != nil }

// mapNext maps the next whole pieces in place of the last, or else gives up mapping.
func (t *task) mapNext() {
	t.stopMapping()
	if length := int(min(t.opened.size-t.size, mappingSize)) &^ (t.pieceSize - 1); length >= minMappingSize {
		t.mapping = mapRange(t.file, t.size, length)
	}
	t.unhashed, t.mayMap = t.mapping, t.isMapped()
}

func (t *task) stopMapping() {
	if t.isMapped() {
		unmapRange(t.mapping)
	}
	t.mayMap, t.mapping, t.unhashed = false, nil, nil
}
