package kernel

import (
	"slices"

	"github.com/hashcore/hashcore/internal/cpu"
)

// A Cost is the time in cycles that a kernel takes for one message in each of its lanes.
type Cost struct {
	Call uint16 // to start, pad and end the messages
	Step uint16 // for one block of every message
}

// of returns the cycles for messages of the given number of blocks.
func (c Cost) of(blocks int) int { return int(c.Call) + blocks*int(c.Step) }

// Costs has a Cost for each kernel. A Step of zero means that the cost is not known.
type Costs [endOfIDs]Cost

// with returns a copy of costs in which every known cost in changes replaces the old one.
func (costs *Costs) with(changes Costs) Costs {
	result := *costs
	for id, cost := range changes {
		if cost.Step != 0 {
			result[id] = cost
		}
	}
	return result
}

// A row of the cost table has the costs on one microarchitecture.
type row struct {
	name   string
	vendor cpu.Vendor   // empty for any vendor
	models []modelRange // nil for any model of the vendor

	measured  Costs // as bench/calibrate printed them on such a CPU
	estimated Costs // for kernels that nobody has timed there

	// passCycles replaces [PassCycles] in a family's break-even points, unless it is zero.
	// It is fitted with "go run ./bench/table -run sweep/".
	passCycles [FamilyCount]int
}

// A modelRange is the CPU models from first to last, inclusive, of one x86 family.
type modelRange struct{ family, first, last int }

// matches reports whether the row applies to c.
func (r *row) matches(c cpu.CPU) bool {
	hasModel := func(m modelRange) bool { return m.family == c.Family && m.first <= c.Model && c.Model <= m.last }
	return (r.vendor == c.Vendor || r.vendor == "") && (r.models == nil || slices.ContainsFunc(r.models, hasModel))
}

// isMeasured reports whether all the costs in the row were measured.
func (r *row) isMeasured() bool { return r.estimated == Costs{} }

// safetyMarginPercent is added to the estimated cost of every kernel with several lanes.
// So where a cost is only an estimate, lanes are chosen only if they win clearly.
const safetyMarginPercent = 10

// withSafetyMargin returns the cost that plans assume for the kernel id, given an estimate.
func withSafetyMargin(id ID, estimate Cost) Cost {
	if id.lanes() == 1 {
		return estimate
	}
	raise := func(cycles uint16) uint16 { return uint16(int(cycles) * (100 + safetyMarginPercent) / 100) }
	return Cost{raise(estimate.Call), raise(estimate.Step)}
}

// costsOf returns the first row that applies to c, and a cost for every kernel. A hypervisor
// or an enclave's host may claim a feature that the model never had. So a cost that the row
// lacks comes from the vendor's row for unknown models, or else from the table's last row.
func costsOf(c cpu.CPU) (first *row, costs Costs) {
	for i := len(rows) - 1; i >= 0; i-- {
		if r := &rows[i]; r.matches(c) {
			first = r
			for id := range endOfIDs {
				if r.measured[id].Step != 0 {
					costs[id] = r.measured[id]
				} else if r.estimated[id].Step != 0 {
					costs[id] = withSafetyMargin(id, r.estimated[id])
				}
			}
		}
	}
	return first, costs
}
