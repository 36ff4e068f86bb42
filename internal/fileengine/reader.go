package fileengine

import (
	"context"
	"io"
	"io/fs"
	"os"
	"sync"

	"github.com/hashcore/hashcore/internal/batch"
)

// A reader may always have readerBuffers buffers, so that one is filled while another is
// hashed. It may have more while the whole run has fewer than runBuffers.
const readerBuffers, runBuffers = 2, 8

// A buffer holds one piece of an input on its way from a reader to the workers.
type buffer struct {
	piece  []byte
	isLast bool
	users  int     // how many sinks have yet to hash it
	next   *buffer // the following piece, once that has been read
}

var idleBuffers = sync.Pool{New: func() any { return &buffer{piece: make([]byte, maxPieceSize)} }}

// pipe holds the fields of a task that has a reader. Engine.mu guards them. Each sink goes
// through the pieces at its own pace, so the hashes of one file can run on several cores.
type pipe struct {
	buffers    int     // how many wait for a sink
	lastBuffer *buffer // the newest of those
	wakeReader chan struct{}
}

// readInputs is the goroutine of a reader, which does one Custom or CustomFile job at a time.
func (e *Engine) readInputs() {
	e.mu.Lock()
	e.readerStarting = false
	for !e.stopping() && e.hasInputToOpen() {
		t, releases := popFirst(&e.inputs), e.takeSlot()
		e.unlock()
		inRounds := false
		if t.Err = t.openCustom(e.ctx); t.Err != nil {
			e.notOpened(t, releases)
		} else if t.file != nil {
			inRounds = e.startLocal(t)
		} else {
			e.makeSinks(t)
			e.pump(t)
		}
		if e.mu.Lock(); inRounds {
			e.openFiles = append(e.openFiles, t)
		}
	}
	e.unlock()
}

// openCustom opens t's input, and sets t.file if it can be read as a local file. Only an
// *os.File will do: a reader that decrypts an embedded file inherits that file's ReadAt.
func (t *task) openCustom(ctx context.Context) error {
	input, err := t.Open(ctx, t.Name)
	if err != nil {
		return err
	} else if input == nil {
		return &fs.PathError{Op: "open", Path: t.Name, Err: fs.ErrInvalid}
	}
	t.setInput(input)
	f, isOSFile := input.(*os.File)
	if !isOSFile && t.Kind == Custom {
		return nil
	}
	info, err := input.(fs.File).Stat()
	if err == nil {
		t.opened, err = versionOf(info), CheckRegular(info.Mode())
	}
	if err != nil && t.Kind == CustomFile {
		return &fs.PathError{Op: "open", Path: t.Name, Err: err}
	}
	// A file that claims to be empty may block, as some under /proc do, so it keeps its reader.
	// A short one is only ever read in order, so its offset does not matter.
	var offset int64
	if isOSFile && err == nil && t.opened.size >= maxPieceSize {
		offset, err = f.Seek(0, io.SeekCurrent)
	}
	if isOSFile && err == nil && t.opened.size > 0 && offset == 0 {
		t.file = f
	}
	return nil
}

// readInTurn reads a stream, a FIFO or a device on Run's goroutine.
func (e *Engine) readInTurn(t *task) {
	if t.input = t.Reader; t.Kind != Stream {
		f, err := os.Open(t.Name)
		if err != nil {
			t.Err, t.inTurn = err, false
			return
		}
		t.setInput(f)
	}
	e.makeSinks(t)
	e.mu.Lock()
	t.ready, t.inTurn = false, false
	e.takeSlot()
	e.mu.Unlock()
	e.pump(t)
}

type readerFunc func(p []byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

// pump reads t's input until it ends or the run stops, and hands the pieces to t's sinks.
func (e *Engine) pump(t *task) {
	r := readerFunc(func(p []byte) (int, error) {
		if err := e.ctx.Err(); err != nil {
			return 0, err
		}
		n, err := t.input.Read(p)
		e.countBytes(int64(min(max(n, 0), len(p))))
		return n, err
	})
	t.wakeReader = make(chan struct{}, 1)
	for {
		e.readAhead(t)
		b := idleBuffers.Get().(*buffer)
		n, err := batch.Fill(r, b.piece[:maxPieceSize])
		*b = buffer{piece: b.piece[:n], isLast: err != nil, users: len(t.sinks)}
		if t.size += int64(n); err != nil {
			t.endInput(err)
		}
		e.mu.Lock()
		if t.buffers > 0 {
			t.lastBuffer.next = b
		}
		t.lastBuffer, t.buffers, e.buffers = b, t.buffers+1, e.buffers+1
		for i := range t.sinks {
			if s := &t.sinks[i]; s.next == nil {
				s.next, e.sinks = b, append(e.sinks, s)
			}
		}
		// After a stop, the next read fails, which closes the input.
		hasRoom := func() bool { return err != nil || t.buffers < readerBuffers || e.buffers < runBuffers }
		if e.unlockAndAwait(t.wakeReader, hasRoom); err != nil {
			return
		}
	}
}

// advanceSink moves s past the piece that it has hashed. If every sink has now hashed the last
// piece, it passes their task to Run's goroutine. The caller holds e.mu.
func (e *Engine) advanceSink(s *sink) {
	t, b := s.task, s.next
	if s.next = b.next; s.next != nil {
		e.sinks = append(e.sinks, s)
	}
	if b.users--; b.users > 0 {
		return
	}
	t.buffers, e.buffers = t.buffers-1, e.buffers-1
	if signal(t.wakeReader); b.isLast {
		e.releaseSlot()
		t.sinks, t.lastBuffer, t.ready = nil, nil, true
	}
	idleBuffers.Put(b)
}
