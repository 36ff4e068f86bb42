//go:build unix && !enclave

package harness

import (
	"syscall"
	"time"
)

// CPUTime is the Clock of the processor time that all threads of this process have used.
func CPUTime() time.Duration {
	var usage syscall.Rusage
	Check(syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
