package kernel

import "math"

// These are the costs of the Go code that leads a batch to the lanes, in cycles.
// "go run ./bench/table -run sweep/" shows whether they are right.
const (
	// PassCycles is the cost of preparing one pass over messages of equal length.
	PassCycles = 400

	schedulerCycles = 900 // preparing a pass over messages of mixed lengths
	sortCycles      = 110 // finding other messages of the same length for one message
	refillCycles    = 250 // stopping a kernel to give one lane its next message
)

// A breakEven compares lanes with a loop, for one number of equally long messages.
type breakEven struct {
	savedPerBlock int32 // cycles that lanes save on one block of every message
	fixedCycles   int32 // cycles that lanes cost once
	minLength     int32 // the length of the shortest messages for which they save more than that
}

// A Workload sums up a batch for [FamilyPlan.LanesAreFaster].
type Workload struct {
	Count   int   // messages
	Longest int   // blocks in the longest message
	Blocks  int64 // blocks in all the messages together

	// LengthChanges counts the messages whose length differs from that of the one
	// before. It is zero if all the messages take the same number of blocks.
	LengthChanges int
	// ExtraCycles is what this kind of batch costs in lanes, beyond one plain pass.
	ExtraCycles int64
}

// LanesMayBeFaster is a quick test for count messages of at most the given length in
// bytes. If it is false, the batch is too small for lanes.
func (p *FamilyPlan) LanesMayBeFaster(count int, longest uint64) bool {
	return uint(count) >= AssignedCounts || longest >= uint64(p.breakEvens[count].minLength)
}

// LanesAreFaster reports whether lanes would hash w faster than a loop.
func (p *FamilyPlan) LanesAreFaster(w *Workload) bool {
	switch {
	case p.Lanes == 1 || w.Count < p.MinBatch:
		return false
	case w.LengthChanges > 0:
		return p.savedOnMixedLengths(w) > w.ExtraCycles
	case w.Count >= AssignedCounts:
		return w.Blocks*int64(p.BulkSaving) > PassCycles+w.ExtraCycles
	}
	b := p.breakEvens[w.Count]
	return int64(w.Longest)*int64(b.savedPerBlock) > int64(b.fixedCycles)+w.ExtraCycles
}

// savedOnMixedLengths estimates the cycles that lanes save on w, which may be negative.
func (p *FamilyPlan) savedOnMixedLengths(w *Workload) int64 {
	// Long runs of equal length need no sorting. Of the sorted messages, those that
	// find no full group of their own length each stop a kernel.
	sorted := min(int64(w.Count), 8*int64(w.LengthChanges))
	unmatched := min(sorted, int64(w.Longest)*int64(p.Lanes)/2)
	cost := schedulerCycles + sorted*sortCycles + unmatched*(refillCycles-sortCycles)

	longest, otherBlocks := int64(w.Longest), w.Blocks-int64(w.Longest)
	switch {
	case otherBlocks >= longest*int64(p.Lanes-1):
		return w.Blocks*int64(p.BulkSaving) - cost
	case otherBlocks*int64(p.BulkSaving)*2 <= cost:
		return -cost
	}
	// The lanes cannot all be busy while the longest message runs. Count as if the
	// other messages were laid end to end in as few lanes as they need for that.
	otherLanes := (otherBlocks-1)/longest + 1
	return otherBlocks/otherLanes*int64(p.breakEvens[1+otherLanes].savedPerBlock) - cost
}

// setThresholds compares the assignments with a loop over the Stream kernel, and
// records what they save. passCycles is this CPU's value of [PassCycles].
func (p *FamilyPlan) setThresholds(family Family, costs *Costs, passCycles int) {
	stream := costs[p.Stream]
	p.MinBatch = 1
	for n := AssignedCounts - 1; n >= 0; n-- {
		saved, fixed := n*int(stream.Step), passCycles-n*int(stream.Call)
		for left := n; left > 0; left -= int(p.Assignments[left].Count) {
			id := p.Assignments[left].ID
			groups := (int(p.Assignments[left].Count)-1)/id.lanes() + 1
			saved, fixed = saved-groups*int(costs[id].Step), fixed+groups*int(costs[id].Call)
		}
		minLength := math.MaxInt32
		if saved > 0 {
			// With its padding, a message must have more than fixed/saved blocks.
			minLength = max(0, fixed/saved*families[family].blockSize-families[family].lengthSize)
		}
		p.breakEvens[n] = breakEven{int32(saved), int32(fixed), int32(minLength)}
		if p.Assignments[n].ID.lanes() > 1 {
			p.MinBatch = n
		}
	}
	if p.Lanes > 1 {
		p.BulkSaving = int32(max(1, int(stream.Step)-int(costs[p.Bulk].Step)/p.Lanes))
		p.MinRefillBlocks = 1 + refillCycles/int(p.BulkSaving)
	}
}
