package suite

import (
	"fmt"

	"github.com/hashcore/hashcore/internal/cpu"
	"github.com/hashcore/hashcore/internal/kernel"
)

// featureOff sets the plan for this CPU, less a feature, against each kernel that
// is left. The worst case is then that against the best kernel.
func featureOff(batches ...[][]byte) (cases []Case) {
	for _, off := range []struct {
		name    string
		feature cpu.Features
	}{{"nothing", 0}, {"SHA-NI", cpu.SHA}, {"AVX-512", cpu.AVX512F}, {"AVX2", cpu.AVX2}} {
		c := kernel.Active().CPU
		if !c.Features.Has(off.feature) {
			continue
		}
		c.Features &^= off.feature
		for id := range kernel.Usable(c.Features) {
			for _, msgs := range batches {
				h := Families[id.Info().Family]
				_, _, batch := hashingSides(h, msgs)
				name := fmt.Sprintf("%s off, %s, against %v", off.name, shape(msgs), id)
				cases = append(cases, Case{name, under(favouring(c, id), batch), under(kernel.NewPlan(c), batch), Work{Msgs: msgs}, perItem(msgs)})
			}
		}
	}
	return cases
}

// favouring returns a plan that uses the given kernel wherever it can.
func favouring(c cpu.CPU, favourite kernel.ID) kernel.Plan {
	var costs kernel.Costs
	for id := range kernel.Usable(c.Features) {
		costs[id].Step = 10_000
	}
	costs[favourite].Step = 100
	return kernel.Plan{Families: kernel.PlanFamilies(c.Features, costs), CPU: c}
}

func under(p kernel.Plan, side Side) Side {
	return func(n int) []byte {
		defer func(old kernel.Plan) { *kernel.Active() = old }(*kernel.Active())
		*kernel.Active() = p
		return side(n)
	}
}
