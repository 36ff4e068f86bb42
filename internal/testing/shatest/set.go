package shatest

import (
	"crypto"
	"slices"
	"strings"
	"testing"

	"github.com/hashcore/hashcore/internal/kernel"
	"github.com/hashcore/hashcore/internal/testing/hashtest"
)

// A Set is a list of algorithms to run tests on.
type Set []Algorithm

var (
	// Algorithms has every algorithm.
	Algorithms = Set{SHA1, SHA224, SHA256, SHA384, SHA512, SHA512_224, SHA512_256}
	// OnePerFamily has the untruncated algorithm of each compression function, in the
	// order of [kernel.Family].
	OnePerFamily = Set{SHA1, SHA256, SHA512}
)

// A Test tests one algorithm, with data from a fixed seed.
type Test func(t *testing.T, a Algorithm, r Random)

// ForEachPlan runs test for each algorithm, on plans that between them use every
// kernel that the CPU can run.
func (algs Set) ForEachPlan(t *testing.T, test Test) {
	algs.forDistinctPlans(t, test, func(p *kernel.FamilyPlan) kernel.FamilyPlan { return *p })
}

// ForEachStreamKernel is [Set.ForEachPlan] for a test that hashes one message at a
// time. It leaves out the plans that differ only for batches.
func (algs Set) ForEachStreamKernel(t *testing.T, test Test) {
	algs.forDistinctPlans(t, test, func(p *kernel.FamilyPlan) kernel.FamilyPlan {
		return kernel.FamilyPlan{Stream: p.Stream, Pads: p.Pads}
	})
}

// ForEach runs test once for each algorithm. It suits a test that does not depend on the kernel.
func (algs Set) ForEach(t *testing.T, test Test) {
	algs.forDistinctPlans(t, test, func(*kernel.FamilyPlan) kernel.FamilyPlan { return kernel.FamilyPlan{} })
}

// forDistinctPlans runs test on each plan whose relevant part differs from that of every
// earlier plan. In a quick run, the truncated algorithms are tested on the first plan only.
func (algs Set) forDistinctPlans(t *testing.T, test Test, relevant func(*kernel.FamilyPlan) kernel.FamilyPlan) {
	seen := map[crypto.Hash][]kernel.FamilyPlan{}
	hashtest.EachPlan(t, func(t *testing.T) {
		for _, a := range algs {
			part, earlier := relevant(a.Plan()), seen[a.Hash]
			if slices.Contains(earlier, part) || IsQuickRun() && earlier != nil && a.IsTruncated() {
				continue
			}
			seen[a.Hash] = append(earlier, part)
			t.Run(strings.ReplaceAll(a.String(), "/", "_"), func(t *testing.T) {
				t.Parallel()
				test(t, a, NewRandom(uint64(a.Hash)+uint64(len(earlier))<<8))
			})
		}
	})
}

// IsQuickRun reports whether tests should try fewer cases, as they do with -short (which
// emulators use) and under the race detector.
func IsQuickRun() bool { return testing.Short() || hashtest.RaceDetector }

// QuickStep returns step in a quick run, and 1 otherwise. A test steps through its cases
// by that amount, or divides their number by it.
func QuickStep(step int) int {
	if IsQuickRun() {
		return step
	}
	return 1
}
