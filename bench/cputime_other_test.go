//go:build !unix || enclave

package bench

import "time"

// cpuTime reports that the processor time is unknown, since there is no getrusage here.
func cpuTime() (_ time.Duration, known bool) { return 0, false }
