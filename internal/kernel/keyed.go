package kernel

import "encoding/binary"

// SetKey makes p the states after HMAC's two key blocks (RFC 2104).
func (p *Pads) SetKey(a Algorithm, key []byte) {
	if len(key) <= a.BlockSize() {
		absorbPads(a, p, key)
		return
	}
	var short State
	Sum(a, short[:a.Size()], key)
	absorbPads(a, p, short[:a.Size()])
}

// Iterate runs so many iterations of the first n chains, at most Width of them.
func (c *Chains) Iterate(a Algorithm, n, iterations int) {
	size, blockSize := a.Size(), a.BlockSize()
	for i := range size {
		c.keep[i] = 0xff
	}
	c.padding[size] = 0x80
	binary.BigEndian.PutUint64(c.padding[blockSize-8:], uint64(blockSize+size)<<3)
	for lane := range n {
		copy(c.U[lane][size:], c.padding[size:])
	}
	for iterations > 0 {
		run := min(iterations, a.WholeBlocks(maxRun)/(2*n))
		iterate(a, c, n, run)
		iterations -= run
	}
}
