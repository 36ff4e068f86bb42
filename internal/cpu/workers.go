package cpu

import "runtime"

// maxEnclaveWorkers keeps a call within the 32 threads of an EGo enclave. A worker may use
// two of them, and the other half is left for the runtime and the rest of the program.
const maxEnclaveWorkers = 8

// Workers returns how many cores a call may use if its caller has asked for requested.
// Zero means GOMAXPROCS, which is also the upper limit. In an enclave, the limit is 8.
func Workers(requested int) int {
	workers := runtime.GOMAXPROCS(0)
	if requested > 0 {
		workers = min(workers, requested)
	}
	if Enclave {
		workers = min(workers, maxEnclaveWorkers)
	}
	return workers
}
