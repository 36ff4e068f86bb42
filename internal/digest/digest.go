// Package digest hashes one stream: it buffers input until a block is full, saves
// and restores states, and computes HMAC.
//
// A [Digest] has exactly the methods of a digest from the standard library, because
// programs discover what a hash can do by type assertion. Everything else that
// other packages need from a Digest is a function.
package digest

import (
	"hash"

	"github.com/hashcore/hashcore/internal/kernel"
	"github.com/hashcore/hashcore/internal/wipe"
)

// A Digest is a hash in progress, of any of the seven algorithms. An assignment
// makes an independent copy.
type Digest struct {
	state  kernel.State              // after the last whole block
	block  [kernel.MaxBlockSize]byte // begins with the buffered bytes, which fill no block yet
	length uint64                    // of the message so far, the buffered bytes included
	alg    kernel.Algorithm

	keyed       bool // see [IsKeyed]
	unmarshaled bool // whether UnmarshalBinary has ever set the state
}

// New returns a Digest of a that has had no input.
func New(a kernel.Algorithm) *Digest { return &Digest{alg: a, state: *a.IV()} }

// Resume makes d a hash of a whose first bytesHashed bytes, in whole blocks, gave state.
func Resume(d *Digest, a kernel.Algorithm, state *kernel.State, bytesHashed uint64) {
	d.alg, d.length = a, bytesHashed
	d.state = *state // an assignment of its own needs no copy on the stack
}

// Own returns the Digest that h is, pooled or not. It returns nil if h is any other
// hash, an HMAC included.
func Own(h hash.Hash) *Digest {
	switch d := h.(type) {
	case *Digest:
		return d
	case *SHA1:
		return &d.Digest
	case *Pooled:
		return &d.Digest
	case *PooledSHA1:
		return &d.Digest
	}
	return nil
}

// Of returns the Digest that receives what is written to h: h itself if it is one of
// our digests, or the inner hash if it is one of our HMACs. It returns nil for any other
// hash, and for an HMAC in a build that forwards to the standard library.
func Of(h hash.Hash) *Digest {
	if mac, ok := HMACOf(h); ok {
		return mac.open().inner.digest()
	}
	return Own(h)
}

// HMACOf returns the HMAC that h is, pooled or not, and whether it is one of ours.
func HMACOf(h hash.Hash) (HMAC, bool) {
	if pooled, ok := h.(*PooledHMAC); ok {
		return pooled.HMAC, true
	}
	mac, ok := h.(HMAC)
	return mac, ok
}

// AlgorithmOf returns d's algorithm.
func AlgorithmOf(d *Digest) kernel.Algorithm { return d.alg }

// Progress returns d's state, the number of bytes that gave that state, and the
// bytes that are buffered after them. state and buffered point into d.
func Progress(d *Digest) (state *kernel.State, bytesHashed uint64, buffered []byte) {
	n := d.bufferedLength()
	return &d.state, d.length - uint64(n), d.block[:n]
}

func (d *Digest) bufferedLength() int { return int(d.length) & (d.alg.BlockSize() - 1) }

func (d *Digest) Size() int      { return d.alg.Size() }
func (d *Digest) BlockSize() int { return d.alg.BlockSize() }
func (d *Digest) Reset()         { d.state, d.length = *d.alg.IV(), 0 }

func (d *Digest) Clone() (hash.Cloner, error) {
	clone := *d
	return &clone, nil
}

func (d *Digest) Write(p []byte) (int, error) {
	n, blockSize := len(p), d.BlockSize()
	buffered := int(d.length) & (blockSize - 1)
	if n < blockSize-buffered {
		d.length += uint64(n)
		copy(d.block[buffered:], p)
		return n, nil
	}
	if d.keyed && d.alg.StreamLeavesState() {
		d.writeAndClear(p)
		return n, nil
	}
	d.length += uint64(n)
	if buffered > 0 {
		p = p[copy(d.block[buffered:blockSize], p):]
		kernel.Blocks(d.alg, &d.state, d.block[:blockSize])
	}
	if whole := len(p) &^ (blockSize - 1); whole > 0 {
		kernel.Blocks(d.alg, &d.state, p[:whole])
		p = p[whole:]
	}
	if len(p) > 0 {
		copy(d.block[:], p)
	}
	if d.keyed {
		wipe.Registers()
	}
	return n, nil
}

// TryBuffer is Write for a p that does not complete d's block. For any other p it
// does nothing and returns false. It is small enough to be inlined, so that a wrapper
// of d pays for no second call on the shortest writes.
func TryBuffer(d *Digest, p []byte) bool {
	blockSize := d.BlockSize()
	buffered := int(d.length) & (blockSize - 1)
	if len(p) >= blockSize-buffered {
		return false
	}
	d.length += uint64(len(p))
	copy(d.block[buffered:], p)
	return true
}

func (d *Digest) Sum(b []byte) []byte {
	b, out := Extend(b, d.Size())
	state, bytesHashed, buffered := Progress(d)
	kernel.Finish(d.alg, out, state, buffered, bytesHashed)
	return b
}

// FillBlock and TakeBlocks are the two halves of Write for a caller that compresses
// the blocks itself, as a batch does in lanes. The caller must compress what each of
// them returns into the state from [Progress] before it does anything else with d.

// FillBlock completes d's buffered block with the first bytes of p, which has at
// least a block. It returns that block and the rest of p. If d has no buffered
// bytes, block is nil.
func FillBlock(d *Digest, p []byte) (block, rest []byte) {
	buffered := d.bufferedLength()
	if buffered == 0 {
		return nil, p
	}
	block = d.block[:d.BlockSize()]
	n := copy(block[buffered:], p)
	d.length += uint64(n)
	return block, p[n:]
}

// TakeBlocks adds p to d, which has no buffered bytes. It buffers the bytes after
// the last whole block of p, and returns the whole blocks.
func TakeBlocks(d *Digest, p []byte) (blocks []byte) {
	whole := len(p) &^ (d.BlockSize() - 1)
	if whole < len(p) {
		copy(d.block[:], p[whole:])
	}
	d.length += uint64(len(p))
	return p[:whole]
}
