package verified

import (
	"crypto/subtle"
	"slices"

	"github.com/hashcore/hashcore/internal/batch"
	"github.com/hashcore/hashcore/internal/kernel"
)

// segmentSize is the number of bytes between two recorded states. It is part of the index's
// format. A file consists of whole segments and a tail, which is shorter and may be empty.
const segmentSize = 16 << 10

// segmentStart rounds offset down to a multiple of segmentSize.
func segmentStart(offset int64) int64 { return offset &^ (segmentSize - 1) }

// segmentEnd rounds offset up to a multiple of segmentSize.
func segmentEnd(offset int64) int64 { return segmentStart(offset + segmentSize - 1) }

// A chain holds the states through which the hash of a file passes. If each whole segment
// leads from its state to the next, and the tail with its padding leads from the last state
// to the digest, then the file has that digest. Every comparison on which that rests is in
// this file. Once Open has returned, a chain does not change.
type chain struct {
	alg    kernel.Algorithm
	size   int64
	digest [64]byte // the first alg.Size() bytes are used

	// states holds the algorithm's initial value, and then the state after each whole
	// segment. These are whole states even if the digest is a truncated one.
	states []byte

	// complete is set once [chain.extend] has reached the end of the file and found the digest.
	complete bool
}

// newChain returns a chain of the initial value and a copy of recorded, which has at most
// one state for each whole segment. The caller has yet to check those states.
func newChain(alg kernel.Algorithm, size int64, digest, recorded []byte) chain {
	// The initial value is shared. It has no spare capacity, so any append copies it.
	c := chain{alg: alg, size: size, states: append(slices.Clip(alg.IV()[:alg.StateSize()]), recorded...)}
	copy(c.digest[:], digest)
	return c
}

// recordedStates returns the states that follow the initial value.
func (c *chain) recordedStates() []byte { return c.states[c.alg.StateSize():] }

// covered returns the offset in the file at which c has its last state.
func (c *chain) covered() int64 {
	return int64(len(c.recordedStates())/c.alg.StateSize()) * segmentSize
}

// stateAt returns the state after the first offset bytes, which are whole segments.
func (c *chain) stateAt(offset int64) []byte {
	return c.states[int(offset/segmentSize)*c.alg.StateSize():][:c.alg.StateSize()]
}

// truncate drops the states after the one at offset.
func (c *chain) truncate(offset int64) {
	c.states = c.states[:int(offset/segmentSize+1)*c.alg.StateSize()]
}

// extend hashes data as the file's bytes after c's last state, and records the state after
// each whole segment. data ends with a whole segment or with the file. If it ends with the
// file and leads to the digest, c is then complete.
func (c *chain) extend(data []byte) {
	var state kernel.State
	copy(state[:], c.stateAt(c.covered()))
	for ; len(data) >= segmentSize; data = data[segmentSize:] {
		kernel.Blocks(c.alg, &state, data[:segmentSize])
		c.states = append(c.states, state[:c.alg.StateSize()]...)
	}
	c.complete = c.covered()+int64(len(data)) == c.size && c.tailMatches(data)
}

// tailMatches reports whether tail, with the padding for c's size, leads from the state
// after all the whole segments to the digest.
func (c *chain) tailMatches(tail []byte) bool {
	var state, sum kernel.State
	offset := segmentStart(c.size)
	copy(state[:], c.stateAt(offset))
	kernel.Finish(c.alg, sum[:c.alg.Size()], &state, tail, uint64(offset))
	return equal(sum[:c.alg.Size()], c.digest[:c.alg.Size()])
}

// matchingPrefix hashes data as the file's bytes at offset, where a segment starts. data
// has at most [kernel.MaxLanes] whole segments, and ends with one of them or with the file.
// It returns the part of data that comes before the first segment that does not match.
func (c *chain) matchingPrefix(offset int64, data []byte) []byte {
	var room [kernel.MaxLanes]kernel.Lane
	lanes := room[:len(data)/segmentSize]
	for i := range lanes {
		copy(lanes[i].State[:], c.stateAt(offset+int64(i)*segmentSize))
	}
	batch.AdvanceChunks(c.alg, lanes, data, segmentSize)
	for i := range lanes {
		if !equal(lanes[i].State[:c.alg.StateSize()], c.stateAt(offset+int64(i+1)*segmentSize)) {
			return data[:i*segmentSize]
		}
	}
	if whole := len(lanes) * segmentSize; whole < len(data) && !c.tailMatches(data[whole:]) {
		return data[:whole]
	}
	return data
}

// equal takes the same time wherever a and b differ. Otherwise, whoever supplies the index
// could learn the states of a private file byte by byte.
func equal(a, b []byte) bool { return subtle.ConstantTimeCompare(a, b) == 1 }
