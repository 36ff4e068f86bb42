package fileengine

import (
	"runtime"
	"sync"
)

// A failure is a panic, or a call of runtime.Goexit, on one of the run's goroutines.
type failure struct {
	value any // what recover returned, which is nil after Goexit
}

// spawn runs f on a new goroutine that belongs to group. If f does not return normally,
// the run stops, and Run repeats the failure on its own goroutine, where the caller
// can recover from it.
func (e *Engine) spawn(group *sync.WaitGroup, f func()) {
	group.Add(1)
	go func() {
		defer group.Done()
		returned := false
		defer func() {
			if !returned {
				e.failure.CompareAndSwap(nil, &failure{recover()})
				e.cancel()
			}
		}()
		f()
		returned = true
	}()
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
