//go:build !unix || enclave

package hashtest

import "testing"

// NewFence returns size bytes without guard pages.
func NewFence(_ testing.TB, size int) Fence { return make(Fence, size) }
