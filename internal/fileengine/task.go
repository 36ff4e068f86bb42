package fileengine

import (
	"io"
	"io/fs"
	"sync/atomic"
)

// A task is a job in progress. It belongs to one goroutine at a time, except for ready, which
// Engine.mu guards, and for isOpen, since a stopping run closes a blocked input from elsewhere.
type task struct {
	Job
	ready  bool // Run's goroutine may have the task
	inTurn bool // that goroutine has yet to read the input

	input  io.Reader // nil unless there is more to read
	closer io.Closer
	isOpen atomic.Bool
	opened version // of a regular file, as it was when it was opened
	size   int64   // how many bytes have been read
	sinks  []sink
	sums   [][]byte
	local
	pipe
}

// A version is what the engine compares to see whether a file has changed.
type version struct{ size, modTime int64 }

func versionOf(info fs.FileInfo) version { return version{info.Size(), info.ModTime().UnixNano()} }

// currentVersion returns the version of input, which is a handle or an fs.File.
func currentVersion(input io.Reader) (version, error) {
	if h, ok := input.(interface{ version() (version, error) }); ok {
		return h.version()
	}
	info, err := input.(fs.File).Stat()
	if err != nil {
		return version{}, err
	}
	return versionOf(info), nil
}

func (t *task) isCustom() bool { return t.Kind == Custom || t.Kind == CustomFile }

func (t *task) setInput(input io.ReadCloser) {
	t.input, t.closer = input, input
	t.isOpen.Store(true)
}

// close closes t's input, unless that has already been done.
func (t *task) close() error {
	if !t.isOpen.Swap(false) {
		return nil
	}
	closer := t.closer
	t.closer = nil
	return closer.Close()
}

// endInput closes t's input, whose last read has returned err, and sets t.Err. An error from
// Close counts too, because some inputs, such as a child process, report a failure only there.
func (t *task) endInput(err error) {
	mustNotChange := t.Kind == CustomFile || t.file != nil && t.Kind != Custom
	if err == io.EOF && mustNotChange {
		var now version
		if now, err = currentVersion(t.input); err == nil && now != t.opened {
			err = &fs.PathError{Op: "read", Path: t.Name, Err: ErrChanged}
		}
	}
	t.stopMapping()
	if closeErr := t.close(); err == nil || err == io.EOF {
		err = closeErr
	}
	t.input, t.file = nil, nil
	t.setError("read", err)
}

// setError sets t.Err to the outcome of the operation op. The system's errors get t's name.
func (t *task) setError(op string, err error) {
	if t.Err = err; err != nil && !t.isCustom() {
		if named, ok := err.(*fs.PathError); ok {
			err = named.Err
		}
		t.Err = &fs.PathError{Op: op, Path: t.Name, Err: err}
	}
}
