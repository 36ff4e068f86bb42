// Package control has the fault that hashcore exists to prevent, so that the
// benchmarks can show what it costs. Nothing outside bench/ can import it.
package control

import (
	stdsha256 "crypto/sha256"

	"github.com/hashcore/hashcore/sha256"
)

// method is shared by all threads and is written without a lock, as the method struct
// in Intel's SGX SDK was. The race is deliberate; both functions give the same digest.
var method struct {
	sum func([]byte) [sha256.Size]byte
}

// The setters are real calls so that the compiler keeps both stores.

//go:noinline
func choosePlain() { method.sum = stdsha256.Sum256 }

//go:noinline
func chooseFast() { method.sum = sha256.Sum256 }

// Chain runs the SHA-256 chain of n hashes, and stores to method twice before each:
// first a plain implementation (the standard library's), and then the fast one.
func Chain(n int) []byte {
	// The digest must be on the heap. Padding keeps it off other threads' cache
	// lines, so that method is all that they share.
	buf := make([]byte, 256)
	d := (*[sha256.Size]byte)(buf[128:])
	for range n {
		choosePlain()
		chooseFast()
		*d = method.sum(d[:])
	}
	return d[:]
}
