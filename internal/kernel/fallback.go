package kernel

import (
	"crypto/subtle"
	"encoding/binary"
)

// The functions in this file do a job for a kernel that has no function of its own
// for it, by means of the kernel's Stream or Lanes job. They also state in plain Go
// what each of these jobs must compute.

// macFromStream is the MAC job: see [FinishMAC].
//
//go:noinline
func macFromStream(id ID, a Algorithm, out []byte, inner, outer *State, rest []byte, bytesHashed uint64) {
	var innerDigest State
	runStream(id, a, innerDigest[:a.StateSize()], inner, rest, bytesHashed)
	runStream(id, a, out, outer, innerDigest[:a.Size()], uint64(a.BlockSize()))
	clear(innerDigest[:]) // in HKDF, where the key is public, it would reveal the result
}

// padsFromStream is the Pads job: it compresses HMAC's two key blocks, for a key of
// at most one block.
//
//go:noinline
func padsFromStream(id ID, a Algorithm, p *Pads, key []byte) {
	const innerPad, outerPad = 0x3636363636363636, 0x5c5c5c5c5c5c5c5c
	var block [MaxBlockSize]byte
	copy(block[:], key)
	compress := func(state *State, pad uint64) {
		for i := 0; i < a.BlockSize(); i += 8 {
			binary.NativeEndian.PutUint64(block[i:], binary.NativeEndian.Uint64(block[i:])^pad)
		}
		*state = *a.IV()
		runBlocks(id, a, state, block[:a.BlockSize()])
	}
	compress(&p.Inner, innerPad)
	compress(&p.Outer, innerPad^outerPad)
}

// chainsFromStream is the Chains job for a kernel with one lane: see [Chains.Iterate].
func chainsFromStream(id ID, a Algorithm, c *Chains, iterations int) {
	chain := &c.Lanes[0]
	u := chain.U[:a.Size()]
	for range iterations {
		runMAC(id, a, u, &chain.Pads.Inner, &chain.Pads.Outer, u, uint64(a.BlockSize()))
		subtle.XORBytes(chain.T[:], chain.T[:], u)
	}
}

// pairsFromLanes is the Pairs job: see [Pairs]. Unlike the assembly, it also takes
// a number of pairs that does not fill the last group of lanes.
func pairsFromLanes(id ID, dst, src []byte, _ int) {
	start := [1]Lane{{State: *SHA256.IV()}}
	var msgs [MaxLanes][]byte
	for len(src) > 0 {
		n := min(len(src)/PairSize, len(msgs))
		for i := range n {
			msgs[i] = src[i*PairSize:][:PairSize]
		}
		FinishLanes(id, SHA256, dst, start[:], msgs[:n], 2, &pairPadding)
		dst, src = dst[n*PairSize/2:], src[n*PairSize:]
	}
}
