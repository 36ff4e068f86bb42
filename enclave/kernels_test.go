//go:build enclave

package enclave

import (
	"testing"

	"github.com/hashcore/hashcore/internal/kernel"
)

// Simulation shows the host's own features, but EGo's loader withholds AVX-512
// on hardware. Simulation must run the kernels that hardware will.
func TestEnclaveTagLeavesOutAVX512(t *testing.T) {
	for id := range kernel.Usable(kernel.Active().CPU.Features) {
		if id.Info().ISA == kernel.AVX512 {
			t.Errorf("a plan may use %v", id)
		}
	}
}
