package kernel

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hashcore/hashcore/internal/cpu"
)

// requiredFeatures lists, independently of the registry, what each instruction set builds
// on. GODEBUG clears one feature at a time, so a kernel must require every one of them.
var requiredFeatures = map[ISA]cpu.Features{SHANI: withSHANI, AVX2: withAVX2 &^ withSHANI, AVX512: withAVX2&^withSHANI | cpu.AVX512}

// planFault describes what is wrong with the kernels and lane counts that p has for the
// family f. It returns an empty string if nothing is.
func planFault(p *Plan, f Family) string {
	c := &p.Families[f]
	ids := []ID{c.Stream, c.Pads, c.Bulk}
	for n := 1; n < AssignedCounts; n++ {
		if ids = append(ids, c.Assignments[n].ID); f == FamilySHA256 {
			pairs := c.PairAssignments[n]
			if ids = append(ids, pairs.ID); pairs.Count < 1 || int(pairs.Count) > n {
				return fmt.Sprintf("%v takes %d of %d pairs", pairs.ID, pairs.Count, n)
			}
		}
	}
	for _, id := range ids {
		if info := &registry[id]; id == None || info.Family != f || !p.CPU.Features.Has(info.Needs|requiredFeatures[info.ISA]) {
			return fmt.Sprintf("it has kernel %d, %v", id, id)
		} else if !p.Uses(id) {
			return fmt.Sprintf("an enclave's start-up test would leave out %v", id)
		}
	}
	switch pads := &registry[c.Pads]; {
	case registry[c.Stream].Jobs&StreamJob == 0, pads.Jobs&(StreamJob|PadsJob) == 0:
		return "a kernel lacks its job"
	case c.Lanes != registry[c.Bulk].Lanes, c.MinBatch < 1, c.MinBatch > c.Lanes, c.Lanes > MaxLanes:
		return "its lane counts are wrong"
	case c.Lanes > 1 && (c.MinBatch < 2 || c.MinRefillBlocks < 1):
		return "its thresholds are wrong"
	case f == FamilySHA256 && MaxLanes%c.Lanes != 0:
		return "MaxLanes leaves of a file tree would leave lanes idle"
	}
	return ""
}

// stepsFault follows Next from n messages down to none, and describes the first wrong step.
// It returns an empty string if there is none.
func stepsFault(c *FamilyPlan, costs *Costs, n int) string {
	if id, _ := c.Next(n); c.Lanes > 1 && (registry[id].Lanes > 1) != (n >= c.MinBatch) {
		return fmt.Sprintf("it begins with %v, and MinBatch is %d", id, c.MinBatch)
	}
	price, steps := 0, 0
	for left, width := n, c.Lanes; left > 0; steps++ {
		id, count := c.Next(left)
		lanes := registry[id].Lanes
		if count < 1 || count > left || lanes > width || count < left && count%lanes != 0 {
			return fmt.Sprintf("%v takes %d of %d after a kernel of %d lanes", id, count, left, width)
		}
		price += (count + lanes - 1) / lanes * costs[id].of(typicalBlocks)
		left, width = left-count, lanes
	}
	if loop := n * costs[c.Stream].of(typicalBlocks); price > loop || steps > 5 {
		return fmt.Sprintf("%d steps cost %d, and a loop %d", steps, price, loop)
	}
	return ""
}

func TestEveryCombinationOfFeatures(t *testing.T) {
	var all cpu.Features
	for _, info := range registry {
		all |= info.Needs
	}
	check := func(c cpu.CPU, counts int) {
		p := NewPlan(c)
		_, costs := costsOf(c)
		for f := range p.Families {
			if why := planFault(&p, Family(f)); why != "" {
				t.Fatalf("%v with features %#b, family %d: %s", c, c.Features, f, why)
			}
			for n := 1; n <= counts; n++ {
				if why := stepsFault(&p.Families[f], &costs, n*max(1, n-4*MaxLanes)); why != "" {
					t.Fatalf("%v with features %#b, family %d, case %d: %s", c, c.Features, f, n, why)
				}
			}
		}
	}
	// Every combination of features is tried on one CPU. The first combination that allows a
	// certain set of kernels is tried on all CPUs.
	seen := map[[endOfIDs]bool]bool{}
	for i, features := 0, all; ; i, features = i+1, (features-1)&all {
		var usable [endOfIDs]bool
		for id := range Usable(features) {
			usable[id] = true
		}
		for k, c := range namedCPUs {
			if c.Features = features; !seen[usable] && (!testing.Short() || k == len(seen)%len(namedCPUs)) {
				check(c.CPU, 6*MaxLanes)
			} else if k == i%len(namedCPUs) && !testing.Short() {
				check(c.CPU, 0)
			}
		}
		if seen[usable] = true; features == 0 {
			return
		}
	}
}

