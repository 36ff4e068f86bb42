package shatest

import (
	"testing"

	"github.com/hashcore/hashcore/internal/kernel"
	"github.com/hashcore/hashcore/internal/testing/hashtest"
)

// All kernels give the same digests, so a test cannot tell from the result which one ran.
// It finds out by making the call fail, on a kernel that the build lacks or on a guard page.

// AbsentKernel returns a kernel of a's family that this build does not have.
func AbsentKernel(t *testing.T, a Algorithm) kernel.ID {
	if UsesStandardLibrary() {
		t.Skip("this build forwards whole calls to the standard library")
	}
	return [...]kernel.ID{kernel.SHA1Stdlib, kernel.SHA256Stdlib, kernel.SHA512Stdlib}[a.Family]
}

// RequestedJob applies change to a copy of a's plan, and runs call under it. If call then
// asks for a kernel that the build lacks, it returns the job that was asked for, and
// otherwise 0.
func RequestedJob(a Algorithm, change func(*kernel.FamilyPlan), call func()) (job kernel.Job) {
	p := *kernel.Active()
	change(&p.Families[a.Family])
	defer hashtest.Use(p)()
	defer func() {
		cause := recover()
		missing, ok := cause.(kernel.MissingKernel)
		if job = missing.Job; !ok && cause != nil {
			panic(cause)
		}
	}()
	call()
	return 0
}
