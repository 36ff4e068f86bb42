package kernel_test

import (
	"slices"
	"testing"
	"unsafe"

	"github.com/hashcore/hashcore/internal/kernel"
	"github.com/hashcore/hashcore/internal/testing/hashtest"
)

const allJobs = ^kernel.Job(0)

// memorySize is the number of bytes that run needs for any job.
const memorySize = int(unsafe.Sizeof(kernel.Chains{}))

// run passes a job for the kernel id through its switch. memory becomes the argument that the
// kernel touches first, and that the Go code does not touch before it.
func run(id kernel.ID, job kernel.Job, memory []byte) {
	a, lanes := id.Info().Family.Untruncated(), max(1, id.Info().Lanes)
	out := make([]byte, lanes*a.Size())
	switch job {
	case kernel.StreamJob:
		kernel.RunStream(id, a, out[:a.Size()], a.IV(), memory[:256], 0)
	case kernel.LanesJob:
		kernel.FinishLanes(id, a, out, []kernel.Lane{{}}, slices.Repeat([][]byte{memory[:256]}, lanes), a.PaddedBlocks(256), nil)
	case kernel.MACJob:
		kernel.RunMAC(id, a, out[:a.Size()], a.IV(), a.IV(), memory[:256], 128)
	case kernel.PadsJob:
		kernel.RunPads(id, a, (*kernel.Pads)(unsafe.Pointer(&memory[0])), nil)
	case kernel.ChainsJob:
		kernel.RunChains(id, a, (*kernel.Chains)(unsafe.Pointer(&memory[0])), 1)
	case kernel.PairsJob:
		kernel.RunPairs(id, out, memory[:lanes*kernel.PairSize], 1)
	}
}

// functions returns the names of the functions that a job on the kernel id must run, innermost
// first. It returns nil if the kernel cannot do that job.
func functions(id kernel.ID, job kernel.Job) []string {
	switch info := id.Info(); {
	case info.Jobs&job != 0:
		return []string{hashtest.Symbol(id, job)}
	case job == kernel.MACJob && info.Lanes == 1:
		return []string{hashtest.Symbol(id, kernel.StreamJob), "macFromStream"}
	case job == kernel.PadsJob && info.Lanes == 1:
		return []string{"padsFromStream"} // this function faults when it stores the initial state
	case job == kernel.PairsJob && info.Family == kernel.FamilySHA256:
		return []string{hashtest.Symbol(id, kernel.LanesJob), "pairsFromLanes"}
	case job == kernel.ChainsJob && info.Lanes == 1:
		return []string{"chainsFromStream"} // the Go kernels copy a state before they use it
	}
	return nil
}

func TestEachCaseReachesItsFunction(t *testing.T) {
	forbidden := hashtest.Overrun(t, 8, memorySize) // Go checks a pointer by touching its first byte
	for id := range kernel.Usable(kernel.Active().CPU.Features) {
		for job := range allJobs.All() {
			want := functions(id, job)
			if want == nil {
				continue
			}
			var got []string
			for _, f := range hashtest.Fault(func() { run(id, job, forbidden) }) {
				got = append(got, f.Name)
			}
			// The fault may be in a helper of a Go function. But the kernel that uses the standard
			// library must never call the portable kernel.
			at := slices.Index(got, want[0])
			if at < 0 || !slices.Contains(got, want[len(want)-1]) || id.Info().ISA == kernel.Stdlib && slices.Contains(got, "portableBlocks") {
				t.Errorf("job %v of %v ran %v, want %v", job, id, got, want)
			}
		}
	}
}

func TestOuterHashStaysOnItsKernel(t *testing.T) {
	outer := (*kernel.State)(hashtest.Overrun(t, 8, len(kernel.State{})))
	for id := range kernel.Usable(kernel.Active().CPU.Features) {
		if want, a := functions(id, kernel.MACJob), id.Info().Family.Untruncated(); want != nil && hashtest.Assembly(id) {
			frames := hashtest.Fault(func() { kernel.RunMAC(id, a, make([]byte, a.Size()), a.IV(), outer, nil, 128) })
			if len(frames) == 0 || frames[0].Name != want[0] {
				t.Errorf("%v ran %v, want %s", id, frames, want[0])
			}
		}
	}
}

func TestNoSwitchFallsBack(t *testing.T) {
	refuses := func(id kernel.ID, job kernel.Job) {
		defer func() {
			if got, want := recover(), (kernel.MissingKernel{ID: id, Job: job}); got != want {
				t.Errorf("job %v of %v: recovered %v, want %v", job, id, got, want)
			}
		}()
		run(id, job, make([]byte, memorySize))
	}
	for job := range allJobs.All() {
		refuses(kernel.None, job)
		for id := range kernel.Usable(kernel.Active().CPU.Features) {
			if functions(id, job) == nil {
				refuses(id, job)
			}
		}
	}
}
