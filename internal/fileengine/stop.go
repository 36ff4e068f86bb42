package fileengine

import (
	"context"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"github.com/hashcore/hashcore/internal/batch"
)

// stopDelay is how long a stopping run waits for a Read, or for the sequence of jobs, to
// return by itself. Few readers expect Close during a Read, and few programs expect their
// sequence to outlive the run, so both should happen only to one that is really blocked.
const stopDelay = 50 * time.Millisecond

// Stop ends the run early. Run then waits for the sequence of jobs while its context lasts.
func (e *Engine) Stop() { e.cancel() }

func (e *Engine) stopping() bool { return e.ctx.Err() != nil }

// shutDown ends the run's goroutines, closes the files that are still open, and repeats any
// failure. panicking says that Run's own goroutine is in a panic or in runtime.Goexit.
func (e *Engine) shutDown(ctx context.Context, feederEnded chan struct{}, panicking bool) {
	e.cancel()
	e.mu.Lock()
	openInProcess.Add(-int64(e.slots))
	unreported := slices.Clone(e.order)
	e.ended = true
	e.mu.Unlock()
	if len(unreported) > 0 {
		e.closeInputs(unreported)
	}
	e.goroutines.Wait()

	// After a panic, the sequence may be blocked until a deferred call of the caller's has
	// run. Waiting for it would hang the program without ever showing the panic.
	giveUp := ctx.Done()
	if panicking || e.failure.Load() != nil {
		giveUp = e.ctx.Done()
	}
	select {
	case <-feederEnded:
	case <-giveUp:
		awaitBriefly(feederEnded)
	}
	if repeat := e.failure.Load(); repeat != nil {
		(*repeat)()
	}
}

// awaitBriefly reports whether c is closed within stopDelay.
func awaitBriefly(c chan struct{}) bool {
	select {
	case <-c:
		return true
	case <-time.After(stopDelay):
		return false
	}
}

// closeInputs closes the inputs of tasks once the workers and the readers have ended, but the
// custom ones sooner if that takes long. Each Close gets a goroutine, in case it blocks or panics.
func (e *Engine) closeInputs(tasks []*task) {
	var closing sync.WaitGroup
	defer closing.Wait()
	ended := make(chan struct{})
	closing.Go(func() { e.goroutines.Wait(); close(ended) })
	if !awaitBriefly(ended) {
		for _, t := range tasks {
			if t.isCustom() && t.isOpen.Load() {
				e.spawn(&closing, func() { t.close() })
			}
		}
		<-ended
	}
	for _, t := range tasks {
		if t.stopMapping(); t.isOpen.Load() {
			e.spawn(&closing, func() { t.close() })
		}
	}
}

// spawn runs f on a new goroutine that belongs to group.
func (e *Engine) spawn(group *sync.WaitGroup, f func()) {
	group.Add(1)
	go e.guard(f, group.Done)
}

// guard is the first function of each goroutine. It calls f and then done. If f panics or calls
// runtime.Goexit, the run stops, and Run does the same on its own goroutine. A panic keeps its value,
// so that the program can recognise it. A runtime error gains its stack, which shows the bug.
func (e *Engine) guard(f, done func()) {
	batch.GrowStack[batch.PlainRoom]() // It takes longer with more frames to move.
	returned := false
	defer done()
	defer func() {
		if returned {
			return
		}
		value, repeat := recover(), runtime.Goexit
		if err, ok := value.(runtime.Error); ok {
			value = &runtimeError{err, debug.Stack()}
		}
		if value != nil {
			repeat = func() { panic(value) }
		}
		e.failure.CompareAndSwap(nil, &repeat)
		e.cancel()
	}()
	f()
	returned = true
}

// A runtimeError is a runtime.Error together with the stack on which it occurred.
type runtimeError struct {
	err   runtime.Error
	stack []byte
}

func (e *runtimeError) RuntimeError() {}
func (e *runtimeError) Unwrap() error { return e.err }
func (e *runtimeError) Error() string { return e.err.Error() + "\n\n" + string(e.stack) }
