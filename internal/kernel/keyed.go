package kernel

import "encoding/binary"

// SetKey sets p to the states after HMAC's two key blocks (RFC 2104).
func (p *Pads) SetKey(a Algorithm, key []byte) {
	if len(key) <= a.BlockSize() {
		runPads(a.Plan().Pads, a, p, key)
	} else {
		p.setLongKey(a, key)
	}
}

// setLongKey is [Pads.SetKey] for a key of more than a block, which HMAC replaces with
// its digest. It hashes in two steps because a hash from the initial state goes through
// [Sum] in some builds, whose large frame would put the key below the cleared stack.
func (p *Pads) setLongKey(a Algorithm, key []byte) {
	state, hashedKey := *a.IV(), State{}
	Blocks(a, &state, key[:a.BlockSize()])
	Finish(a, hashedKey[:a.Size()], &state, key[a.BlockSize():], uint64(a.BlockSize()))
	runPads(a.Plan().Pads, a, p, hashedKey[:a.Size()])
}

// FinishMAC ends an HMAC. It runs [Finish] on the inner hash, hashes that digest
// starting from the state outer, and writes the result to out.
func FinishMAC(a Algorithm, out []byte, inner, outer *State, rest []byte, bytesHashed uint64) {
	runMAC(a.Plan().Stream, a, out, inner, outer, rest, bytesHashed)
}

// Iterate runs the given number of PBKDF2 iterations on the kernel id, for as many
// of c's chains as that kernel has lanes.
func (c *Chains) Iterate(id ID, a Algorithm, iterations int) {
	size, blockSize, lanes := a.Size(), a.BlockSize(), id.lanes()
	for i := range size {
		c.keep[i] = 0xff
	}
	c.padding[size] = 0x80
	binary.BigEndian.PutUint64(c.padding[blockSize-8:], uint64(blockSize+size)<<3)
	for lane := range lanes {
		copy(c.Lanes[lane].U[size:], c.padding[size:])
	}
	for iterations > 0 {
		// An iteration compresses two blocks in each lane.
		n := min(iterations, a.WholeBlocks(MaxCallBytes)/(2*lanes))
		runChains(id, a, c, n)
		iterations -= n
	}
}
