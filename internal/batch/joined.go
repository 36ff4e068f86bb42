package batch

import (
	"unsafe"

	"github.com/hashcore/hashcore/internal/kernel"
)

// This file has the uniform path for messages that consist of several slices.

// maxSlots is the most messages that are staged at once. They share the cost of starting
// the copies and the kernel, so it is more than one group.
const maxSlots = 2 * kernel.MaxLanes

// hashStagedRun is hashRun for messages of several slices. It copies each message
// into a slot of the stage.
//
//go:noinline
func (p *pass) hashStagedRun(r run, stage []byte, lastBlock *kernel.Schedule) {
	var slots [maxSlots][]byte
	slotSize, slotCount := r.blocks*p.alg.BlockSize(), min(len(slots), r.end-r.first)
	for slotCount*slotSize > len(stage) {
		slotCount = (slotCount - 1) / p.groupSize() * p.groupSize() // The stage has room for one group.
	}
	if r.sameLengths {
		// Every round fills the same bytes of each slot, so this is done only once.
		length := p.length(r.first)
		for k := range slotCount {
			if slots[k] = stage[k*slotSize:][:length]; len(p.buffered) > 0 {
				copy(slots[k], p.buffered)
			}
		}
		if r.end-r.first >= 2*slotCount {
			// The padding is the same too. The kernel would otherwise build it in every round.
			for k := range slotCount {
				slots[k] = p.alg.AppendPadding(slots[k], p.starts[0].BytesHashed)
			}
		}
	}
	for i := r.first; i < r.end; i += slotCount {
		n := min(slotCount, r.end-i)
		switch {
		case !r.sameLengths:
			for k := range n {
				slots[k] = p.join(stage[k*slotSize:], i+k)
			}
		case p.layout == inChunks:
			p.copyChunksToSlots(stage[len(p.buffered):], slotSize, i, n)
		default:
			offset := len(p.buffered)
			for _, part := range p.parts {
				copyToSlots(stage[offset:], slotSize, part[i:i+n])
				offset += len(part[i])
			}
		}
		p.hashNeighbours(i, slots[:n:n], r.blocks, lastBlock)
	}
}

// copyChunksToSlots is [copyToSlots] for count chunks, from the one with the index first.
// It is never inlined, so that its array is off the stack by the time that a kernel runs.
//
//go:noinline
func (p *pass) copyChunksToSlots(stage []byte, slotSize, first, count int) {
	var chunks [maxSlots][]byte
	for k := range count {
		chunks[k] = p.chunk(first + k)
	}
	copyToSlots(stage, slotSize, chunks[:count])
}

// copyToSlots copies sources[k] to stage[k*slotSize:] for each k. All the sources have the
// same length. A call of the built-in copy takes longer than a short copy itself, so short
// sources are copied by a few fixed moves that may overlap.
func copyToSlots(stage []byte, slotSize int, sources [][]byte) {
	switch n := len(sources[0]); {
	case n > 64 || n < 4:
		for k, src := range sources {
			copy(stage[k*slotSize:], src)
		}
	case n > 32:
		copyTwoPieces[[16]byte](stage, slotSize, sources, 0, 16)
		copyTwoPieces[[16]byte](stage, slotSize, sources, n-32, n-16)
	case n >= 16:
		copyTwoPieces[[16]byte](stage, slotSize, sources, 0, n-16)
	case n >= 8:
		copyTwoPieces[[8]byte](stage, slotSize, sources, 0, n-8)
	default:
		copyTwoPieces[[4]byte](stage, slotSize, sources, 0, n-4)
	}
}

// copyTwoPieces copies the Pieces at the offsets i and j of each source, with i <= j, to the same
// offsets of its slot. It uses unsafe so that each source needs one check of bounds and not
// six, which would take longer than the copying.
//
//go:noinline
func copyTwoPieces[Piece [4]byte | [8]byte | [16]byte](stage []byte, slotSize int, sources [][]byte, i, j int) {
	var piece Piece
	distance, end := j-i, j+int(unsafe.Sizeof(piece))
	_ = stage[(len(sources)-1)*slotSize:][:end]
	slots, at := unsafe.Pointer(&stage[i]), 0
	for _, source := range sources {
		dst, src := unsafe.Add(slots, at), unsafe.Add(unsafe.Pointer(unsafe.SliceData(source[:end])), i)
		*(*Piece)(dst) = *(*Piece)(src)
		*(*Piece)(unsafe.Add(dst, distance)) = *(*Piece)(unsafe.Add(src, distance))
		at += slotSize
	}
}

// joinsOnlyFirstBlock reports whether the pass suits [pass.hashFirstBlocksThenRests]. Its
// messages must be equally long and too long for the stage, and whatever comes before their
// last part must fit in one block.
func (p *pass) joinsOnlyFirstBlock() bool {
	return p.shortest == p.longest && p.longest <= longestCounted && p.blocks(p.longest) > p.maxUniformBlocks() &&
		p.longest-uint64(len(p.part(0, p.partCount()-1))) <= uint64(p.alg.BlockSize())
}

// hashFirstBlocksThenRests hashes the messages in two steps. It copies the first block of each
// to the stage and compresses that, and then hashes the rest of the last part where it lies.
//
//go:noinline
func (p *pass) hashFirstBlocksThenRests() {
	var stage [kernel.MaxLanes * kernel.MaxBlockSize]byte
	var lanes [kernel.MaxLanes]kernel.Lane
	var firstBlocks, rests [kernel.MaxLanes][]byte
	blockSize, last := p.alg.BlockSize(), p.partCount()-1
	for first := 0; first < p.count; first += len(lanes) {
		p.prefetchFrom(first)
		n := min(len(lanes), p.count-first)
		for k := range n {
			firstBlocks[k] = p.join(stage[k*blockSize:][:blockSize], first+k)
			part := p.part(first+k, last)
			rests[k] = part[len(part)-(int(p.longest)-blockSize):]
			lanes[k] = *p.start(first + k)
			lanes[k].BytesHashed += uint64(blockSize) // The first step adds no padding, so it ignores this.
		}
		step := pass{messages: p.messages, goal: advanceStates, starts: lanes[:n]}
		step.hashNeighbours(0, firstBlocks[:n:n], 1, nil)
		step.goal, step.out = finishMessages, p.out[first*p.alg.Size():]
		step.hashNeighbours(0, rests[:n:n], p.blocks(p.longest)-1, nil)
	}
}
