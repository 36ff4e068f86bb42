//go:build unix && !enclave

package bench

import (
	"syscall"
	"time"
)

// cpuTime returns the processor time that all threads have used.
func cpuTime() (_ time.Duration, known bool) {
	var usage syscall.Rusage
	err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano()), err == nil
}
