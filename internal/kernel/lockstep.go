package kernel

// Lockstep hashes the first messages, for as long as they fill the lanes and take
// the same number of blocks each, and returns how many that was. Each follows
// before bytes that gave the state in, as in [Finish]. Their digests go one after
// another to out.
func Lockstep(a Algorithm, out []byte, in *State, before uint64, msgs [][]byte) int {
	_, width := Width(a)
	if HasEveryWidth(a) {
		width = min(width, len(msgs))
	}
	if width < 2 || len(msgs) < width {
		return 0
	}
	length := len(msgs[0])
	blocks, budget := a.PaddedBlocks(length), a.WholeBlocks(maxRun)
	n, sameLength := 0, true
	for _, msg := range msgs {
		if budget -= blocks; budget < 0 || len(msg) != length && a.PaddedBlocks(len(msg)) != blocks {
			break
		}
		n, sameLength = n+1, sameLength && len(msg) == length
	}
	if n < width {
		return 0
	}
	if n > width {
		n &^= width - 1
	}

	in = a.OrIV(in)

	// If the last block is all padding, it is the same in every message, and its
	// schedule can be made once. That takes as long as it saves on a dozen.
	if a.Family() == Family256 && sameLength && n >= 16 && blocks > 1 && length <= (blocks-1)*64 {
		last := paddingSchedule(before + uint64(length))
		sumGroups(a, out, in, before, msgs[:n], width, blocks-1, &last)
	} else {
		sumGroups(a, out, in, before, msgs[:n], width, blocks, nil)
	}
	return n
}

// Group writes the whole final states of a few short messages that take the same
// number of blocks. It is for kernels with [HasEveryWidth], and up to their Width.
func Group(a Algorithm, states []byte, in *State, before uint64, msgs [][]byte) {
	if len(msgs) == 1 {
		compress(a, states, in, msgs[0], before)
		return
	}
	lockstep(a, states, a.OrIV(in), before, msgs, len(msgs), a.PaddedBlocks(len(msgs[0])), nil)
}

// sumGroups cuts the states that the kernel writes, if the digest is shorter.
func sumGroups(a Algorithm, out []byte, in *State, before uint64, msgs [][]byte, width, blocks int, last *Schedule) {
	if a.Size() == a.StateSize() {
		lockstep(a, out[:len(msgs)*a.Size()], in, before, msgs, width, blocks, last)
		return
	}
	var states [MaxLanes * len(State{})]byte
	for len(msgs) > 0 {
		n := min(len(msgs), MaxLanes)
		lockstep(a, states[:n*a.StateSize()], in, before, msgs[:n], width, blocks, last)
		for i := range n {
			copy(out[i*a.Size():][:a.Size()], states[i*a.StateSize():])
		}
		out, msgs = out[n*a.Size():], msgs[n:]
	}
}

// paddingSchedule is for the last block of a SHA-256 message of total bytes,
// when that block has none of them.
func paddingSchedule(total uint64) (w Schedule) {
	if total%64 == 0 {
		w[0] = 0x80 << 24
	}
	w[14], w[15] = uint32(total>>29), uint32(total<<3)
	for t := 16; t < len(w); t++ {
		w[t] = sha256Word(w[t-16], w[t-15], w[t-7], w[t-2])
	}
	for t := range w {
		w[t] += sha256K[t]
	}
	return w
}
