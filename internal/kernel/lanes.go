package kernel

import "encoding/binary"

// MaxBlocks returns the number of blocks that one call of [FinishLanes] or
// [AdvanceLanes] may take over all its messages. It allows for a block of padding
// in every lane beyond [MaxCallBytes].
func (a Algorithm) MaxBlocks() int { return a.WholeBlocks(MaxCallBytes) + MaxLanes }

// PrefetchedBytes is how much of each of the next messages a kernel prefetches, at most.
// The generator has the same number as maxLookaheadBytes. See [FinishLanes].
const PrefetchedBytes = 2 << 10

// A destination says where the Lanes job puts the new states.
type destination bool

const (
	toOutput destination = false // one after another in a slice of bytes
	toLanes  destination = true  // back into the lanes that they came from
)

// FinishLanes hashes whole messages on the kernel id, and writes their untruncated
// last states to out, one after another. There is at least one message, and with its
// padding each takes the given number of blocks. starts has a Lane for each message,
// or a single Lane that serves for all. The messages may also all have their padding
// already, from [Algorithm.AppendPadding].
//
// A state is written only after its message and all earlier ones have been read, so
// it may overlap those messages.
//
// lastBlock is optional. If all the messages take two blocks or more and end in the
// same block of padding, it may be that block's [PaddingSchedule], which saves work.
//
// A kernel may read the slice headers between the length and the capacity of msgs, and
// prefetches the starts of those messages. So they should be the ones that the caller hashes
// next, and no other goroutine may write them. They have no effect on the result.
func FinishLanes(id ID, a Algorithm, out []byte, starts []Lane, msgs [][]byte, blocks int, lastBlock *Schedule) {
	runLanes(id, a, toOutput, out, starts, msgs, blocks, lastBlock)
}

// AdvanceLanes compresses the next blocks of each padded message into the state of
// its lane, on the kernel id. There is at least one message and one block, and every
// message has that many blocks left. The caller moves each Offset afterwards. The
// capacity of msgs is used as in [FinishLanes].
func AdvanceLanes(id ID, a Algorithm, lanes []Lane, msgs [][]byte, blocks int) {
	runLanes(id, a, toLanes, nil, lanes, msgs, blocks, nil)
}

// AppendPadding appends the padding to msg, which comes after bytesHashed bytes in whole
// blocks. msg must have the capacity for it.
func (a Algorithm) AppendPadding(msg []byte, bytesHashed uint64) []byte {
	padded := msg[:a.PaddedBlocks(len(msg))*a.BlockSize()]
	clear(padded[len(msg):])
	padded[len(msg)] = 0x80
	binary.BigEndian.PutUint64(padded[len(padded)-8:], (bytesHashed+uint64(len(msg)))<<3)
	return padded
}

// PaddingSchedule returns the schedule of the last block of a SHA-256 message of
// the given length, which must be such that this block holds only padding.
//
//go:noinline
func PaddingSchedule(length uint64) (w Schedule) {
	if length%64 == 0 {
		w[0] = 0x80 << 24
	}
	w[14], w[15] = uint32(length>>29), uint32(length<<3)
	for t := 16; t < len(w); t++ {
		w[t] = sha256Word(w[t-16], w[t-15], w[t-7], w[t-2])
	}
	for t := range w {
		w[t] += sha256K[t]
	}
	return w
}
