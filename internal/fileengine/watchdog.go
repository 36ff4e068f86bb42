package fileengine

import (
	"time"

	"github.com/hashcore/hashcore/internal/cpu"
)

// A worker reads its files itself, which keeps their bytes in its core's cache and costs
// no switch between goroutines. The price is that a slow open or read holds up the other
// files of the round. So a worker publishes each call that it makes. If the watchdog sees
// the same call twice, it passes the worker to a new goroutine. The old goroutine is then
// called stalled. It keeps the slow file for as long as that stays slow.

const (
	// watchInterval is the time between two checks of the workers.
	watchInterval = time.Millisecond

	// maxStalled is the number of stalled goroutines at which the workers stop opening files.
	// In an enclave, each may hold one of the few threads.
	maxStalled        = 32
	maxEnclaveStalled = 4

	// A stalled goroutine returns its file to the lanes once it has read recoveryBytes
	// within recoveryTime.
	recoveryTime  = watchInterval
	recoveryBytes = 256 << 10
)

// worker.call holds a count of calls above callKindBits, and one of these kinds below.
const (
	callNone = iota
	callOpen
	callRead

	callKindBits = 2
	callKindMask = 1<<callKindBits - 1
)

// beginCall tells the watchdog that r is about to open or read t. Until endCall, r must
// use nothing of its worker but the field call.
func (r *runner) beginCall(t *task, kind uint64) (call uint64) {
	if r.worker == nil {
		return callNone
	}
	call = r.worker.call.Add(1<<callKindBits | kind)
	// Custom readers may depend on the watchdog, so for them it runs even if the process
	// is short of descriptors.
	if r.canWait || t.Kind == Custom {
		signal(r.callStarted)
	}
	return call
}

// endCall ends a call from beginCall. If r has stalled meanwhile, it sets r.worker to nil.
func (r *runner) endCall(call uint64) {
	if r.worker != nil && !r.worker.claim(call) {
		r.worker = nil
	}
}

// claim marks call as ended, and reports whether it was still in progress. The worker's
// goroutine and the watchdog may both try. The one that succeeds owns w.
func (w *worker) claim(call uint64) bool {
	return w.call.CompareAndSwap(call, call&^callKindMask)
}

// fill reads from t into buf, and returns the part that it filled. To the watchdog this is one
// call, so a reader that gives a few bytes at a time is seen to be slow as well. Once r has
// no worker, there is no round to fill, and fill returns after each read.
func (r *runner) fill(t *task, buf []byte) []byte {
	call := r.beginCall(t, callRead)
	filled := 0
	for filled < len(buf) && t.reader != nil && !r.stopping() {
		filled += len(r.read(t, buf[filled:]))
		if r.worker == nil || r.worker.call.Load() != call {
			break
		}
	}
	r.endCall(call)
	return buf[:filled]
}

// watch is the watchdog's goroutine. It sleeps while no worker is making calls. When the
// run stops, it stops the queue.
func (e *Engine) watch(workers []*worker) {
	defer e.queue.stop()
	previous := make([]uint64, len(workers))
	for {
		select {
		case <-e.callStarted:
		case <-e.ctx.Done():
			return
		}
		for i, w := range workers {
			call := w.call.Load()
			if call&callKindMask != callNone {
				if call == previous[i] {
					e.handOver(w, call)
				}
				signal(e.callStarted) // Look again, even if no other call begins.
			}
			previous[i] = call
		}
		select {
		case <-time.After(watchInterval):
		case <-e.ctx.Done():
			return
		}
	}
}

// handOver gives w to a new goroutine, unless beginStall refuses.
func (e *Engine) handOver(w *worker, call uint64) {
	if !e.queue.beginStall(w, call) {
		return
	}
	if call&callKindMask == callRead {
		w.buf, w.streamBuf = nil, nil // The blocked read may still write to them.
	}
	w.opensLeft = 0 // The files of the round have waited long enough.
	e.startWorker(w)
}

// beginStall claims w for the watchdog, and counts its goroutine as stalled.
//
// Files that are already open may stall beyond maxStalled, or they would hold up earlier
// files of their round. That is bounded, since no further open begins at the limit. Only in
// an enclave, which is short of threads, does a read then keep its worker. A blocked open
// never does: it may be waiting for one of the worker's other readers to close, as when an
// HTTP client has few connections.
func (q *queue) beginStall(w *worker, call uint64) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	noThread := cpu.Enclave && q.stalled >= q.maxStalled && call&callKindMask == callRead
	if noThread || !w.claim(call) {
		return false
	}
	q.stalled++
	q.wakeWorker()
	return true
}

// endStall tells the queue that r, if it is stalled, is about to end. If unfinished is
// not nil, that file returns to the lanes.
func (r *runner) endStall(unfinished *task) {
	if r.worker != nil {
		return
	}
	q := r.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	q.stalled--
	if unfinished != nil {
		q.waiting = append(q.waiting, unfinished)
		q.long++
	}
	q.wakeWorker()
}

// readSlowFile reads and hashes t on a stalled goroutine, until t ends or its reads have
// become fast.
func (r *runner) readSlowFile(t *task) {
	var buf []byte
	if t.reader != nil {
		buf = make([]byte, r.chunkSize)
	}
	var fastBytes int
	var readTime time.Duration
	for t.reader != nil && fastBytes < recoveryBytes && !r.stopping() {
		start := time.Now()
		chunk := r.read(t, buf)
		if fastBytes, readTime = fastBytes+len(chunk), readTime+time.Since(start); readTime > recoveryTime {
			fastBytes, readTime = 0, 0
		}
		r.hashWithoutLanes(t, chunk)
	}
	r.release(t)
}
