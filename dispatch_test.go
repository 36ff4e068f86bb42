package hashcore

import (
	"fmt"
	"testing"

	"github.com/hashcore/hashcore/internal/kernel"
)

// The plan is only read here, so it need not be one that this CPU could run.
func TestActiveReportsThePlan(t *testing.T) {
	defer func(old kernel.Plan) { *kernel.Active() = old }(*kernel.Active())
	*kernel.Active() = kernel.Plan{Families: [kernel.FamilyCount]kernel.FamilyPlan{
		{Stream: kernel.SHA1Portable, Bulk: kernel.SHA1AVX2x8},
		{Stream: kernel.SHA256SHANIx1, Bulk: kernel.SHA256AVX512x16},
		{Stream: kernel.SHA512Stdlib, Bulk: kernel.SHA512Portable},
	}}
	want := Table{SHA1: Portable, SHA1Batch: AVX2, SHA256: SHANI, SHA256Batch: AVX512, SHA512: Stdlib, SHA512Batch: Portable}
	if got := Active(); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestKernelNames(t *testing.T) {
	const want = "portable avx2 sha-ni stdlib avx512 arm-sha Kernel(6)"
	if got := fmt.Sprint(Portable, AVX2, SHANI, Stdlib, AVX512, ARMSHA, Kernel(6)); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
