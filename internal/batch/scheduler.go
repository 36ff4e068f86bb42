package batch

import "github.com/hashcore/hashcore/internal/kernel"

// A scheduler keeps the lanes busy with messages of any lengths. It runs a kernel
// until one lane has used up its input, and then gives that lane more. The busy lanes
// are always the first ones, so narrower kernels can take over as the work runs out.
type scheduler struct {
	busy    int // the number of busy lanes
	lanes   [kernel.MaxLanes]kernel.Lane
	cursors [kernel.MaxLanes]cursor
}

// A cursor is a lane's place in its message. The lane's present input is either one
// part of the message or a staged block, which is a copy of bytes from several parts.
type cursor struct {
	msg        int   // the index of the message
	part       int   // the part that is being read
	next       int   // the offset in that part after the present input
	blocksLeft int   // in the present input
	last       bool  // whether the message ends with the present input
	stageSlot  uint8 // which block of the stage belongs to this lane
}

// schedulerStageSize returns the number of bytes at the start of the stage that the
// scheduler uses: a block for each lane, if the messages must be joined.
func (p *pass) schedulerStageSize() int {
	if !p.joined() {
		return 0
	}
	return p.alg.Lanes() * p.alg.BlockSize()
}

// schedule hashes the message at index next, and then every message that waiting
// has for the scheduler.
//
//go:noinline
func (p *pass) schedule(next int, waiting *sorter, stage []byte) {
	var s scheduler
	var inputs [kernel.MaxLanes][]byte // not in s, where a store would make them escape
	a, plan, sorterStage := p.alg, p.alg.Plan(), stage[p.schedulerStageSize():]
	for i := range plan.Lanes {
		s.cursors[i].stageSlot = uint8(i)
	}
	for more := true; ; {
		for ; more && s.busy < plan.Lanes; s.busy++ {
			s.lanes[s.busy], s.cursors[s.busy] = *p.start(next), cursor{msg: next, stageSlot: s.cursors[s.busy].stageSlot}
			inputs[s.busy] = s.nextInput(p, s.busy, p.buffered, stage)
			next, more = waiting.nextForScheduler(p, sorterStage)
		}
		if s.busy == 0 {
			return
		}

		// Run as many of the busy lanes as the plan finds cheapest, until one needs input.
		id, n := plan.Next(s.busy)
		blocks := a.MaxBlocks()
		for i := range n {
			blocks = min(blocks, s.cursors[i].blocksLeft)
		}
		if n*blocks > a.MaxBlocks() {
			blocks = a.MaxBlocks() / n
		}
		kernel.AdvanceLanes(id, a, s.lanes[:n], inputs[:n:n], blocks)

		for i, bytes := n-1, blocks*a.BlockSize(); i >= 0; i-- {
			lane, c := &s.lanes[i], &s.cursors[i]
			lane.Offset += bytes
			switch c.blocksLeft -= blocks; {
			case c.blocksLeft > 0:
			case c.last:
				p.deliver(c.msg, lane.State[:])
				if s.busy--; i < s.busy {
					*lane, inputs[i] = s.lanes[s.busy], inputs[s.busy]
					*c, s.cursors[s.busy].stageSlot = s.cursors[s.busy], c.stageSlot
				}
			default:
				lane.BytesHashed += uint64(lane.Offset)
				inputs[i] = s.nextInput(p, i, nil, stage)
			}
		}
	}
}

// nextInput returns the next input of lane i, which begins with buffered, and sets
// the lane and its cursor for it. If nothing is buffered and the present part has a
// whole block left or is the last part, the input is that part where it lies.
// Otherwise it is one block that is put together in the stage.
func (s *scheduler) nextInput(p *pass, i int, buffered, stage []byte) []byte {
	lane, c, blockSize := &s.lanes[i], &s.cursors[i], p.alg.BlockSize()
	var block []byte
	staged := 0
	if p.joined() {
		block = stage[int(c.stageSlot)*blockSize:][:blockSize]
		staged = copy(block, buffered)
	}
	for ; ; c.part, c.next = c.part+1, 0 {
		part, isLastPart := p.part(c.msg, c.part), c.part == p.partCount()-1
		rest := part[c.next:]
		if staged == 0 && (isLastPart || len(rest) >= blockSize) {
			lane.BytesHashed, lane.Offset = lane.BytesHashed-uint64(c.next), c.next
			c.last, c.blocksLeft = isLastPart, p.alg.WholeBlocks(len(rest))
			c.next += c.blocksLeft * blockSize
			if isLastPart && p.goal == finishMessages {
				c.blocksLeft = p.alg.PaddedBlocks(len(rest))
			}
			return part
		}
		n := copy(block[staged:], rest)
		staged, c.next = staged+n, c.next+n
		if c.last = isLastPart && n == len(rest); c.last || staged == blockSize {
			lane.Offset, c.blocksLeft = 0, 1
			if c.last {
				c.blocksLeft = p.alg.PaddedBlocks(staged)
			}
			return block[:staged]
		}
	}
}
