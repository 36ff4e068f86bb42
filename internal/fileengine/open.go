package fileengine

import (
	"io"
	"time"
)

// A file is a file that the engine has opened by its path.
type file interface {
	io.ReadCloser
	io.ReaderAt
}

// startPoller makes the runtime take the two descriptors that it needs for timers, before
// the workers can take them all. The garbage collector may set the first timer at any
// time, and the runtime dies if no descriptor is free then.
//
// If that would leave no descriptor for a file, startPoller does nothing and returns
// false. A short run can still succeed if it sets no timer.
func startPoller() bool {
	const forRuntime, forFile = 2, 1
	if !descriptorsAreFree(forRuntime + forFile) {
		return false
	}
	time.AfterFunc(time.Hour, func() {}).Stop()
	return true
}
