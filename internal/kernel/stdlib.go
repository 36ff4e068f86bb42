//go:build gc && !purego && (noasm || !(amd64 || arm64))

package kernel

import (
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"crypto/subtle"
	"encoding"
)

// In a build without our assembly, the stdlib kernel forwards each job to the
// standard library. It moves a state in and out by marshalling. The plan has this
// kernel only if cpu.Detect found that the standard hash offers the methods for that.
//
// Each function names the constructors in a switch. A constructor from a table
// would hide the hash's type from the compiler, which would then move the hash and
// the caller's buffers to the heap.

// Sum writes the digest of msg to out, which has a.Size() bytes and may overlap msg.
func Sum(a Algorithm, out, msg []byte) {
	id := a.Plan().Stream
	if len(msg) > MaxCallBytes || registry[id].ISA != Stdlib {
		runStream(id, a, out, a.IV(), msg, 0)
		return
	}
	switch a {
	case SHA1:
		h := sha1.New()
		h.Write(msg)
		h.Sum(out[:0])
	case SHA224:
		h := sha256.New224()
		h.Write(msg)
		h.Sum(out[:0])
	case SHA256:
		h := sha256.New()
		h.Write(msg)
		h.Sum(out[:0])
	case SHA384:
		h := sha512.New384()
		h.Write(msg)
		h.Sum(out[:0])
	case SHA512:
		h := sha512.New()
		h.Write(msg)
		h.Sum(out[:0])
	case SHA512_224:
		h := sha512.New512_224()
		h.Write(msg)
		h.Sum(out[:0])
	case SHA512_256:
		h := sha512.New512_256()
		h.Write(msg)
		h.Sum(out[:0])
	}
}

// stdlibStream is [Finish] with the whole state as its output.
func stdlibStream(a Algorithm, out []byte, state *State, rest []byte, bytesHashed uint64) {
	a = a.Family().Untruncated()
	if bytesHashed == 0 && *state == *a.IV() {
		Sum(a, out, rest)
		return
	}
	marshaled := make([]byte, MaxMarshaledSize)[:a.MarshaledSize()]
	a.Marshal(marshaled, state, nil, bytesHashed)
	switch a.Family() {
	case FamilySHA1:
		h := sha1.New()
		mustSucceed(h.(encoding.BinaryUnmarshaler).UnmarshalBinary(marshaled))
		h.Write(rest)
		h.Sum(out[:0])
	case FamilySHA256:
		h := sha256.New()
		mustSucceed(h.(encoding.BinaryUnmarshaler).UnmarshalBinary(marshaled))
		h.Write(rest)
		h.Sum(out[:0])
	case FamilySHA512:
		h := sha512.New()
		mustSucceed(h.(encoding.BinaryUnmarshaler).UnmarshalBinary(marshaled))
		h.Write(rest)
		h.Sum(out[:0])
	}
}

// stdlibBlocks is [Blocks].
func stdlibBlocks(a Algorithm, state *State, blocks []byte) {
	a = a.Family().Untruncated()
	marshaled := make([]byte, MaxMarshaledSize)[:a.MarshaledSize()]
	a.Marshal(marshaled, state, nil, 0)
	var err error
	switch a.Family() {
	case FamilySHA1:
		h := sha1.New()
		mustSucceed(h.(encoding.BinaryUnmarshaler).UnmarshalBinary(marshaled))
		h.Write(blocks)
		marshaled, err = h.(encoding.BinaryAppender).AppendBinary(marshaled[:0])
	case FamilySHA256:
		h := sha256.New()
		mustSucceed(h.(encoding.BinaryUnmarshaler).UnmarshalBinary(marshaled))
		h.Write(blocks)
		marshaled, err = h.(encoding.BinaryAppender).AppendBinary(marshaled[:0])
	case FamilySHA512:
		h := sha512.New()
		mustSucceed(h.(encoding.BinaryUnmarshaler).UnmarshalBinary(marshaled))
		h.Write(blocks)
		marshaled, err = h.(encoding.BinaryAppender).AppendBinary(marshaled[:0])
	}
	mustSucceed(err)
	copy(state[:a.StateSize()], marshaled[IdentifierSize:])
}

// stdlibChains is [Chains.Iterate] for one chain. Unlike chainsFromStream, it marshals
// the key's two states only once.
func stdlibChains(a Algorithm, chain *Chain, iterations int) {
	u, t, whole := chain.U[:a.Size()], chain.T[:], a.Family().Untruncated()
	var buffers [2][MaxMarshaledSize]byte
	innerAndOuter := [2][]byte{buffers[0][:whole.MarshaledSize()], buffers[1][:whole.MarshaledSize()]}
	whole.Marshal(innerAndOuter[0], &chain.Pads.Inner, nil, uint64(a.BlockSize()))
	whole.Marshal(innerAndOuter[1], &chain.Pads.Outer, nil, uint64(a.BlockSize()))
	h1, h256, h512 := sha1.New(), sha256.New(), sha512.New()
	for range iterations {
		for _, marshaled := range innerAndOuter {
			switch a.Family() {
			case FamilySHA1:
				mustSucceed(h1.(encoding.BinaryUnmarshaler).UnmarshalBinary(marshaled))
				h1.Write(u)
				h1.Sum(u[:0])
			case FamilySHA256:
				mustSucceed(h256.(encoding.BinaryUnmarshaler).UnmarshalBinary(marshaled))
				h256.Write(u)
				h256.Sum(u[:0])
			case FamilySHA512:
				mustSucceed(h512.(encoding.BinaryUnmarshaler).UnmarshalBinary(marshaled))
				h512.Write(u)
				h512.Sum(u[:0])
			}
		}
		subtle.XORBytes(t, t, u)
	}
}

// stdlibLanes forwards whole messages, one after another. The standard library
// cannot stop in the middle of the padding, so anything else goes to the portable
// kernel. No plan asks a kernel with one lane for that.
func stdlibLanes(a Algorithm, to destination, out []byte, lanes []Lane, msgs [][]byte, blocks int, lastBlock *Schedule) {
	if to == toLanes {
		portableLanes(a, to, out, lanes, msgs, blocks, lastBlock)
		return
	}
	for i, msg := range msgs {
		lane := &lanes[min(i, len(lanes)-1)]
		stdlibStream(a, out[i*a.StateSize():][:a.StateSize()], &lane.State, msg, lane.BytesHashed)
	}
}

// mustSucceed panics on an error, because going on would give a wrong digest.
func mustSucceed(err error) {
	if err != nil {
		panic("hashcore: the standard library's hash failed: " + err.Error())
	}
}
