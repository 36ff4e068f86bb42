package kernel

import "encoding/binary"

// SetKey prepares key for HMAC (RFC 2104). HMAC's inner and outer hashes each begin with
// one block that is made from the key, and SetKey stores the state after that block in p.
func (p *Pads) SetKey(a Algorithm, key []byte) {
	if len(key) <= a.BlockSize() {
		runPads(a.Plan().Pads, a, p, key)
	} else {
		p.setLongKey(a, key)
	}
}

// setLongKey is [Pads.SetKey] for a key of more than a block, which HMAC replaces with
// its digest.
//
//go:noinline
func (p *Pads) setLongKey(a Algorithm, key []byte) {
	var hashedKey State
	Sum(a, hashedKey[:a.Size()], key)
	runPads(a.Plan().Pads, a, p, hashedKey[:a.Size()])
}

// FinishMAC ends an HMAC. It runs [Finish] on the inner hash, hashes that digest
// starting from the state outer, and writes the result to out. bytesHashed counts the
// bytes that gave the state inner, the key's block included.
func FinishMAC(a Algorithm, out []byte, inner, outer *State, rest []byte, bytesHashed uint64) {
	runMAC(a.Plan().Stream, a, out, inner, outer, rest, bytesHashed)
}

// Iterate runs the given number of PBKDF2 iterations on the kernel id, for as many
// of c's chains as that kernel has lanes. A chain is the sequence of MACs, each of the one
// before, from which PBKDF2 makes one block of a key.
func (c *Chains) Iterate(id ID, a Algorithm, iterations int) {
	size, blockSize, lanes := a.Size(), a.BlockSize(), id.lanes()
	// A kernel turns a state into the next padded block by masking it with c.keep, which
	// leaves only the digest, and then adding c.padding.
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
