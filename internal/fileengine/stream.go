package fileengine

import (
	"hash"
	"io/fs"
	"sync"
)

// A stream has streamParts buffers of partSize bytes. The reading goroutine fills some of
// them while the hashes consume the others.
const (
	streamParts = 4
	partSize    = 256 << 10
)

// isWorthStreaming reports whether so much of t seems to be left that it pays to start
// goroutines for it.
func (t *task) isWorthStreaming() bool {
	const enough = streamParts * partSize
	if t.size == unknownSize {
		return t.offset >= enough
	}
	return t.size-t.offset >= enough
}

func always() bool { return true }

// stream reads t until it ends, keepGoing returns false, or the run stops. Each of t's
// hashes runs on a goroutine of its own. That suits a file that has no others to share
// lanes with.
func (r *runner) stream(t *task, keepGoing func() bool) {
	buf := r.streamBuffer()
	if r.queue.workers == 1 {
		for t.reader != nil && !r.stopping() && keepGoing() {
			r.hashWithoutLanes(t, r.fill(t, buf[:partSize]))
		}
		return
	}

	var running sync.WaitGroup
	defer running.Wait()
	hashers := make([]partHasher, len(t.hashes))
	for i, h := range t.hashes {
		hashers[i] = r.startPartHasher(&running, h)
		defer close(hashers[i].parts)
	}
	for i := 0; t.reader != nil && keepGoing(); i = (i + 1) % streamParts {
		for _, h := range hashers {
			select {
			case <-h.freeParts:
			case <-r.ctx.Done():
			}
		}
		if r.stopping() {
			return
		}
		part := r.fill(t, buf[i*partSize:][:partSize])
		for _, h := range hashers {
			h.parts <- part
		}
		r.announceProgress()
	}
}

func (r *runner) streamBuffer() []byte {
	if r.worker == nil {
		return make([]byte, streamParts*partSize)
	}
	if r.worker.streamBuf == nil {
		r.worker.streamBuf = make([]byte, streamParts*partSize)
	}
	return r.worker.streamBuf
}

// A partHasher is a goroutine that writes the parts of a stream to one hash.
type partHasher struct {
	parts     chan []byte
	freeParts chan struct{} // has an entry for each buffer that the hash is not using
}

func (e *Engine) startPartHasher(group *sync.WaitGroup, h hash.Hash) partHasher {
	p := partHasher{make(chan []byte, streamParts), make(chan struct{}, streamParts)}
	for range streamParts {
		p.freeParts <- struct{}{}
	}
	e.spawn(group, func() {
		for part := range p.parts {
			e.writeOnCore(h, part)
			p.freeParts <- struct{}{}
		}
	})
	return p
}

// hashWithoutLanes writes chunk to each of t's hashes in turn.
func (e *Engine) hashWithoutLanes(t *task, chunk []byte) {
	for _, h := range t.hashes {
		e.writeOnCore(h, chunk)
	}
	e.announceProgress()
}

// writeOnCore waits for a core and writes p to h. It may do nothing if the run stops.
func (e *Engine) writeOnCore(h hash.Hash, p []byte) {
	e.cores.use(e.ctx, func(*corePermit) { h.Write(p) })
}

// readInTurn hashes a stream, a FIFO or a device on Run's goroutine.
func (e *Engine) readInTurn(t *task) {
	r := runner{Engine: e}
	e.makeHashes(t)
	if t.Kind == Stream {
		t.reader = t.Reader
		r.stream(t, always)
	} else if err := e.WithDescriptor(func() error {
		f, err := openAny(t.Name)
		if err == nil {
			t.setReader(f)
			r.stream(t, always)
		}
		return err
	}); err != nil {
		t.Err = &fs.PathError{Op: "open", Path: t.Name, Err: err}
	}
	t.takeSums()
}
