package kernel

import "encoding/binary"

// The portable kernel does the Stream and Lanes jobs in plain Go, on any CPU. The
// tests compare the assembly with it.

// portableStream does the work of [Finish], but writes the whole state to out.
//
//go:noinline
func portableStream(a Algorithm, out []byte, state *State, rest []byte, bytesHashed uint64) {
	lane := Lane{State: *state, BytesHashed: bytesHashed}
	portableAdvance(a, &lane, rest, a.PaddedBlocks(len(rest)))
	copy(out, lane.State[:])
}

// portableLanes does the work of [FinishLanes] or [AdvanceLanes], one message at a time.
//
//go:noinline
func portableLanes(a Algorithm, to destination, out []byte, lanes []Lane, msgs [][]byte, blocks int, _ *Schedule) {
	for i, msg := range msgs {
		lane := lanes[min(i, len(lanes)-1)]
		portableAdvance(a, &lane, msg, blocks)
		if to == toLanes {
			lanes[i] = lane
		} else {
			copy(out[i*a.StateSize():][:a.StateSize()], lane.State[:])
		}
	}
}

// portableAdvance compresses the given number of blocks into lane's state. They are
// the blocks of msg and its padding, from lane.Offset on.
//
//go:noinline
func portableAdvance(a Algorithm, lane *Lane, msg []byte, blocks int) {
	size, lengthSize := a.BlockSize(), algorithms[a].lengthSize
	rest := msg[min(lane.Offset, len(msg)):]
	whole := min(blocks, a.WholeBlocks(len(rest)))
	portableBlocks(a, &lane.State, rest[:whole*size])
	rest = rest[whole*size:]

	// left counts the bytes of msg from the present block on.
	// It is negative once the block with the marker byte has been compressed.
	left := len(msg) - lane.Offset - whole*size
	for range blocks - whole {
		var block [MaxBlockSize]byte
		if left >= 0 {
			block[copy(block[:], rest)] = 0x80
		}
		if left < size-lengthSize {
			binary.BigEndian.PutUint64(block[size-8:], (lane.BytesHashed+uint64(len(msg)))<<3)
		}
		portableBlocks(a, &lane.State, block[:size])
		left -= size
	}
}

// portableBlocks compresses whole blocks into state, as [Blocks] does.
func portableBlocks(a Algorithm, state *State, blocks []byte) {
	switch a.Family() {
	case FamilySHA1:
		sha1Blocks(state, blocks)
	case FamilySHA256:
		sha256Blocks(state, blocks)
	case FamilySHA512:
		sha512Blocks(state, blocks)
	}
}
