//go:build !unix || enclave

package bench

import "time"

// cpuTime has no source without getrusage.
func cpuTime() (_ time.Duration, known bool) { return 0, false }
