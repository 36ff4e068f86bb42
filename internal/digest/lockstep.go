package digest

import "github.com/hashcore/hashcore/internal/kernel"

// Stopping a kernel to refill a lane costs as much as two blocks of SHA-NI. This
// file spares that for the messages that can start and end together.

// sumAligned writes the digest of each message, after before bytes that gave the
// state in and left nothing held back. A nil in is the initial state.
func sumAligned(a kernel.Algorithm, out []byte, in *kernel.State, before uint64, msgs [][]byte) {
	for len(msgs) > 1 {
		n := kernel.Lockstep(a, out, in, before, msgs)
		if n == 0 {
			n = min(len(msgs), checkStride)
			sumMixed(a, out, in, before, msgs[:n])
		}
		out, msgs = out[n*a.Size():], msgs[n:]
	}
	if len(msgs) == 1 {
		kernel.Finish(a, out, in, msgs[0], before)
	}
}

func sumMixed(a kernel.Algorithm, out []byte, in *kernel.State, before uint64, msgs [][]byte) {
	shortest := 0
	if kernel.HasEveryWidth(a) && len(msgs) >= 2*groupSize {
		shortest = sumShort(a, out, in, before, msgs)
	}
	if worthLanes(a, msgs, shortest) {
		sumInLanes(out, &Digest{state: *a.OrIV(in), total: before, alg: a}, msgs, shortest)
		return
	}
	for i, msg := range msgs {
		if len(msg) >= shortest {
			kernel.Finish(a, out[i*a.Size():][:a.Size()], in, msg, before)
		}
	}
}

const (
	groupSize   = 4
	shortBlocks = 6
)

// sumShort sorts the short messages into groups as they come, and hashes each
// group when it is full. It returns the length from which it left them alone.
func sumShort(a kernel.Algorithm, out []byte, in *kernel.State, before uint64, msgs [][]byte) (shortest int) {
	// One group for each number of blocks; its members are indexes into msgs.
	var groups [shortBlocks]struct {
		n       int
		members [groupSize]int
	}
	size, stateSize := a.Size(), a.StateSize()
	var gathered [groupSize][]byte
	var states [groupSize * len(kernel.State{})]byte
	flush := func(members []int) {
		for i, member := range members {
			gathered[i] = msgs[member]
		}
		kernel.Group(a, states[:len(members)*stateSize], in, before, gathered[:len(members)])
		for i, member := range members {
			copy(out[member*size:][:size], states[i*stateSize:])
		}
	}

	shortest = shortBlocks*a.BlockSize() - a.BlockSize()/8
	for i, msg := range msgs {
		if len(msg) < shortest {
			g := &groups[a.PaddedBlocks(len(msg))-1]
			g.members[g.n] = i
			if g.n = (g.n + 1) % groupSize; g.n == 0 {
				flush(g.members[:])
			}
		}
	}
	for i := range groups {
		if g := &groups[i]; g.n > 0 {
			flush(g.members[:g.n])
		}
	}
	return shortest
}
