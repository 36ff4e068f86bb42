package kernel

// MaxCallBytes is the most input that one call of an assembly function takes. The
// runtime cannot stop a goroutine in assembly, so longer work is a loop around one
// of the generated switches. Those are never inlined, and so each has a stack check
// at which the runtime can stop the goroutine.
const MaxCallBytes = 64 << 10

// Blocks compresses blocks, which are one or more whole blocks, into state.
func Blocks(a Algorithm, state *State, blocks []byte) { runBlocks(a.Plan().Stream, a, state, blocks) }

// Finish writes to out the digest of a message whose first bytesHashed bytes, in
// whole blocks, gave state, and whose remaining bytes are rest. It does not change
// state. out has a.Size() bytes and may overlap rest.
func Finish(a Algorithm, out []byte, state *State, rest []byte, bytesHashed uint64) {
	runStream(a.Plan().Stream, a, out, state, rest, bytesHashed)
}

// blocksInSteps is [Blocks] for more input than one call of a kernel takes.
func blocksInSteps(id ID, a Algorithm, state *State, blocks []byte) {
	for len(blocks) > 0 {
		n := min(len(blocks), MaxCallBytes)
		runBlocks(id, a, state, blocks[:n])
		blocks = blocks[n:]
	}
}

// finishInSteps is [Finish] for the two cases that a kernel does not handle by
// itself: more input than one call takes, and a digest that is shorter than the state.
//
//go:noinline
func finishInSteps(id ID, a Algorithm, out []byte, state *State, rest []byte, bytesHashed uint64) {
	var s State
	if len(rest) > MaxCallBytes {
		n := (len(rest) - 1) &^ (MaxCallBytes - 1)
		s = *state
		blocksInSteps(id, a, &s, rest[:n])
		state, rest, bytesHashed = &s, rest[n:], bytesHashed+uint64(n)
	}
	runStream(id, a, s[:a.StateSize()], state, rest, bytesHashed)
	copy(out, s[:])
	clear(s[:]) // it may be the right MAC for a forged message
}
