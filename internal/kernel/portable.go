package kernel

import (
	"crypto/subtle"
	"encoding/binary"

	"github.com/hashcore/hashcore"
)

// compressInGo takes so many blocks of msg into the state in, and writes the
// new state to out, which may overlap either. The blocks are either exactly
// msg, or all of msg with padding that records the length bits.
//
// Every job reaches the standard library's kernels through here.
//
//go:noinline
func compressInGo(a Algorithm, out []byte, in *State, msg []byte, blocks int, bits uint64) {
	if hasStdlib && a.single() == hashcore.Stdlib {
		stdlibCompress(a, out, in, msg, blocks, bits)
		return
	}
	s := *in
	portableCompress(a, &s, msg, len(msg), blocks, bits)
	copy(out, s[:a.StateSize()])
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

// portablePads absorbs HMAC's two blocks for a key of at most one block.
func portablePads(a Algorithm, p *Pads, key []byte) {
	var padded, block [MaxBlockSize]byte
	copy(padded[:], key)
	absorb := func(s *State, pad uint64) {
		for i := 0; i < a.BlockSize(); i += 8 {
			binary.NativeEndian.PutUint64(block[i:], binary.NativeEndian.Uint64(padded[i:])^pad)
		}
		compress(a, s[:], a.IV(), block[:a.BlockSize()], 1, 0)
	}
	absorb(&p.Inner, 0x3636363636363636)
	absorb(&p.Outer, 0x5c5c5c5c5c5c5c5c)
}

// portableChains iterates the first n chains.
func portableChains(a Algorithm, c *Chains, n, iterations int) {
	total := uint64(a.BlockSize() + a.Size())
	for lane := range n {
		u, t := c.U[lane][:a.Size()], c.T[lane][:a.Size()]
		for range iterations {
			Finish(a, u, &c.Pads.Inner, u, total)
			Finish(a, u, &c.Pads.Outer, u, total)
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
