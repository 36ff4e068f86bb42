package kernel

// The generators in asm/ load this file by itself to learn the field offsets,
// so it imports nothing and refers to no other file.

// MaxLanes is the width of the widest kernel, and MaxBlockSize the block size
// of the widest family.
const (
	MaxLanes     = 8
	MaxBlockSize = 128
)

// A State is a chaining value in the byte order of a digest: big-endian words,
// from the front. In that form, marshalling and truncation are plain copies,
// and no Go code outside the portable kernels needs to know the word size.
type State [64]byte

// A Lane is one message's place in a multi-lane kernel. It names its input by
// index, because storing a pointer would move the caller's buffers to the heap.
type Lane struct {
	State State
	Msg   int    // index of the input in the batch, or Staged
	Pos   int    // offset of the next block; past End when only the length is left
	End   int    // length of the input; padding follows it
	Bits  uint64 // the length that the padding records
	Stage [MaxBlockSize]byte
}

// Staged, as a Lane's Msg, says that its input is its own Stage.
const Staged = -1

// A Schedule is W[t]+K[t] for one SHA-256 block.
type Schedule [64]uint32

// Pads are the states after HMAC's two key blocks.
type Pads struct {
	Inner, Outer State
}

// Chains holds independent runs of PBKDF2's inner loop under one key:
// U = HMAC(U), T ^= U.
type Chains struct {
	Pads    Pads
	U, T    [MaxLanes]State
	keep    State              // 0xff over the digest's bytes, zero beyond
	padding [MaxBlockSize]byte // zero over the digest's bytes, its padding beyond
}
