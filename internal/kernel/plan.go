package kernel

import "github.com/hashcore/hashcore/internal/cpu"

// A Plan is the dispatch table: it says which kernels to run on one CPU. It holds
// their IDs and not functions, because a call through a func value would move the
// caller's buffers to the heap.
type Plan struct {
	Families [FamilyCount]FamilyPlan
	CPU      cpu.CPU
	Row      string // the name of the row of the cost table that the plan was made from
	Measured bool   // whether all the costs in that row were measured, and none estimated
}

// AssignedCounts is the length of a plan's tables of assignments. A larger batch
// runs on the Bulk kernel until fewer messages than this are left.
const AssignedCounts = 2 * MaxLanes

// A FamilyPlan is the plan for one family.
type FamilyPlan struct {
	Stream ID // the kernel for one message
	Pads   ID // the kernel for HMAC's two key blocks
	Bulk   ID // the kernel for a large number of messages

	Lanes    int // the number of lanes of the Bulk kernel
	MinBatch int // the fewest messages for which lanes can be faster than a loop

	BulkSaving int32 // the cycles that full lanes save on each block

	// MinRefillBlocks is the fewest blocks in a message for which the gain from a
	// lane exceeds the cost of stopping the kernel to start that message.
	MinRefillBlocks int

	// Assignments[n] is the first step of the cheapest way to hash n messages of
	// equal length. PairAssignments is the same for n inputs of [Pairs].
	Assignments, PairAssignments [AssignedCounts]Assignment

	breakEvens [AssignedCounts]breakEven // for each number of messages
	stack      stackUse
}

// An Assignment is a kernel and the number of messages that it is to take, in one
// group of lanes or in several groups.
type Assignment struct {
	ID    ID
	Count uint8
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
