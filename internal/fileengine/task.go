package fileengine

import (
	"errors"
	"hash"
	"io"
	"io/fs"
	"os"
	"sync"
	"sync/atomic"
	"syscall"
)

// The values of task.state.
const (
	taskPending = iota // the workers have the task
	taskAwaited        // the workers have it, and Run's goroutine is waiting for it
	taskReady          // Run's goroutine has it
)

const (
	unknownSize = -1

	// maxEmptyReads is how many times in a row a reader may return neither bytes nor an error.
	maxEmptyReads = 100
)

var errImpossibleCount = errors.New("hashcore/filehash: the reader returned an impossible count")

// A task is a job in progress. It belongs to one goroutine at a time, except for state
// and closer.
type task struct {
	Job
	state  atomic.Uint32
	inTurn bool // Run's goroutine is to read the input when the task's turn comes

	reader     io.Reader // nil unless there is more to read
	size       int64     // the length that the file had when it was opened, or unknownSize
	offset     int64     // how many bytes have been read
	emptyReads int
	hashes     []hash.Hash
	chunk      []byte // what the current round has read
	sums       [][]byte

	// A stopping run closes a blocked reader from another goroutine.
	closerLock sync.Mutex
	closer     io.Closer
}

func newTask(job Job) *task {
	t := &task{Job: job, size: unknownSize, inTurn: job.Kind == Stream}
	if job.Kind == NoFile || job.Kind == Stream {
		t.state.Store(taskReady)
	}
	return t
}

func (t *task) setReader(r io.ReadCloser) {
	t.closerLock.Lock()
	defer t.closerLock.Unlock()
	t.reader, t.closer = r, r
}

func (t *task) isOpen() bool {
	t.closerLock.Lock()
	defer t.closerLock.Unlock()
	return t.closer != nil
}

// close closes t's input, unless that has already been done.
func (t *task) close() error {
	t.closerLock.Lock()
	closer := t.closer
	t.closer = nil
	t.closerLock.Unlock()
	if closer == nil {
		return nil
	}
	return closer.Close()
}

// open opens t's input for a worker. It sets one of t.reader, t.Err and t.inTurn.
func (e *Engine) open(t *task) {
	t.Err = nil // from an earlier attempt
	if t.Kind == Custom {
		r, err := t.Open(e.ctx, t.Name)
		if t.Err = err; err == nil {
			t.setReader(r)
			if r == nil {
				t.Err = &fs.PathError{Op: "open", Path: t.Name, Err: fs.ErrInvalid}
			}
		}
		return
	}

	if t.Kind == AnyFile {
		// Merely opening a FIFO would release its writer out of turn, so look first.
		info, err := os.Stat(t.Name)
		if t.Err = err; err != nil {
			return
		}
		if t.inTurn = !info.Mode().IsRegular() && !info.IsDir(); t.inTurn {
			return
		}
	}
	f, size, err := openRegular(t.Name, e.config.Skip)
	switch {
	case err == nil:
		t.setReader(f)
		t.size = size
	case err == ErrNotRegular && t.Kind == AnyFile:
		t.inTurn = true
	default:
		t.Err = &fs.PathError{Op: "open", Path: t.Name, Err: err}
	}
}

// CheckRegular returns nil for the mode of a regular file, and otherwise the error with
// which the engine refuses such a file.
func CheckRegular(mode fs.FileMode) error {
	switch {
	case mode.IsDir():
		return syscall.EISDIR
	case !mode.IsRegular():
		return ErrNotRegular
	}
	return nil
}

// read calls t's reader once, and returns the part of buf that it filled. At the end of
// the input, or after an error, it calls endInput.
func (e *Engine) read(t *task, buf []byte) []byte {
	n, err := t.reader.Read(buf)
	switch {
	case n < 0 || n > len(buf):
		n, err = 0, errImpossibleCount
	case n > 0 || err != nil:
		t.emptyReads = 0
	default:
		if t.emptyReads++; t.emptyReads == maxEmptyReads {
			err = io.ErrNoProgress
		}
	}
	t.offset += int64(n)
	e.bytes.Add(int64(n))

	// A short read that ends at the expected size saves asking again. The size alone
	// proves nothing: files grow, and those under /proc claim to be empty.
	if err != nil || n < len(buf) && t.offset == t.size {
		e.endInput(t, err)
	}
	return buf[:n]
}

// endInput closes t's input and records err, unless that is io.EOF. An error from Close
// counts too, because some readers, such as a child process's, report a failure only there.
func (e *Engine) endInput(t *task, err error) {
	closeErr := t.close()
	if err == nil || err == io.EOF {
		err = closeErr
	}
	if _, named := err.(*fs.PathError); err != nil && !named && t.Kind != Custom {
		err = &fs.PathError{Op: "read", Path: t.Name, Err: err}
	}
	t.reader, t.Err = nil, err
	if !t.inTurn {
		e.queue.closed()
	}
}

// makeHashes calls the constructors of t's hashes.
func (e *Engine) makeHashes(t *task) {
	t.hashes = make([]hash.Hash, len(t.Hashes))
	for i, newHash := range t.Hashes {
		t.hashes[i] = e.forLanes(newHash())
	}
}

// takeSums computes t's digests, unless it has failed, and drops what it no longer needs.
func (t *task) takeSums() {
	if t.Err == nil {
		t.sums = make([][]byte, len(t.hashes))
		for i, h := range t.hashes {
			t.sums[i] = h.Sum(nil)
		}
	}
	t.hashes, t.chunk = nil, nil
}
