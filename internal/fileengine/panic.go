package fileengine

import (
	"runtime"
	"runtime/debug"
)

// A failure is a panic, or a call of runtime.Goexit, on one of the run's goroutines.
type failure struct {
	value any // what recover returned, which is nil after Goexit
}

// newFailure is called with the result of recover, while the failed goroutine still has its
// stack. A value that the program passed to panic stays as it is, so that the program can
// recognise it. A runtime error gains that stack, without which nobody could find the bug.
func newFailure(recovered any) *failure {
	if err, ok := recovered.(runtime.Error); ok {
		return &failure{&runtimeError{err, debug.Stack()}}
	}
	return &failure{recovered}
}

// A runtimeError is a runtime.Error together with the stack on which it occurred.
type runtimeError struct {
	err   runtime.Error
	stack []byte
}

func (e *runtimeError) RuntimeError() {}
func (e *runtimeError) Unwrap() error { return e.err }
func (e *runtimeError) Error() string { return e.err.Error() + "\n\n" + string(e.stack) }

// recordFailure calls f. If f does not return normally, the run stops, and Run repeats the
// failure on its own goroutine, where the caller can recover from it.
func (e *Engine) recordFailure(f func()) {
	returned := false
	defer func() {
		if !returned {
			e.failure.CompareAndSwap(nil, newFailure(recover()))
			e.cancel()
		}
	}()
	f()
	returned = true
}

// raise repeats f on the calling goroutine. It does nothing if f is nil.
func (f *failure) raise() {
	switch {
	case f == nil:
	case f.value == nil:
		runtime.Goexit()
	default:
		panic(f.value)
	}
}
