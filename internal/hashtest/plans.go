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

// A Plan is a way to run the library on this CPU.
type Plan struct {
	Name string
	kernel.Plan
}

var native = *kernel.Active()

// Plans returns the process's own plan, and others that between them use every
// kernel that it can run: one for each instruction set, one that steps down from
// each set to the next, and one for each variant of a set that those leave out.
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
		add(planOn(isa.String(), func(id kernel.ID) bool { return id.Info().ISA == isa }))
	}
	if slices.Contains(isas, kernel.SHANI) {
		add(planOn("mixed", Assembly))
	}
	for id := range kernel.Usable(native.CPU.Features) {
		if !slices.ContainsFunc(plans, func(p Plan) bool { return p.Uses(id) }) {
			add(planOn(variant(id), func(other kernel.ID) bool { return variant(other) == variant(id) }))
		}
	}
	return plans
}

// variant returns a kernel's name without its family and width.
func variant(id kernel.ID) string {
	name, _, _ := strings.Cut(strings.TrimLeft(id.String()[len("SHA"):], "0123456789"), "x")
	return strings.ToLower(name)
}

// planOn makes up costs under which every width among some kernels has its use.
// Of two with the same width, the plan takes the earlier.
func planOn(name string, among func(kernel.ID) bool) Plan {
	var costs kernel.Costs
	for id := range kernel.Usable(native.CPU.Features) {
		info := id.Info()
		switch {
		case among(id):
			costs[id].Step = uint16(100 + 30*info.Lanes)
		case info.Lanes > 1:
			costs[id].Step = 9000
		case info.ISA == kernel.Portable:
			costs[id].Step = 160
		default:
			costs[id].Step = 150 // it serves where those have no single lane
		}
	}
	p := Plan{name, native}
	p.Families = kernel.PlanFamilies(native.CPU.Features, costs)
	return p
}

// RandomPlan returns the plan for a CPU with this one's features and costs drawn
// from a seed. Its widths and thresholds are those that other CPUs may have.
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

// Symbol returns the name of the function that a kernel has for one of its own jobs.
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

// Use puts the library on p until restore is called. No hash call may be running
// at either moment.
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
