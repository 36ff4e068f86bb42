package kernel

import (
	"cmp"
	"math"
	"slices"

	"github.com/hashcore/hashcore/internal/cpu"
)

// NewPlan returns the plan for c. It is a pure function, so the plan for any CPU can
// be tested on any other. Nothing is timed, so a host that lies about the CPU can
// only slow an enclave down.
func NewPlan(c cpu.CPU) Plan {
	row, costs := costsOf(c)
	return Plan{planFamilies(c.Features, costs, row.passCycles), c, row.name, row.isMeasured()}
}

// PlanFamilies finds the cheapest kernels of each family among those that the
// features allow.
func PlanFamilies(features cpu.Features, costs Costs) [FamilyCount]FamilyPlan {
	return planFamilies(features, costs, [FamilyCount]int{})
}

// planFamilies is [PlanFamilies] with the passCycles of a row.
func planFamilies(features cpu.Features, costs Costs, passCycles [FamilyCount]int) (plans [FamilyCount]FamilyPlan) {
	for family := range FamilyCount {
		ids := make([]ID, 0, endOfIDs)
		for id := range Usable(features) {
			if registry[id].Family == family {
				ids = append(ids, id)
			}
		}
		slices.SortStableFunc(ids, func(a, b ID) int { return a.lanes() - b.lanes() })
		p := &plans[family]
		p.pickKernels(ids, &costs)
		p.Assignments = cheapestAssignments(ids, p.Lanes, func(id ID, _ int) int { return costs[id].of(typicalBlocks) })
		if family == FamilySHA256 {
			unused := func(id ID) bool {
				return !slices.ContainsFunc(p.Assignments[:], func(a Assignment) bool { return a.ID == id })
			}
			p.PairAssignments = cheapestAssignments(slices.DeleteFunc(ids, unused), p.Lanes, costs.ofPairs)
		}
		p.setThresholds(family, &costs, cmp.Or(passCycles[family], PassCycles))
		p.setStackUse()
	}
	return plans
}

// switchCost is the cost of one call through a generated switch, in cycles.
const switchCost = 30

// typicalBlocks is the length of the messages on which kernels are compared.
const typicalBlocks = 8

func (id ID) lanes() int { return registry[id].Lanes }

// requiredSavingPercent returns how much id must save over a narrower kernel to become the
// Bulk kernel, since more lanes are harder to keep busy. A kernel whose lanes take two
// 512-bit vectors for each word also needs twice the stack and cache. On Zen 4 such kernels
// are 3 to 4% cheaper by themselves, and whole batches gain nothing from them.
func (id ID) requiredSavingPercent() int {
	if wordSize := families[registry[id].Family].blockSize / 16; id.lanes()*wordSize > 512/8 {
		return 6
	}
	return 2
}

// pickKernels sets the Stream, Pads and Bulk kernels. ids are sorted by their number
// of lanes, and on a tie the earlier kernel wins.
func (p *FamilyPlan) pickKernels(ids []ID, costs *Costs) {
	price := func(id ID) int { return costs[id].of(typicalBlocks) }
	// Large inputs often come MaxLanes messages at a time, so a kernel pays for idle lanes there.
	bulkPrice := func(id ID) int { return price(id) * ((MaxLanes-1)/id.lanes() + 1) }
	p.Stream = ids[0]
	for _, id := range ids {
		if id.lanes() == 1 && price(id) < price(p.Stream) {
			p.Stream = id
		}
	}
	p.Pads, p.Bulk = p.Stream, p.Stream
	padsPrice := 2 * (costs[p.Stream].of(1) + switchCost)
	for _, id := range ids {
		if registry[id].Jobs&PadsJob != 0 && costs[id].of(1) < padsPrice {
			p.Pads, padsPrice = id, costs[id].of(1)
		}
		if id.lanes() > 1 && 100*bulkPrice(id) < (100-id.requiredSavingPercent())*bulkPrice(p.Bulk) {
			p.Bulk = id
		}
	}
	p.Lanes = p.Bulk.lanes()
}

// ofPairs returns the cost of one group of pairs with the given number of busy
// lanes. The second block of a pair needs no message schedule, which saves most
// where the SHA instructions would compute it.
func (costs *Costs) ofPairs(id ID, busyLanes int) int {
	step := int(costs[id].Step)
	switch info := id.Info(); {
	case info.Jobs&PairsJob == 0 || busyLanes < info.Lanes:
		return costs[id].of(2) + switchCost
	case info.ISA == SHANI:
		return step * 3 / 2
	}
	return step * 7 / 4
}

// cheapestAssignments finds the cheapest way to hash each number of messages on
// kernels of at most maxLanes lanes. price gives the cost of one group. The best
// way for n messages is one group followed by the best way for the rest.
func cheapestAssignments(ids []ID, maxLanes int, price func(id ID, busyLanes int) int) (first [AssignedCounts]Assignment) {
	var total [AssignedCounts]int
	for n := 1; n < AssignedCounts; n++ {
		total[n] = math.MaxInt
		for _, id := range ids {
			count := min(n, id.lanes())
			sum, rest := price(id, count)+total[n-count], first[n-count]
			if rest.ID == id {
				count += int(rest.Count)
			} else {
				sum += switchCost
			}
			// The widest kernel goes first, so that any idle lanes are in the last group.
			if id.lanes() <= maxLanes && id.lanes() >= rest.ID.lanes() && sum < total[n] {
				total[n], first[n] = sum, Assignment{id, uint8(count)}
			}
		}
	}
	return first
}
