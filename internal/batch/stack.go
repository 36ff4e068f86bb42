package batch

import "github.com/hashcore/hashcore/internal/kernel"

// A pass that starts from keyed states leaves copies of them on the stack, which its
// caller must clear (see package wipe). These are upper bounds, in bytes, for the
// frames between that caller and package kernel, when no message must be joined.
const (
	uniformDepth   = 2304  // from pass.run to hashNeighbours
	truncateDepth  = 2304  // finishAndTruncate
	schedulerDepth = 10240 // schedule, with its scheduler and its sorter
)

// clearingCycles returns roughly what it costs to clear the stack after a keyed job.
func clearingCycles(w *kernel.Workload) int64 {
	if w.Blocks == int64(w.Count)*int64(w.Longest) {
		return 300
	}
	return 650
}

// depth returns the most bytes of stack that p.run uses, if no message must be joined.
func (p *pass) depth() int {
	depth := uniformDepth + p.alg.LanesDepth(p.count)
	if p.goal == finishMessages && p.alg.Size() != p.alg.StateSize() {
		depth += truncateDepth
	}
	if _, isUniform := p.uniformBlocks(); !isUniform {
		depth += schedulerDepth
	}
	return depth
}
