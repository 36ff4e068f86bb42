package kernel

// This file has the types that assembly reads and writes. The generator in asm/
// loads it by itself to learn the field offsets, so it imports nothing and refers
// to no other file.

const (
	// MaxLanes is the most lanes that a kernel may have.
	MaxLanes = 32
	// MaxBlockSize is the largest block size of any family.
	MaxBlockSize = 128
)

// A State is the chaining value of a hash, as big-endian words from the front of
// the array. That is the byte order of a digest, so marshalling and truncation are
// plain copies, and only the kernels need to know the word size.
type State [64]byte

// These are the values of the parameter padding of the Stream job's assembly.
const (
	// Pad says that the message ends with the input, so the kernel appends the padding.
	Pad = iota
	// DoNotPad says that the input is whole blocks, and that the message goes on.
	DoNotPad
)

// A Lane records how far the hash of one input slice has come. It holds no pointer
// to that slice, because storing one would move the caller's buffers to the heap.
type Lane struct {
	State State
	// BytesHashed counts the bytes of the message that come before the slice.
	BytesHashed uint64
	// Offset is where the next block starts in the slice. It is past the end of the
	// slice when only a last block of padding is left.
	Offset int
}

// A Schedule holds W[t]+K[t] for every round t of one SHA-256 block.
type Schedule [64]uint32

// Pads holds the states after HMAC's two padded key blocks, key^ipad and key^opad.
// They are as secret as the key.
type Pads struct {
	Inner, Outer State
}

// A Chain is the state of PBKDF2's inner loop, which repeats U = HMAC(U), T ^= U.
type Chain struct {
	Pads Pads
	U, T State
}

// Chains holds a Chain for each lane, and what a kernel needs to turn a digest
// into a padded block.
type Chains struct {
	keep    State              // 0xff for each byte of a digest, and zeros after that
	padding [MaxBlockSize]byte // zero for each byte of a digest, and its padding after that
	Lanes   [MaxLanes]Chain
}
