package kernel

import (
	"crypto/subtle"
	"encoding/binary"
)

// compressInGo takes msg into the state in, or into the initial state if that is
// nil, and writes as much of the new state as fits to out, which may overlap
// either. It pads msg as the end of a message that had before bytes before it,
// unless that count is marked unpadded.
//
//go:noinline
func compressInGo(a Algorithm, out []byte, in *State, msg []byte, before uint64) {
	if len(msg) > maxRun {
		compressInRuns(a, out, in, msg, before)
		return
	}
	s, blocks := *a.OrIV(in), a.PaddedBlocks(len(msg))
	if before&unpadded != 0 {
		blocks = a.WholeBlocks(len(msg))
	}
	portableCompress(a, &s, msg, len(msg), blocks, (before+uint64(len(msg)))<<3)
	copy(out, s[:])
}

// portableCompress takes the first blocks of the padded msg into s. left is
// len(msg), or negative if the block with the marker has been taken already.
func portableCompress(a Algorithm, s *State, msg []byte, left, blocks int, bits uint64) {
	size := a.BlockSize()
	whole := min(blocks, a.WholeBlocks(len(msg)))
	portableBlocks(a, s, msg[:whole*size])
	msg, left = msg[whole*size:], left-whole*size
	for range blocks - whole {
		var block [MaxBlockSize]byte
		if left >= 0 {
			block[copy(block[:], msg)] = 0x80
		}
		if left < size-size/8 {
			binary.BigEndian.PutUint64(block[size-8:], bits)
		}
		portableBlocks(a, s, block[:size])
		left -= size
	}
}

func portableBlocks(a Algorithm, s *State, p []byte) {
	switch a.Family() {
	case Family1:
		sha1Blocks(s, p)
	case Family256:
		sha256Blocks(s, p)
	case Family512:
		sha512Blocks(s, p)
	}
}

// portableLanes takes the next blocks of each lane into its state.
func portableLanes(a Algorithm, lanes []Lane, msgs [][]byte, blocks int) {
	for i := range lanes {
		l := &lanes[i]
		portableCompress(a, &l.State, l.input(msgs), l.End-l.Pos, blocks, l.Bits)
	}
}

// portableLockstep writes the final state of each message, which follows before
// bytes that gave the state in.
func portableLockstep(a Algorithm, out []byte, in *State, before uint64, msgs [][]byte) {
	for i, msg := range msgs {
		compressInGo(a, out[i*a.StateSize():][:a.StateSize()], in, msg, before)
	}
}

// portableMAC finishes HMAC's inner hash, and hashes that digest from outer.
func portableMAC(a Algorithm, out []byte, in, outer *State, rest []byte, before uint64) {
	var inner State
	Finish(a, inner[:a.Size()], in, rest, before)
	Finish(a, out, outer, inner[:a.Size()], uint64(a.BlockSize()))
}

// portablePads absorbs HMAC's two blocks for a key of at most one block.
func portablePads(a Algorithm, p *Pads, key []byte) {
	var padded, block [MaxBlockSize]byte
	copy(padded[:], key)
	absorb := func(s *State, pad uint64) {
		for i := 0; i < a.BlockSize(); i += 8 {
			binary.NativeEndian.PutUint64(block[i:], binary.NativeEndian.Uint64(padded[i:])^pad)
		}
		compress(a, s[:a.StateSize()], nil, block[:a.BlockSize()], unpadded)
	}
	absorb(&p.Inner, 0x3636363636363636)
	absorb(&p.Outer, 0x5c5c5c5c5c5c5c5c)
}

// portableChains iterates the first n chains.
func portableChains(a Algorithm, c *Chains, n, iterations int) {
	for lane := range n {
		u, t := c.U[lane][:a.Size()], c.T[lane][:a.Size()]
		for range iterations {
			portableMAC(a, u, &c.Pads.Inner, &c.Pads.Outer, u, uint64(a.BlockSize()))
			subtle.XORBytes(t, t, u)
		}
	}
}

// portablePairs hashes each 64 bytes of src into 32 of dst.
func portablePairs(dst, src []byte) {
	for ; len(src) > 0; dst, src = dst[PairSize/2:], src[PairSize:] {
		Sum(SHA256, dst[:PairSize/2], src[:PairSize])
	}
}
