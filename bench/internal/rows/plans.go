package rows

import (
	"fmt"

	"github.com/hashcore/hashcore/internal/cpu"
	"github.com/hashcore/hashcore/internal/kernel"
	"github.com/hashcore/hashcore/internal/testing/hashtest"
)

// featureOff returns cases that check the planner's choice. Each turns one CPU feature off,
// and compares the resulting plan with one of the remaining kernels. The worst case is
// thus the comparison with the fastest kernel.
func featureOff(*Setup) (cases []Case) {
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
			for _, msgs := range [][][]byte{equal(64, 4<<10), equal(256, 64)} {
				_, _, batch := Families[id.Info().Family].sums(msgs)
				choice := onMessages(msgs, withPlan(hashtest.Favouring(c, id), batch), withPlan(kernel.NewPlan(c), batch))
				choice.Name = fmt.Sprintf("%s off, %s, against %v", off.name, choice.Name, id)
				cases = append(cases, choice)
			}
		}
	}
	return cases
}

// withPlan returns a Side that runs side under the plan p.
func withPlan(p kernel.Plan, side Side) Side {
	return func(n int) []byte {
		defer hashtest.Use(p)()
		return side(n)
	}
}
