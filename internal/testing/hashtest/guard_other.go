//go:build !unix || enclave

package hashtest

import "testing"

// NewGuardedBuffer returns size bytes without guard pages.
func NewGuardedBuffer(_ testing.TB, size int) GuardedBuffer { return make(GuardedBuffer, size) }

// Overrun skips the test, because there are no guard pages.
func Overrun(t testing.TB, _, _ int) []byte {
	t.Skip("this process cannot have guard pages")
	return nil
}
