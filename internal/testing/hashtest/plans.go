package hashtest

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hashcore/hashcore/internal/cpu"
	"github.com/hashcore/hashcore/internal/kernel"
)

// A Plan is a named choice of kernels that this CPU can run.
type Plan struct {
	Name string
	kernel.Plan
}

// native is the plan that the process chose at start-up.
var native = *kernel.Active()

// Plans returns the process's own plan first, and then others that between them use every
// kernel that the CPU can run. There is one for each instruction set, one that mixes the
// sets, and one for each variant of a set that none of those uses.
func Plans() []Plan {
	var isas []kernel.ISA
	for id := range kernel.Usable(native.CPU.Features) {
		if isa := id.Info().ISA; !slices.Contains(isas, isa) {
			isas = append(isas, isa)
		}
	}
	var plans []Plan
	add := func(p Plan) {
		sameKernels := func(q Plan) bool {
			for id := range kernel.Usable(^cpu.Features(0)) {
				if p.Uses(id) != q.Uses(id) {
					return false
				}
			}
			return true
		}
		if !slices.ContainsFunc(plans, sameKernels) {
			plans = append(plans, p)
		}
	}
	add(Plan{"native", native})
	for _, isa := range isas {
		add(planUsing(isa.String(), func(id kernel.ID) bool { return id.Info().ISA == isa }))
	}
	if slices.Contains(isas, kernel.SHANI) {
		add(planUsing("mixed", Assembly))
	}
	for id := range kernel.Usable(native.CPU.Features) {
		if !slices.ContainsFunc(plans, func(p Plan) bool { return p.Uses(id) }) {
			add(planUsing(variant(id), func(other kernel.ID) bool { return variant(other) == variant(id) }))
		}
	}
	return plans
}

// variant returns a kernel's name without its family and width.
func variant(id kernel.ID) string {
	name, _, _ := strings.Cut(strings.TrimLeft(id.String()[len("SHA"):], "0123456789"), "x")
	return strings.ToLower(name)
}

// planUsing returns a plan that uses the kernels for which wanted is true. It makes up
// costs under which each of their lane counts is the cheapest for some batch. Of two
// kernels with the same lane count, the plan takes the earlier.
func planUsing(name string, wanted func(kernel.ID) bool) Plan {
	var costs kernel.Costs
	for id := range kernel.Usable(native.CPU.Features) {
		info := id.Info()
		switch {
		case wanted(id):
			costs[id].Step = uint16(100 + 30*info.Lanes)
		case info.Lanes > 1:
			costs[id].Step = 9000
		case info.ISA == kernel.Portable:
			costs[id].Step = 160
		default:
			costs[id].Step = 150 // This hashes single messages if no wanted kernel can.
		}
	}
	p := Plan{name, native}
	p.Families = kernel.PlanFamilies(native.CPU.Features, costs)
	return p
}

// Favouring returns a plan for c that gives the kernel id all the work that it can do. If
// id has several lanes, single messages stay on their usual kernel. None gives the usual plan.
func Favouring(c cpu.CPU, id kernel.ID) kernel.Plan {
	plan := kernel.NewPlan(c)
	if id == kernel.None {
		return plan
	}
	var costs kernel.Costs
	for other := range costs {
		costs[other].Step = 60000
	}
	family := id.Info().Family
	costs[plan.Families[family].Stream].Step = 1000
	costs[id].Step = 100
	plan.Families[family] = kernel.PlanFamilies(c.Features, costs)[family]
	return plan
}

// RandomPlan returns the plan for a CPU that has this one's features, and random costs
// drawn from seed. It stands in for other CPUs' lane counts and break-even points.
func RandomPlan(seed uint64) Plan {
	r := rand.New(rand.NewPCG(seed, 0))
	var costs kernel.Costs
	for id := range kernel.Usable(native.CPU.Features) {
		lanes := id.Info().Lanes
		costs[id] = kernel.Cost{Call: uint16(r.IntN(30 * lanes)), Step: uint16(100 + r.IntN(130*lanes))}
		if id.Info().ISA == kernel.Portable || r.IntN(3) == 0 {
			costs[id].Step += 5000
		}
	}
	p := Plan{"random" + strconv.FormatUint(seed, 10), native}
	p.Families = kernel.PlanFamilies(native.CPU.Features, costs)
	return p
}

// Symbol returns the name of the function that does job for the kernel id.
func Symbol(id kernel.ID, job kernel.Job) string {
	if !Assembly(id) {
		return id.Info().ISA.String() + job.String()
	}
	return id.Symbol(job)
}

// Assembly reports whether a kernel is our own assembly.
func Assembly(id kernel.ID) bool {
	return id.Info().ISA != kernel.Portable && id.Info().ISA != kernel.Stdlib
}

// Use makes p the library's plan until restore is called. No hash call may be running
// while the plan changes.
func Use(p kernel.Plan) (restore func()) {
	old := *kernel.Active()
	*kernel.Active() = p
	return func() { *kernel.Active() = old }
}

// EachPlan runs a subtest on each of [Plans]. The test itself must not be
// parallel; its subtests may be.
func EachPlan(t *testing.T, test func(t *testing.T)) {
	for _, p := range Plans() {
		t.Run(p.Name, func(t *testing.T) {
			t.Cleanup(Use(p.Plan))
			test(t)
		})
	}
}
