//go:build !unix || enclave

package harness

import "time"

// CPUTime returns zero, since there is no getrusage here.
func CPUTime() time.Duration { return 0 }
