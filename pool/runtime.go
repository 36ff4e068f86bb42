//go:build !poolcount

package pool

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// This file has every operation with which writers synchronize, yield or read the clock.
// With the build tag poolcount, count_test.go replaces it with versions that count calls.

type (
	mutex      = sync.Mutex
	atomicBool = atomic.Bool
)

// A signal wakes one goroutine. It holds one wake-up, so send never waits, and it
// makes no difference whether send or receive comes first.
type signal chan struct{}

func newSignal() signal { return make(signal, 1) }

func (s signal) send()    { s <- struct{}{} }
func (s signal) receive() { <-s }

// yield lets the goroutines that are ready on this processor run first.
func yield() { runtime.Gosched() }

var programStart = time.Now()

// now returns the time since the program started, on the monotonic clock.
func now() time.Duration { return time.Since(programStart) }
