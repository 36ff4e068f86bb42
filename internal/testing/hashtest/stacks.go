package hashtest

import (
	"runtime"
	"strings"
)

// Stacks returns the stack trace of each of the program's goroutines, with the caller's first.
// The traces are taken at one moment, so tests count these and do not call
// [runtime.NumGoroutine], whose result also changes while the collector frees old stacks.
func Stacks() []string {
	for size := 64 << 10; ; size *= 4 {
		text := make([]byte, size)
		if n := runtime.Stack(text, true); n < size {
			return strings.Split(strings.TrimSpace(string(text[:n])), "\n\n")
		}
	}
}

// StartedByCaller returns the stack traces of the goroutines that the calling one has started,
// and that have not ended.
func StartedByCaller() (started []string) {
	stacks := Stacks()
	// A trace begins with "goroutine 7 [running]:", and later says "created by f in goroutine 1".
	callerID := strings.Fields(stacks[0])[1]
	for _, stack := range stacks[1:] {
		if strings.Contains(stack, " in goroutine "+callerID+"\n") {
			started = append(started, stack)
		}
	}
	return started
}
