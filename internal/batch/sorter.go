package batch

import (
	"math"

	"github.com/hashcore/hashcore/internal/kernel"
	"github.com/hashcore/hashcore/internal/preempt"
)

// A sorter goes through the messages of a pass and hands the scheduler only those
// that need it. Stopping a kernel to refill a lane costs as much as two blocks, so
// the sorter itself hashes the messages that can take the uniform path: long runs of
// neighbours, and short messages from anywhere, which it collects in bins.
type sorter struct {
	next      int // the first message that has not been looked at
	nextCheck int // the message at which to look for a run again
	run       run // the last run that was found too short for the uniform path

	// bins[b] holds the indexes of messages that take b blocks.
	bins [1 + maxBinnedBlocks]struct {
		n       uint32
		members [kernel.MaxLanes]uint32
	}
	emptiedBins int // counted from the last bin

	lanes [kernel.MaxLanes]kernel.Lane // room for the states of one bin
}

const (
	maxBinnedBlocks = 16
	minRunLength    = 32
)

// nextForScheduler returns the index of the next message that the scheduler must
// take, or false if none is left. On the way it hashes other messages.
func (s *sorter) nextForScheduler(p *pass, stage []byte) (int, bool) {
	for s.next < p.count {
		i := s.next
		if i == s.nextCheck && s.hashRunFrom(p, i, stage) {
			continue
		}
		s.next++
		blocks := s.run.blocks
		if i >= s.run.end {
			blocks = p.blocks(p.length(i))
		}
		switch {
		case blocks == 0: // an empty message, where there is no padding
		case blocks > maxBinnedBlocks || !p.suitsUniformPath(blocks) || uint64(i) > math.MaxUint32:
			return i, true
		default:
			bin := &s.bins[blocks]
			bin.members[bin.n] = uint32(i)
			if bin.n++; int(bin.n) == p.groupSize() {
				s.hashBin(p, blocks, stage)
			}
		}
	}

	// The messages of a bin that do not fill a group can fill the scheduler's lanes
	// while the long messages end.
	for plan := p.alg.Plan(); s.emptiedBins < maxBinnedBlocks; s.emptiedBins++ {
		blocks := maxBinnedBlocks - s.emptiedBins
		bin := &s.bins[blocks]
		if bin.n == 0 {
			continue
		}
		if blocks >= plan.MinRefillBlocks && bin.n%uint32(plan.Lanes) != 0 {
			bin.n--
			return int(bin.members[bin.n]), true
		}
		s.hashBin(p, blocks, stage)
	}
	return 0, false
}

// hashRunFrom hashes the run that begins at message i if it is long enough for the
// uniform path, and reports whether it was.
func (s *sorter) hashRunFrom(p *pass, i int, stage []byte) bool {
	r := p.runFrom(i)
	if length := r.end - i; length < min(minRunLength, p.count) || !p.suitsUniformPath(r.blocks) {
		// Looking for a run at every message would cost a mispredicted branch each time.
		s.run, s.nextCheck = r, max(r.end, i+minRunLength)
		return false
	}
	if r.end < p.count {
		r.end -= (r.end - i) % p.alg.Lanes()
	}
	p.hashRun(r, stage)
	s.next, s.nextCheck = r.end, r.end
	return true
}

// hashBin hashes the messages in the bin for the given number of blocks, and empties it.
func (s *sorter) hashBin(p *pass, blocks int, stage []byte) {
	var msgs [kernel.MaxLanes][]byte
	bin := &s.bins[blocks]
	members := bin.members[:bin.n]
	for k, i := range members {
		if s.lanes[k] = *p.start(int(i)); p.joined() {
			msgs[k] = p.join(stage[k*blocks*p.alg.BlockSize():], int(i))
		} else {
			msgs[k] = p.part(int(i), 0)
		}
	}
	for done := 0; done < len(members); {
		id, n := p.alg.Plan().Next(len(members) - done)
		kernel.AdvanceLanes(id, p.alg, s.lanes[done:done+n], msgs[done:done+n], blocks)
		done += n
	}
	for k, i := range members {
		p.deliver(int(i), &s.lanes[k].State)
	}
	bin.n = 0
}

// runFrom returns the run that begins at message i. It cuts a very long run short,
// because its loops make no call at which the runtime could stop the goroutine.
func (p *pass) runFrom(i int) run {
	length := p.length(i)
	limit := i + min(max(1, preempt.Interval/p.partCount()), p.count-i)
	r := run{first: i, end: limit, blocks: p.blocks(length), sameLengths: true}
	for _, part := range p.parts {
		r.end = i + equallyLong(part[i:r.end])
	}
	if p.layout == inChunks && p.length(limit-1) != length { // only the last chunk can differ
		r.end--
	}
	for ; r.end < limit && p.blocks(p.length(r.end)) == r.blocks; r.end++ {
		r.sameLengths = false
	}
	return r
}

// equallyLong returns the number of slices at the front of list that are as long as the first.
func equallyLong(list [][]byte) int {
	for i := range list {
		if len(list[i]) != len(list[0]) {
			return i
		}
	}
	return len(list)
}
