package batch

import (
	"math"

	"github.com/hashcore/hashcore/internal/kernel"
	"github.com/hashcore/hashcore/internal/preempt"
)

// A sorter goes through the messages of a pass and gives the scheduler only those
// that need it. Stopping a kernel to refill a lane costs as much as two blocks, so
// the sorter itself hashes the messages that can take the uniform path: long runs of
// neighbours, and short messages from anywhere, which it collects in bins.
type sorter struct {
	next      int // the first message that has not been looked at
	nextCheck int // the message at which to look for a run again
	skip      int // how far nextCheck moves if that finds none

	nextPrefetch int // the first message that has not been prefetched

	// bins[b] holds the indexes of messages that take b blocks.
	bins        [1 + maxBinnedBlocks]bin
	emptiedBins int // counted from the last bin

	maxUniform int                          // the result of [pass.maxUniformBlocks]
	lanes      [kernel.MaxLanes]kernel.Lane // room for the states of one bin
}

type bin struct {
	n       uint32
	members [kernel.MaxLanes]uint32
}

const maxBinnedBlocks = 16

// sortAndSchedule hashes messages of any lengths.
//
//go:noinline
func (p *pass) sortAndSchedule(stage []byte) {
	var s sorter
	s.maxUniform = p.maxUniformBlocks()
	if first, ok := s.nextForScheduler(p, stage[p.schedulerStageSize():]); ok {
		p.schedule(first, &s, stage)
	}
}

// nextForScheduler returns the index of the next message that the scheduler must
// take, or false if none is left. On the way it hashes other messages.
func (s *sorter) nextForScheduler(p *pass, stage []byte) (int, bool) {
	maxBinned, groupSize := min(maxBinnedBlocks, s.maxUniform), uint32(p.groupSize())
	for s.next < p.count {
		i := s.next
		if i == s.nextCheck && s.hashRunFrom(p, i, stage) {
			continue
		}
		if i >= s.nextPrefetch {
			s.nextPrefetch = p.prefetchFrom(i)
		}
		s.next++
		switch blocks := p.blocks(p.length(i)); {
		case blocks > maxBinned || uint64(i) > math.MaxUint32:
			return i, true
		case blocks > 0: // without padding, an empty message has no block
			b := &s.bins[blocks]
			b.members[b.n] = uint32(i)
			if b.n++; b.n == groupSize {
				s.hashBin(p, b, blocks, stage)
			}
		}
	}

	// The messages of a bin that do not fill a group can fill the scheduler's lanes
	// while the long messages end.
	for plan := p.alg.Plan(); s.emptiedBins < maxBinnedBlocks; s.emptiedBins++ {
		blocks := maxBinnedBlocks - s.emptiedBins
		switch b := &s.bins[blocks]; {
		case b.n == 0:
		case blocks >= plan.MinRefillBlocks && b.n%uint32(plan.Lanes) != 0:
			b.n--
			return int(b.members[b.n]), true
		default:
			s.hashBin(p, b, blocks, stage)
		}
	}
	return 0, false
}

// hashRunFrom hashes the run that begins at message i if it is long enough for the
// uniform path, and reports whether it was.
func (s *sorter) hashRunFrom(p *pass, i int, stage []byte) bool {
	r, lanes := p.runFrom(i), p.alg.Lanes()
	if r.end-i < min(max(8, lanes), p.count) || r.blocks == 0 || r.blocks > s.maxUniform {
		// Looking for a run at every message would cost a mispredicted branch each
		// time, so the distance grows after each failure.
		s.nextCheck, s.skip = max(r.end, i+s.skip), min(4*s.skip+4, 64)
		return false
	}
	if r.end < p.count {
		r.end -= int(uint32(r.end-i) % uint32(lanes))
	}
	p.hashRun(r, stage)
	s.next, s.nextCheck, s.skip = r.end, r.end, 0
	return true
}

// hashBin hashes the messages in b, which take the given number of blocks, and
// empties it.
//
//go:noinline
func (s *sorter) hashBin(p *pass, b *bin, blocks int, stage []byte) {
	var msgs [kernel.MaxLanes][]byte
	members := b.members[:b.n]
	b.n = 0
	joined, slotSize := p.joined(), blocks*p.alg.BlockSize()
	for k, i := range members {
		if joined {
			msgs[k] = p.join(stage[k*slotSize:], int(i))
		} else {
			msgs[k] = p.part(int(i), 0)
		}
		s.lanes[k] = *p.start(int(i))
	}
	for done := 0; done < len(members); {
		id, n := p.alg.Plan().Next(len(members) - done)
		kernel.AdvanceLanes(id, p.alg, s.lanes[done:done+n], msgs[done:done+n:len(members)], blocks)
		done += n
	}
	for k, i := range members {
		p.deliver(int(i), s.lanes[k].State[:])
	}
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
