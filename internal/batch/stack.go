package batch

import "github.com/hashcore/hashcore/internal/kernel"

// A pass that starts from keyed states leaves copies of them on the stack, which its
// caller must clear (see package wipe). These are upper bounds, in bytes, for the
// frames between that caller and package kernel, when no message must be joined.
const (
	uniformDepth   = 1536  // from pass.run or hashOwnDigests to hashNeighbours
	longGroupDepth = 2816  // hashLongGroup
	truncateDepth  = 2304  // finishAndTruncate
	schedulerDepth = 11008 // sortAndSchedule, with its scheduler and its sorter
)

// clearingCycles returns roughly what it costs to clear the stack after a keyed job.
// More messages take a wider kernel, which has a larger frame.
func clearingCycles(w *kernel.Workload) int64 {
	cycles := 300 + 50*int64(min(w.Count, 10))
	if w.Blocks != int64(w.Count)*int64(w.Longest) {
		cycles += 350 // for the scheduler's frames
	}
	return cycles
}

// depth returns the most bytes of stack that p.run uses, if no message must be joined.
func (p *pass) depth() int {
	depth := uniformDepth + p.alg.LanesDepth(p.count)
	if p.goal == finishMessages && p.alg.Size() != p.alg.StateSize() {
		depth += truncateDepth
	}
	if p.blocks(p.longest)*min(p.count, kernel.MaxLanes) > p.alg.MaxBlocks() {
		depth += longGroupDepth
	}
	if _, isUniform := p.uniformBlocks(); !isUniform {
		depth += schedulerDepth
	}
	return depth
}
