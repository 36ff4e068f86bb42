package fileengine

import (
	"context"
	"sync"
	"time"
)

// stopDelay is how long a stopping run waits for a Read, or for the sequence of jobs, to
// return by itself. Few readers expect Close during a Read, and few programs expect their
// sequence to outlive the run, so both should happen only to one that is really blocked.
const stopDelay = 50 * time.Millisecond

// Stop ends the run early. It may be called from a job's Report. Run then waits for the
// sequence of jobs to return, for as long as its context lasts.
func (e *Engine) Stop() { e.cancel() }

// Stopping reports whether the run is ending, so that no more jobs are wanted.
func (e *Engine) Stopping() bool { return e.ctx.Err() != nil }

// shutDown ends the run's goroutines, closes the files that are still open, and repeats any
// failure. panicking says that Run's own goroutine is in a panic or in runtime.Goexit.
func (e *Engine) shutDown(ctx context.Context, feederEnded chan struct{}, panicking bool) {
	e.cancel()
	e.mu.Lock()
	e.stopped = true
	e.workers.idle.Broadcast()
	e.readers.idle.Broadcast()
	mayBlock := e.open > 0 && len(e.allReaders) > 0
	e.mu.Unlock()

	if mayBlock {
		e.waitClosingBlockedReaders()
	}
	e.goroutines.Wait()
	e.closeLocalFiles()

	// After a panic, the sequence may be blocked until a deferred call of the caller's has
	// run. Waiting for it would hang the program without ever showing the panic.
	if !panicking && e.failure.Load() == nil {
		select {
		case <-feederEnded:
			e.failure.Load().raise()
			return
		case <-ctx.Done():
		}
	}
	select {
	case <-feederEnded:
	case <-time.After(stopDelay):
	}
	e.failure.Load().raise()
}

// waitClosingBlockedReaders waits for the workers and the readers. After stopDelay it closes
// the inputs that are still open, each on a goroutine, in case Close blocks or panics.
func (e *Engine) waitClosingBlockedReaders() {
	var closing sync.WaitGroup
	closing.Add(1)
	timer := time.AfterFunc(stopDelay, func() {
		defer closing.Done()
		e.mu.Lock()
		defer e.mu.Unlock()
		for _, r := range e.allReaders {
			closing.Go(func() { e.recordFailure(func() { r.closeInput() }) })
		}
	})
	e.goroutines.Wait()
	if !timer.Stop() {
		closing.Wait()
	}
}

// closeLocalFiles closes the local files of the tasks that were not reported, and gives back
// all slots. The workers and the readers must have ended.
func (e *Engine) closeLocalFiles() {
	e.awaited.Load().closeFile()
	for range len(e.order) {
		(<-e.order).closeFile()
	}
	openInProcess.Add(-int64(e.open))
}

// closeFile closes t's local file, if there is such a task and file.
func (t *task) closeFile() {
	if t != nil && t.file != nil {
		t.file.Close()
		t.file = nil
	}
}
