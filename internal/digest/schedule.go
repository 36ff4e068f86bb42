package digest

import (
	"hash"

	"github.com/hashcore/hashcore/internal/kernel"
)

// A scheduler keeps a kernel's lanes full. It runs them until the first has
// used up its input, gives that lane the next message, and goes on. The busy
// lanes are always the first n, so the kernel narrows as the work runs out.
//
// It does one of two jobs: it sums each message after a common prefix, or it
// writes each message to a stream of its own.
type scheduler struct {
	alg      kernel.Algorithm
	msgs     [][]byte
	next     int // the first message that has not been started
	shortest int // the length below which a message gets no lane

	prefix  *Digest     // to sum: what every message follows,
	out     []byte      // and where the digests go
	streams []hash.Hash // to write: all are our digests

	n     int
	jobs  [kernel.MaxLanes]job
	lanes [kernel.MaxLanes]kernel.Lane
}

// A job is a message in a lane. If its digest holds bytes back, they and the
// start of the message are staged in the lane, and the rest follows from there.
type job struct {
	msg    int
	blocks int // left in the lane's present input
	staged int // bytes of the message that were staged
	after  int // blocks that follow the stage
}

// worthLanes reports whether the messages from a length up would repay setting
// up a scheduler. At best it hides the work beside the longest of them.
func worthLanes(a kernel.Algorithm, msgs [][]byte, shortest int) bool {
	const leastGain = 6 // blocks
	fewest, most := kernel.Width(a)
	if most == 1 {
		return false
	}
	count, gain, longest := 0, 0, 0
	for _, msg := range msgs {
		if len(msg) >= shortest {
			blocks := a.WholeBlocks(len(msg)) + 1
			count, gain, longest = count+1, gain+min(blocks, longest), max(blocks, longest)
			if count >= fewest && gain >= leastGain {
				return true
			}
		}
	}
	return false
}

// shortestChunk is the length below which a plain Write beats refilling a lane.
func shortestChunk(a kernel.Algorithm) int {
	if kernel.HasEveryWidth(a) {
		return 4 * a.BlockSize()
	}
	return a.BlockSize()
}

// sumInLanes leaves out the messages below a length.
func sumInLanes(out []byte, prefix *Digest, msgs [][]byte, shortest int) {
	s := scheduler{alg: prefix.alg, msgs: msgs, prefix: prefix, out: out, shortest: shortest}
	s.run()
}

func writeInLanes(a kernel.Algorithm, hs []hash.Hash, chunks [][]byte) {
	s := scheduler{alg: a, msgs: chunks, streams: hs, shortest: shortestChunk(a)}
	s.run()
}

func (s *scheduler) run() {
	fewest, most := kernel.Width(s.alg)
	for {
		for s.n < most && s.start(s.n) {
			s.n++
		}
		if s.n == 0 {
			return
		}
		n := s.n
		if n < fewest {
			n = 1
		}
		blocks := s.jobs[0].blocks
		for i := 1; i < n; i++ {
			blocks = min(blocks, s.jobs[i].blocks)
		}
		blocks = kernel.Lanes(s.alg, &s.lanes, n, s.msgs, blocks)
		for i := n - 1; i >= 0; i-- {
			if s.jobs[i].blocks -= blocks; s.jobs[i].blocks > 0 {
				s.lanes[i].Pos += blocks * s.alg.BlockSize()
			} else {
				s.refill(i)
			}
		}
	}
}

// refill gives lane i, whose input is used up, more; or closes the gap.
func (s *scheduler) refill(i int) {
	j, l := &s.jobs[i], &s.lanes[i]
	if j.after > 0 {
		l.Msg, l.Pos, l.End = j.msg, j.staged, len(s.msgs[j.msg])
		j.blocks, j.after = j.after, 0
		return
	}
	if s.prefix != nil {
		size := s.alg.Size()
		copy(s.out[j.msg*size:][:size], l.State[:])
	} else {
		copy(own(s.streams[j.msg]).state[:s.alg.StateSize()], l.State[:])
	}
	if !s.start(i) {
		if s.n--; i < s.n {
			*j, *l = s.jobs[s.n], s.lanes[s.n]
		}
	}
}

// start puts the next message into lane i, if there is one that can start.
func (s *scheduler) start(i int) bool {
	if s.prefix == nil {
		return s.startWrite(i)
	}
	for ; s.next < len(s.msgs); s.next++ {
		if len(s.msgs[s.next]) >= s.shortest {
			s.load(i, s.prefix, true)
			return true
		}
	}
	return false
}

func (s *scheduler) startWrite(i int) bool {
	for ; s.next < len(s.msgs); s.next++ {
		d, msg := own(s.streams[s.next]), s.msgs[s.next]
		for other, j := range s.jobs[:s.n] {
			if other != i && own(s.streams[j.msg]) == d {
				return false // its earlier chunk must finish first
			}
		}
		if len(msg) < s.shortest {
			d.Write(msg)
			continue
		}
		s.load(i, d, false)
		d.total += uint64(len(msg))
		copy(d.buf[:], msg[len(msg)-len(d.held()):])
		return true
	}
	return false
}

// load sets lane i to go on from d with the next message: through its padding
// if final, and otherwise through its last whole block.
func (s *scheduler) load(i int, d *Digest, final bool) {
	j, l, msg := &s.jobs[i], &s.lanes[i], s.msgs[s.next]
	count := func(n int) int {
		if final {
			return s.alg.PaddedBlocks(n)
		}
		return s.alg.WholeBlocks(n)
	}
	*j = job{msg: s.next}
	s.next++
	l.State, l.Pos, l.Bits = d.state, 0, (d.total+uint64(len(msg)))<<3

	held := d.held()
	if len(held) == 0 {
		l.Msg, l.End, j.blocks = j.msg, len(msg), count(len(msg))
		return
	}
	copy(l.Stage[:], held)
	j.staged = copy(l.Stage[len(held):], msg)
	l.Msg, l.End = kernel.Staged, len(held)+j.staged
	if j.staged == len(msg) {
		j.blocks = count(l.End)
	} else {
		j.blocks, j.after = s.alg.WholeBlocks(l.End), count(len(msg)-j.staged)
	}
}
