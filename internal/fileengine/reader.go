package fileengine

import (
	"io"
	"io/fs"
	"math"
	"os"
	"sync"

	"github.com/hashcore/hashcore/internal/tree"
)

// A reader is the state of a goroutine that reads one input at a time, and does not hash.
type reader struct {
	engine *Engine
	wake   chan struct{}
	input  io.Reader
	file   fs.File // the input of a CustomFile job
	opened version // of file, as it was when it was opened

	// A stopping run closes a blocked input from another goroutine.
	closerLock sync.Mutex
	closer     io.Closer
}

func (e *Engine) newReader(input io.Reader) *reader {
	return &reader{engine: e, wake: make(chan struct{}, 1), input: input}
}

// readInputs is the goroutine of a reader for Custom and CustomFile jobs.
func (e *Engine) readInputs() {
	r := e.newReader(nil)
	defer r.closeInput()
	e.mu.Lock()
	e.allReaders = append(e.allReaders, r)
	for e.awaitWork(&e.readers, e.hasInputToOpen) {
		t, releases := popFirst(&e.inputs), e.takeSlot()
		e.unlock()
		if t.Err = r.open(t); t.Err != nil {
			r.closeInput()
			e.notOpened(t, releases)
		} else if e.makeSinks(t); r.skipSegments(t) {
			e.pump(t, r)
		}
		e.mu.Lock()
	}
	e.unlock()
}

// open opens the input of t.
func (r *reader) open(t *task) error {
	input, err := t.Open(r.engine.ctx, t.Name)
	if err != nil {
		return err
	}
	if input == nil {
		return &fs.PathError{Op: "open", Path: t.Name, Err: fs.ErrInvalid}
	}
	r.closerLock.Lock()
	r.input, r.closer = input, input
	r.closerLock.Unlock()
	if t.Kind != CustomFile {
		return nil
	}
	r.file = input.(fs.File)
	info, err := r.file.Stat()
	if err != nil {
		return err
	}
	if err := CheckRegular(info.Mode()); err != nil {
		return &fs.PathError{Op: "open", Path: t.Name, Err: err}
	}
	r.opened = versionOf(info)
	return nil
}

func versionOf(info fs.FileInfo) version { return version{info.Size(), info.ModTime().UnixNano()} }

// skipSegments has the workers hash the input as a split if they can, and moves past the part
// that they have hashed. It returns false if the run stops.
//
// Only an *os.File will do. A reader that decrypts an embedded file inherits that file's
// ReadAt, which gives other bytes than its Read.
func (r *reader) skipSegments(t *task) bool {
	f, ok := r.input.(*os.File)
	if !ok || !tree.IsFileHash(t.sinks[0].hash) {
		return true
	}
	info, err := f.Stat()
	if offset, seekErr := f.Seek(0, io.SeekCurrent); err != nil || seekErr != nil || offset != 0 || !info.Mode().IsRegular() {
		return true
	}
	hashed := make(chan struct{})
	if !r.engine.startSplit(t, f, info.Size(), func() { close(hashed) }) {
		return true
	}
	if !r.engine.wait(hashed) {
		return false
	}
	r.input = io.NewSectionReader(f, t.size, math.MaxInt64-t.size)
	return true
}

// Read reads from the input, unless the run is stopping, and counts the bytes.
func (r *reader) Read(p []byte) (int, error) {
	if err := r.engine.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := r.input.Read(p)
	if 0 < n && n <= len(p) {
		r.engine.countBytes(int64(n))
	}
	return n, err
}

// finish closes the input of t, whose last read has returned err, and sets t.Err. An error from
// Close counts too, because some inputs, such as a child process, report a failure only there.
func (r *reader) finish(t *task, err error) {
	if err == io.EOF && t.Kind == CustomFile {
		var info fs.FileInfo
		if info, err = r.file.Stat(); err == nil && versionOf(info) != r.opened {
			err = &fs.PathError{Op: "read", Path: t.Name, Err: ErrChanged}
		}
	}
	t.closeFile()
	if closeErr := r.closeInput(); err == nil || err == io.EOF {
		err = closeErr
	}
	if t.Kind == Custom || t.Kind == CustomFile {
		t.Err = err // The caller's own errors stay as they are.
	} else {
		t.setError("read", err)
	}
	r.input, r.file = nil, nil
}

// closeInput closes the input, unless that has already been done.
func (r *reader) closeInput() error {
	r.closerLock.Lock()
	closer := r.closer
	r.closer = nil
	r.closerLock.Unlock()
	if closer == nil {
		return nil
	}
	return closer.Close()
}

// readInTurn reads a stream, a FIFO or a device on Run's goroutine.
func (e *Engine) readInTurn(t *task) {
	r := e.newReader(t.Reader)
	defer r.closeInput()
	if t.Kind != Stream {
		f, err := os.Open(t.Name)
		if t.Err = err; err != nil {
			e.markReady(t)
			return
		}
		r.input, r.closer = f, f
	}
	e.makeSinks(t)
	e.pump(t, r)
}
