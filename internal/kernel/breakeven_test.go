package kernel

import (
	"math"
	"testing"

	"github.com/hashcore/hashcore/internal/cpu"
)

// workload describes one message of first bytes, followed by count-1 of rest bytes.
func workload(a Algorithm, count, first, rest int) *Workload {
	firstBlocks, restBlocks := a.PaddedBlocks(first), a.PaddedBlocks(rest)
	w := &Workload{Count: count, Longest: max(firstBlocks, restBlocks), Blocks: int64(firstBlocks) + int64(count-1)*int64(restBlocks)}
	if firstBlocks != restBlocks {
		w.LengthChanges = 1
	}
	return w
}

func TestLanesAreFaster(t *testing.T) {
	for _, c := range namedCPUs {
		for _, loss := range []cpu.Features{0, cpu.AVX512, cpu.AVX, c.Features} {
			c.Features &^= loss
			_, costs := costsOf(c.CPU)
			for f, plan := range NewPlan(c.CPU).Families {
				a := Family(f).Untruncated()
				inLanes := func(count, first, rest int) bool { return plan.LanesAreFaster(workload(a, count, first, rest)) }
				check := func(ok bool, fault string, count int) {
					if !ok {
						t.Errorf("%s with features %#b, %v, %d messages: %s", c.name, c.Features, a.Hash(), count, fault)
					}
				}
				for count := range AssignedCounts + 2 {
					canGain := plan.Lanes > 1 && count >= plan.MinBatch
					check(canGain || !inLanes(count, math.MaxInt32, math.MaxInt32), "lanes are taken where there are none", count)
					check(count > 2 || !inLanes(count, 1<<20, 0), "lanes are taken beside one long message", count)
				}
				check(inLanes(1000, 0, 0) == (plan.Lanes > 1), "a large batch is misjudged", 1000)
				// Where full lanes barely beat a loop, either answer is right for one group.
				if n := plan.Lanes; 4*int(costs[plan.Bulk].Step) < 3*n*int(costs[plan.Stream].Step) {
					check(inLanes(n, 4096, 4096) && inLanes(n, 4096, 3800) && inLanes(n, math.MaxInt32, math.MaxInt32-200), "full lanes are refused", n)
					check(inLanes(1000, 500, 32), "one longer message keeps many equal ones from the lanes", 1000)
				}
			}
		}
	}
}

func TestWhereLanesBreakEven(t *testing.T) {
	// Two lanes save 10 cycles on a block of each message.
	plan := sha256Plan(Costs{SHA256SHANIx1: {0, 100}, SHA256SHANIx2: {0, 190}})
	for _, extra := range []int{0, PassCycles} {
		for difference, cycles := range []int{PassCycles, schedulerCycles + 2*refillCycles} {
			inLanes := func(blocks int) bool {
				return plan.LanesAreFaster(&Workload{2, blocks + difference, int64(2*blocks + difference), difference, int64(extra)})
			}
			if even := (cycles + extra) / 10; inLanes(even) || !inLanes(even+1) {
				t.Errorf("with %d extra cycles, messages %d blocks apart do not break even at %d blocks", extra, difference, even)
			}
		}
	}
	for length := range 50 * 64 {
		if may, are := plan.LanesMayBeFaster(2, uint64(length)), plan.LanesAreFaster(workload(SHA256, 2, length, length)); may != are {
			t.Fatalf("two messages of %d bytes: LanesMayBeFaster is %v, and LanesAreFaster %v", length, may, are)
		}
	}
}
