package hashcore

import (
	"crypto"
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

func TestLanesReportsThePlan(t *testing.T) {
	defer func(old kernel.Plan) { *kernel.Active() = old }(*kernel.Active())
	*kernel.Active() = kernel.Plan{Families: [kernel.FamilyCount]kernel.FamilyPlan{{Lanes: 32}, {Lanes: 2}, {Lanes: 8}}}
	for h, want := range map[crypto.Hash]int{
		crypto.SHA1: 32, crypto.SHA224: 2, crypto.SHA256: 2,
		crypto.SHA384: 8, crypto.SHA512: 8, crypto.SHA512_224: 8, crypto.SHA512_256: 8,
		crypto.MD5: 1, crypto.SHA3_256: 1, crypto.MD5SHA1: 1, 0: 1, 1000: 1,
	} {
		if got := Lanes(h); got != want {
			t.Errorf("Lanes(%v) = %d, want %d", h, got, want)
		}
	}
}

func TestKernelNames(t *testing.T) {
	const want = "portable avx2 sha-ni stdlib avx512 arm-sha Kernel(6)"
	if got := fmt.Sprint(Portable, AVX2, SHANI, Stdlib, AVX512, ARMSHA, Kernel(6)); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
