package fileengine

import (
	"sync"

	"github.com/hashcore/hashcore/internal/batch"
)

// A pipe may always have pipeBuffers buffers, so that one is filled while another is hashed.
// It may have more while all of a run's pipes have fewer than runBuffers.
const (
	pipeBuffers = 2
	runBuffers  = 8
)

// A buffer holds one piece of an input on its way from a reader to the workers.
type buffer struct {
	memory *[maxPieceSize]byte
	data   []byte
	isLast bool
	users  int     // how many sinks have yet to hash it
	next   *buffer // the following piece, once that has been read
}

// idleBuffers keeps buffers for the next piece, of this run or another.
var idleBuffers = sync.Pool{New: func() any { return &buffer{memory: new([maxPieceSize]byte)} }}

// A pipe carries the pieces of one input to the sinks of its task. Each sink goes through the
// pieces at its own pace, so the hashes of one file can run on several cores. Engine.mu
// guards it.
type pipe struct {
	buffers int           // how many buffers wait for a sink
	last    *buffer       // the newest of those
	wake    chan struct{} // wakes the reader when a buffer has been hashed
}

// pump reads r's input to its end, hands the pieces to the sinks of t, and closes it. It
// returns early if the run stops.
func (e *Engine) pump(t *task, r *reader) {
	t.pipe = &pipe{wake: r.wake}
	for {
		b := idleBuffers.Get().(*buffer)
		n, err := batch.Fill(r, b.memory[:])
		if e.Stopping() {
			return
		}
		t.size += int64(n)
		if b.data, b.isLast = b.memory[:n], err != nil; b.isLast {
			r.finish(t, err)
			e.send(t, b)
			return
		}
		for hasRoom := e.send(t, b); !hasRoom; hasRoom = e.hasRoom(t.pipe) {
			if !e.wait(r.wake) {
				return
			}
		}
	}
}

// send adds b to t's pipe, and reports whether the pipe has room for another buffer.
func (e *Engine) send(t *task, b *buffer) (hasRoom bool) {
	e.mu.Lock()
	defer e.unlock()
	p := t.pipe
	if p.buffers > 0 {
		p.last.next = b
	}
	b.users, b.next, p.last = len(t.sinks), nil, b
	p.buffers++
	e.buffers++
	for i := range t.sinks {
		if s := &t.sinks[i]; s.next == nil {
			s.next, e.sinks.waiting = b, append(e.sinks.waiting, s)
		}
	}
	return p.buffers < pipeBuffers || e.buffers < runBuffers
}

// hasRoom reports whether p has room for another buffer.
func (e *Engine) hasRoom(p *pipe) bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	return p.buffers < pipeBuffers || e.buffers < runBuffers
}

// advanceSink moves s past the buffer that it has hashed. If every sink has now hashed the
// last buffer, it passes their task to Run's goroutine. The caller holds e.mu.
func (e *Engine) advanceSink(s *sink) {
	t, b := s.task, s.next
	if s.next = b.next; s.next != nil {
		e.sinks.waiting = append(e.sinks.waiting, s)
	}
	if b.users--; b.users > 0 {
		return
	}
	t.pipe.buffers--
	e.buffers--
	if b.isLast {
		if !t.inTurn {
			e.releaseSlot()
		}
		e.markReady(t)
	} else {
		signal(t.pipe.wake)
	}
	idleBuffers.Put(b)
}
