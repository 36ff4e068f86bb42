package batch

import (
	"github.com/hashcore/hashcore/internal/cpu"
	"github.com/hashcore/hashcore/internal/kernel"
)

// The uniform path takes whole messages that have the same number of blocks. They
// start and end together, so no lane needs a refill, and a kernel can go from one
// group of lanes to the next without returning to Go.

// maxUniformBlocks returns the most blocks that a message on the uniform path may
// take. If the messages must be joined, a full group of them must fit the stage.
func (p *pass) maxUniformBlocks() int {
	if p.joined() {
		return int(uint32(p.alg.WholeBlocks(stagedBytes)) / uint32(p.groupSize()))
	}
	return p.alg.WholeBlocks(longestCounted) - 1
}

// A run is the neighbouring messages from first up to end, which all take the same
// number of blocks.
type run struct {
	first, end  int
	blocks      int
	sameLengths bool // whether each part has the same length in all of them
}

// hashRun hashes the messages of r, in order.
//
//go:noinline
func (p *pass) hashRun(r run, stage []byte) {
	// If the last block of a SHA-256 message is all padding, it is the same in every
	// message of that length, and its schedule needs to be computed only once. That
	// costs as much as it saves on a dozen messages.
	var lastBlock *kernel.Schedule
	if r.sameLengths && r.blocks > 1 && p.goal == finishMessages && p.alg.Family() == kernel.FamilySHA256 {
		length := p.length(r.first)
		switch total := p.starts[0].BytesHashed + length; {
		case length > uint64((r.blocks-1)*p.alg.BlockSize()):
		case total == kernel.PairSize:
			lastBlock = kernel.PairPadding()
		case r.end-r.first >= 16:
			schedule := kernel.PaddingSchedule(total)
			lastBlock = &schedule
		}
	}
	switch {
	case p.joined():
		p.hashStagedRun(r, stage, lastBlock)
	case p.layout == inChunks:
		p.hashRunOfChunks(r, lastBlock)
	default:
		p.hashNeighbours(r.first, p.parts[0][r.first:r.end:r.end], r.blocks, lastBlock)
	}
}

// hashRunOfChunks is hashRun for chunks that need no joining.
//
//go:noinline
func (p *pass) hashRunOfChunks(r run, lastBlock *kernel.Schedule) {
	var msgs [kernel.MaxLanes][]byte
	for i := r.first; i < r.end; i += len(msgs) {
		n := min(len(msgs), r.end-i)
		for k := range n {
			msgs[k] = p.chunk(i + k)
		}
		p.hashNeighbours(i, msgs[:n:n], r.blocks, lastBlock)
	}
}

// hashNeighbours hashes msgs as the messages of the pass from index first on.
func (p *pass) hashNeighbours(first int, msgs [][]byte, blocks int, lastBlock *kernel.Schedule) {
	a, plan := p.alg, p.alg.Plan()
	size := a.Size()
	truncates := p.goal == finishMessages && size != a.StateSize()
	for len(msgs) > 0 {
		id, n := plan.Next(len(msgs))
		isLong := false
		if uint64(n)*uint64(blocks) > uint64(a.MaxBlocks()) || truncates && n > kernel.MaxLanes {
			lanes, fitting := id.Info().Lanes, a.MaxBlocks()/blocks
			if truncates {
				fitting = min(fitting, kernel.MaxLanes)
			}
			n, isLong = min(n, max(lanes, fitting-fitting%lanes)), fitting < min(n, lanes)
		}
		if blocks >= minPrefetchedBlocks && len(msgs) > plan.Lanes && p.layout == inParts && !p.joined() {
			cpu.Prefetch(msgs[:min(len(msgs), n+plan.Lanes)], 1) // The kernel prefetches one group beyond its n messages.
		}
		starts := p.starts[min(first, len(p.starts)-1):]
		switch {
		case isLong:
			p.hashLongGroup(id, first, msgs[:n:n], blocks)
		case p.goal == advanceStates:
			kernel.AdvanceLanes(id, a, starts, msgs[:n], blocks)
		case truncates:
			finishAndTruncate(id, a, p.out[first*size:], starts, msgs[:n], blocks, lastBlock)
		default:
			kernel.FinishLanes(id, a, p.out[first*size:], starts, msgs[:n], blocks, lastBlock)
		}
		first, msgs = first+n, msgs[n:]
	}
}

// hashLongGroup is hashNeighbours for one group of lanes of the kernel id, with more
// blocks than one call of a kernel may take.
//
//go:noinline
func (p *pass) hashLongGroup(id kernel.ID, first int, msgs [][]byte, blocks int) {
	var room [kernel.MaxLanes]kernel.Lane
	lanes, blocksPerCall := room[:len(msgs)], p.alg.MaxBlocks()/len(msgs)
	for k := range lanes {
		lanes[k] = *p.start(first + k)
	}
	for done := 0; done < blocks; done += blocksPerCall {
		for k := range lanes {
			lanes[k].Offset = done * p.alg.BlockSize()
		}
		kernel.AdvanceLanes(id, p.alg, lanes, msgs, min(blocksPerCall, blocks-done))
	}
	for k := range lanes {
		p.deliver(first+k, lanes[k].State[:])
	}
}

// finishAndTruncate is [kernel.FinishLanes] for at most MaxLanes messages of an
// algorithm whose digest is shorter than its state.
//
//go:noinline
func finishAndTruncate(id kernel.ID, a kernel.Algorithm, out []byte, starts []kernel.Lane, msgs [][]byte, blocks int, lastBlock *kernel.Schedule) {
	var states [kernel.MaxLanes * len(kernel.State{})]byte
	kernel.FinishLanes(id, a, states[:], starts, msgs, blocks, lastBlock)
	for i := range msgs {
		copy(out[i*a.Size():][:a.Size()], states[i*a.StateSize():])
	}
}
