package hashtest

import (
	"slices"
	"testing"

	"github.com/hashcore/hashcore/internal/kernel"
)

func TestPlansUseEveryKernel(t *testing.T) {
	var seen []kernel.Plan
	EachPlan(t, func(*testing.T) { seen = append(seen, *kernel.Active()) })
	for id := range kernel.Usable(native.CPU.Features) {
		if !slices.ContainsFunc(seen, func(p kernel.Plan) bool { return p.Uses(id) }) {
			t.Errorf("no plan uses %v", id)
		}
	}
	if seen[0] != native || *kernel.Active() != native {
		t.Error("the process's own plan does not come first, or was not put back")
	}
}

func TestRandomPlansHaveEveryWidth(t *testing.T) {
	widest := map[kernel.ID]bool{}
	for seed := range uint64(200) {
		for _, c := range RandomPlan(seed).Families {
			widest[c.Bulk] = true
		}
	}
	for id := range kernel.Usable(native.CPU.Features) {
		if id.Info().Lanes > 1 && !widest[id] {
			t.Errorf("no plan fills %v", id)
		}
	}
}
