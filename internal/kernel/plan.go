package kernel

import "github.com/hashcore/hashcore/internal/cpu"

// A Plan is the dispatch table: it says which kernels to run on one CPU. It holds
// their IDs and not functions, because a call through a func value would move the
// caller's buffers to the heap.
type Plan struct {
	Families [FamilyCount]FamilyPlan
	CPU      cpu.CPU
	Row      string // the name of the row of the cost table that the plan was made from
	Measured bool   // whether that row was measured, and not estimated
}

const (
	// AssignedCounts is the length of a plan's tables of assignments. A larger batch
	// runs on the Bulk kernel until fewer messages than this are left.
	AssignedCounts = 2 * MaxLanes

	// AlwaysBatchCount is the number of messages from which lanes are faster than a
	// loop, whatever the lengths of the messages.
	AlwaysBatchCount = 32
)

// A FamilyPlan is the plan for one family.
type FamilyPlan struct {
	Stream ID // the kernel for one message
	Pads   ID // the kernel for HMAC's two key blocks
	Bulk   ID // the kernel for a large number of messages

	Lanes    int // the number of lanes of the Bulk kernel
	MinBatch int // the fewest messages for which lanes can be faster than a loop

	// MinRefillBlocks is the fewest blocks in a message for which the gain from a
	// lane exceeds the cost of stopping the kernel to start that message.
	MinRefillBlocks int
	// MinScheduledBlocks is the fewest blocks in a batch, without its longest
	// message, for which the gain from lanes can exceed the scheduler's fixed cost.
	MinScheduledBlocks int

	// Assignments[n] is the first step of the cheapest way to hash n messages of
	// equal length. PairAssignments is the same for n inputs of [Pairs].
	Assignments, PairAssignments [AssignedCounts]Assignment

	breakEvens [AlwaysBatchCount]breakEven
}

// An Assignment is a kernel and the number of messages that it is to take, in one
// group of lanes or in several groups.
type Assignment struct {
	ID    ID
	Count uint8
}

// A breakEven compares lanes with a loop, for one number of equally long messages.
type breakEven struct {
	savedPerBlock int32 // cycles that lanes save on one block of every message
	fixedCycles   int32 // cycles that lanes cost once
	minBytes      int32 // the smallest total length for which the savings exceed that cost
}

// active is the plan of this process. Nothing in the library writes to it after
// this initialiser.
var active = NewPlan(cpu.Detect())

// Active returns the plan of this process. Tests and benchmarks try other plans by
// storing through the pointer.
func Active() *Plan { return &active }

// Plan returns the active plan for a's family.
func (a Algorithm) Plan() *FamilyPlan { return &active.Families[algorithms[a].family] }

// Lanes returns the number of messages of a that fill this CPU's lanes.
func (a Algorithm) Lanes() int { return a.Plan().Lanes }

// MinBatch returns the fewest messages of a for which lanes can be faster than a
// loop. It is 1 if there is only one lane.
func (a Algorithm) MinBatch() int { return a.Plan().MinBatch }

// Next returns the first step of the cheapest way to hash n messages of equal
// length: a kernel, and the number of messages that it is to take.
func (p *FamilyPlan) Next(n int) (id ID, count int) { return p.next(&p.Assignments, n) }

func (p *FamilyPlan) next(assignments *[AssignedCounts]Assignment, n int) (id ID, count int) {
	if n < AssignedCounts {
		return assignments[n].ID, int(assignments[n].Count)
	}
	// Leave the last full group to the table together with the remainder, because
	// groups of three and two may be cheaper than groups of four and one.
	if remainder := n % p.Lanes; remainder != 0 {
		n -= p.Lanes + remainder
	}
	return p.Bulk, n
}

// A Workload sums up a batch for [FamilyPlan.LanesAreFaster].
type Workload struct {
	Count   int // messages
	Blocks  int // blocks in all the messages together
	Longest int // blocks in the longest message
}

// Add counts the blocks of one of the messages. It treats all messages above a
// gigabyte alike, so that the sum cannot overflow.
func (w *Workload) Add(blocks int) {
	blocks = min(blocks, 1<<24)
	w.Blocks, w.Longest = w.Blocks+blocks, max(w.Longest, blocks)
}

// LanesMayBeFaster is a quick test for count messages with the given total length.
// If it is false, so is [FamilyPlan.LanesAreFaster].
func (p *FamilyPlan) LanesMayBeFaster(count int, bytes uint64) bool {
	return uint(count) >= AlwaysBatchCount || bytes >= uint64(p.breakEvens[count].minBytes)
}

// LanesAreFaster reports whether lanes would hash w faster than a loop. passes is
// how many times the batch goes over the messages, each time with a fixed cost.
func (p *FamilyPlan) LanesAreFaster(w Workload, passes int) bool {
	otherBlocks := w.Blocks - w.Longest
	switch {
	case p.Lanes == 1 || w.Count < p.MinBatch:
		return false
	case w.Count >= AlwaysBatchCount:
		return true
	case w.Blocks == w.Count*w.Longest: // all messages take the same number of blocks
		b := &p.breakEvens[w.Count]
		return int64(w.Longest)*int64(b.savedPerBlock) > int64(passes)*int64(b.fixedCycles)
	case otherBlocks < p.MinScheduledBlocks:
		return false
	}
	// Estimate the saving as if the other messages were laid end to end in as few
	// lanes as it takes for none to be longer than the longest message.
	otherLanes := (otherBlocks-1)/w.Longest + 1
	saved := int64(otherBlocks/otherLanes) * int64(p.breakEvens[1+otherLanes].savedPerBlock)
	return saved > int64(passes*schedulerCost+w.Count*refillCost)
}
