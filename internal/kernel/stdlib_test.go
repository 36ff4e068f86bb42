//go:build gc && !purego && ((noasm && !boringcrypto) || !(amd64 || arm64))

package kernel_test

import (
	"testing"

	"github.com/hashcore/hashcore/internal/kernel"
	"github.com/hashcore/hashcore/internal/testing/hashtest"
	"github.com/hashcore/hashcore/internal/testing/shatest"
)

// The plan avoids a hash that refuses input at start-up. But Go enforces fips140=only for each
// goroutine, so the hash can begin to refuse later, and its initial state is then no digest.
func TestStdlibKernelPanicsIfItsInputIsRefused(t *testing.T) {
	if !hashtest.InChild(t, "fips140=only") {
		return
	}
	a := kernel.SHA1
	shatest.WantPanic(t, "the standard library's hash failed", func() {
		kernel.RunStream(kernel.SHA1Stdlib, a, make([]byte, a.Size()), a.IV(), []byte("abc"), 0)
	})
}