// The costs in each case are made up so that one rule of the planner decides.
func TestRulesOfThePlanner(t *testing.T) {
	for _, c := range []struct {
		why   string
		costs Costs
		want  string
	}{
		{"lanes that gain under 3% are not used", Costs{SHA256SHANIx1: {0, 100}, SHA256SHANIx2: {0, 196}}, "SHANIx1 pads=SHANIx2"},
		{"lanes that gain more are", Costs{SHA256SHANIx1: {0, 100}, SHA256SHANIx2: {0, 190}}, "SHANIx1 pads=SHANIx2 2:SHANIx2"},
		{"three lanes must make up for an idle one", Costs{SHA256SHANIx1: {0, 100}, SHA256SHANIx2: {0, 150}, SHA256SHANIx3: {0, 218}}, "SHANIx1 pads=SHANIx2 2:SHANIx2"},
		{"cost chooses a stream, not features", Costs{SHA256SHANIx1: {0, 500}, SHA256AVX2x1: {0, 400}}, "AVX2x1"},
		{"a call's cost counts", Costs{SHA256SHANIx1: {900, 100}, SHA256AVX2x1: {0, 200}}, "AVX2x1"},
		{"wide lanes begin half full", Costs{SHA256SHANIx1: {0, 100}, SHA256AVX2x8: {0, 450}}, "SHANIx1 5:AVX2x8"},
		{"a batch steps down across instruction sets", Costs{SHA256SHANIx1: {0, 100}, SHA256SHANIx2: {0, 120}, SHA256AVX512x16: {0, 500}},
			"SHANIx1 pads=SHANIx2 2:SHANIx2 9:AVX512x16"},
	} {
		plan := sha256Plan(c.costs)
		if got, _, _ := strings.Cut(describe(&plan), " bulk="); got != c.want {
			t.Errorf("%s: got %s, want %s", c.why, got, c.want)
		}
	}
}

// sha256Plan returns the SHA-256 plan for the given costs, with all other kernels far too slow.
func sha256Plan(costs Costs) FamilyPlan {
	for id := range costs {
		if costs[id].Step == 0 {
			costs[id].Step = 60000
		}
	}
	return PlanFamilies(allX86Features, costs)[FamilySHA256]
}

// SHA-NI gains more than vector lanes from a precomputed schedule. So it can be the choice for
// pairs where it is not the choice for other messages.
func TestPairsHaveTheirOwnPrices(t *testing.T) {
	for step, want := range map[uint16]ID{1300: SHA256AVX512x16, 1450: SHA256SHANIx1} {
		c := sha256Plan(Costs{SHA256SHANIx1: {0, 100}, SHA256AVX512x16: {0, step}})
		if messages, pairs := c.Assignments[16].ID, c.PairAssignments[16].ID; messages != SHA256AVX512x16 || pairs != want {
			t.Errorf("at %d cycles a step, messages get %v and pairs %v, want %v", step, messages, pairs, want)
		}
	}
}

func TestLargeBatchEndsInTheCheapestGroups(t *testing.T) {
	c := sha256Plan(Costs{SHA256SHANIx1: {0, 100}, SHA256SHANIx2: {0, 110}, SHA256SHANIx3: {0, 150}, SHA256SHANIx4: {0, 190}})
	var got []Assignment
	for left := 73; left > 0; {
		id, count := c.Next(left)
		got, left = append(got, Assignment{id, uint8(count)}), left-count
	}
	if want := []Assignment{{SHA256SHANIx4, 68}, {SHA256SHANIx3, 3}, {SHA256SHANIx2, 2}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
