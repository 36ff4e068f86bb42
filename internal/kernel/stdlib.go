//go:build gc && !purego && ((noasm && !boringcrypto) || !(amd64 || arm64))

package kernel

import (
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding"
	"encoding/binary"
)

// In a build without our assembly, the stdlib kernel has the standard library compress
// its blocks. It moves a state in and out by marshalling. The plan has this kernel only
// if cpu.Detect found that the standard hash can do that.
//
// The build constraint leaves out BoringCrypto, which exists only on amd64 and arm64. It runs
// in C, where a fault in a mapped file ends the process. Its calls also move every buffer to
// the heap, where package wipe cannot clear a key. That build uses the portable kernel.

// stdlibBuffers is the working memory of the stdlib kernel.
type stdlibBuffers struct {
	padded    [2 * MaxBlockSize]byte // the end of a message, with its padding
	marshaled [MaxMarshaledSize]byte
}

// stdlibStream is the Stream job. It continues a hash from state with msg, and writes the
// whole new state to out. padding is [Pad] or [DoNotPad].
//
//go:noinline
func stdlibStream(a Algorithm, out []byte, state *State, msg []byte, bytesHashed uint64, padding int) {
	var b stdlibBuffers
	copy(out, b.hash(a, state, msg, bytesHashed, padding))
}

// stdlibMAC is [FinishMAC] for an algorithm whose digest is its whole state.
//
//go:noinline
func stdlibMAC(a Algorithm, out []byte, inner, outer *State, rest []byte, bytesHashed uint64) {
	var b stdlibBuffers
	innerDigest := b.hash(a, inner, rest, bytesHashed, Pad)
	clear(b.padded[:MaxBlockSize])
	copy(out, b.hash(a, outer, innerDigest, uint64(a.BlockSize()), Pad))
}

// hash does the work of stdlibStream, and returns the new state in b's memory. msg may be
// the result of the call before. b.padded must hold zeros as far as the padding reaches.
// Padding the message here takes less time and less stack than the standard Sum does.
func (b *stdlibBuffers) hash(a Algorithm, state *State, msg []byte, bytesHashed uint64, padding int) []byte {
	first, last := msg[:0], msg
	if padding == Pad {
		first = msg[:len(msg)&^(a.BlockSize()-1)]
		end := msg[len(first):]
		last = b.padded[:a.PaddedBlocks(len(end))*a.BlockSize()]
		last[copy(last, end)] = 0x80
		binary.BigEndian.PutUint64(last[len(last)-8:], (bytesHashed+uint64(len(msg)))<<3)
	}

	marshaled := b.marshaled[:0]
	if untruncated := a.Family().Untruncated(); state != untruncated.IV() {
		// A marshalled state ends with a buffer and a length. The length that is already there
		// is zero or that of whole blocks, so the standard hash ignores the buffer. It may
		// therefore hold old bytes, and the unused end of *state.
		marshaled = b.marshaled[:a.MarshaledSize()]
		copy(b.marshaled[:IdentifierSize], untruncated.Identifier()[:IdentifierSize])
		*(*State)(b.marshaled[IdentifierSize:]) = *state
	}
	switch a.Family() {
	case FamilySHA1:
		marshaled = stdlibSHA1(marshaled, first, last)
	case FamilySHA256:
		marshaled = stdlibSHA256(marshaled, first, last)
	case FamilySHA512:
		marshaled = stdlibSHA512(marshaled, first, last)
	}
	return marshaled[IdentifierSize:][:a.StateSize()]
}

// The next three functions compress the blocks in first, if any, and then those in last. They
// start from the state in marshaled or, if that is empty, from the initial state. They return
// the new marshalled state in the same memory. Each names its constructor, because a func
// value would hide the hash's type from the compiler, which would then move the hash and the
// caller's buffers to the heap. A profile can still put the hash there, by making its
// constructor too large to inline, so each ends by resetting the state, which may be keyed.

//go:noinline
func stdlibSHA1(marshaled, first, last []byte) []byte {
	h := sha1.New()
	if len(marshaled) > 0 {
		mustSucceed(h.(encoding.BinaryUnmarshaler).UnmarshalBinary(marshaled))
	}
	if len(first) > 0 {
		mustWrite(h.Write(first))
	}
	mustWrite(h.Write(last))
	marshaled, err := h.(encoding.BinaryAppender).AppendBinary(marshaled[:0])
	mustSucceed(err)
	h.Reset()
	return marshaled
}

//go:noinline
func stdlibSHA256(marshaled, first, last []byte) []byte {
	h := sha256.New()
	if len(marshaled) > 0 {
		mustSucceed(h.(encoding.BinaryUnmarshaler).UnmarshalBinary(marshaled))
	}
	if len(first) > 0 {
		mustWrite(h.Write(first))
	}
	mustWrite(h.Write(last))
	marshaled, err := h.(encoding.BinaryAppender).AppendBinary(marshaled[:0])
	mustSucceed(err)
	h.Reset()
	return marshaled
}

//go:noinline
func stdlibSHA512(marshaled, first, last []byte) []byte {
	h := sha512.New()
	if len(marshaled) > 0 {
		mustSucceed(h.(encoding.BinaryUnmarshaler).UnmarshalBinary(marshaled))
	}
	if len(first) > 0 {
		mustWrite(h.Write(first))
	}
	mustWrite(h.Write(last))
	marshaled, err := h.(encoding.BinaryAppender).AppendBinary(marshaled[:0])
	mustSucceed(err)
	h.Reset()
	return marshaled
}

// stdlibLanes is the Lanes job. It pads and finishes the messages one after another. It
// leaves a job that stops before a message's end to the portable kernel, whose speed does
// not matter here, since no plan gives such a job to a kernel with one lane.
func stdlibLanes(a Algorithm, to destination, out []byte, lanes []Lane, msgs [][]byte, blocks int, lastBlock *Schedule) {
	if to == toLanes || blocks != a.PaddedBlocks(len(msgs[0])) {
		portableLanes(a, to, out, lanes, msgs, blocks, lastBlock)
		return
	}
	for i, msg := range msgs {
		lane := &lanes[min(i, len(lanes)-1)]
		stdlibStream(a, out[i*a.StateSize():][:a.StateSize()], &lane.State, msg, lane.BytesHashed, Pad)
	}
}

// mustWrite is mustSucceed for the results of Write. The standard SHA-1 can refuse input
// and still marshal its state.
func mustWrite(_ int, err error) { mustSucceed(err) }

// mustSucceed panics on an error, because going on would give a wrong digest.
func mustSucceed(err error) {
	if err != nil {
		panic("hashcore: the standard library's hash failed: " + err.Error())
	}
}
