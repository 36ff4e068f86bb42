package x86

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

const (
	sliceHeaderSize, sliceLenOffset = 24, 8
	cacheLineSize                   = 64
)

// A lookahead prefetches the messages of the next group of lanes while the Lanes job hashes
// the present group, at the same pace. The CPU cannot guess where they are, so each would
// otherwise begin with a wait for memory. A prefetch cannot fault, whatever its address.
//
// The next group may lie between the length and the capacity of the parameter msgs.
type lookahead struct {
	kernel
	headers Mem // the address of the next group's slice headers
	limit   Mem // the offset in those messages at which prefetching stops
}

const (
	// Shorter messages are not prefetched. They could be nil, and a prefetch of unmapped
	// memory is slow.
	minLookaheadBlocks = 3
	// After this many bytes of a message, the CPU prefetches the rest by itself. Package
	// kernel has the same number as PrefetchedBytes.
	maxLookaheadBytes = 2 << 10
)

func (k kernel) newLookahead() lookahead { return lookahead{k, AllocLocal(8), AllocLocal(8)} }

// startGroup finds the group after the one that starts at msgs, and subtracts one group from
// the capacity of msgs. Unless a full group is left within that capacity, no slice header
// will be read and nothing will be prefetched.
func (l lookahead) startGroup() {
	capacity, done := memoryOf(Param("msgs").Cap()), newLabel("lookedAhead")
	MOVQ(U32(0), l.limit)
	CMPQ(memoryOf(Param("blocks")), U8(minLookaheadBlocks))
	JLT(done)
	SUBQ(U8(l.lanes), capacity)
	CMPQ(capacity, U8(l.lanes))
	JLT(done)
	headers := inRegister(memoryOf(Param("msgs").Base()))
	ADDQ(U32(l.lanes*sliceHeaderSize), headers)
	MOVQ(headers, l.headers)
	MOVQ(U32(maxLookaheadBytes), l.limit)
	placeLabel(done)
}

// prefetch asks for the block at offset in each message of the next group.
func (l lookahead) prefetch(offset Register) {
	done := newLabel("prefetched")
	CMPQ(offset, l.limit)
	JGE(done)
	headers := inRegister(l.headers)
	for lane := range l.lanes {
		l.prefetchBlock(PREFETCHT1, at(inRegister(at(headers).Offset(lane*sliceHeaderSize))).Idx(offset, 1))
	}
	placeLabel(done)
}

// prefetchBlock emits the given prefetch instruction for each cache line of a block.
func (k kernel) prefetchBlock(instruction func(Op), block Mem) {
	for offset := 0; offset < k.BlockSize(); offset += cacheLineSize {
		instruction(block.Offset(offset))
	}
}

// GeneratePrefetch writes the function with which Go code prefetches the starts of messages.
func GeneratePrefetch() {
	ConstraintExpr(constraint)
	function("prefetch", "func(msgs [][]byte, lines int)", "prefetch is [Prefetch] for at least one message.", func() {
		header, lines := Load(Param("msgs").Base(), GP64()), param("lines")
		countDown(Load(Param("msgs").Len(), GP64()), func() {
			p, length, done := inRegister(at(header)), inRegister(at(header).Offset(sliceLenOffset)), newLabel("done")
			TESTQ(length, length)
			JZ(done) // The message may be nil.
			PREFETCHT1(at(p).Idx(length, 1).Offset(-1))
			// A loop that stopped at the end of each message would often be mispredicted.
			countDown(inRegister(lines), func() {
				PREFETCHT1(at(p))
				ADDQ(U8(cacheLineSize), p)
			})
			placeLabel(done)
			ADDQ(U8(sliceHeaderSize), header)
		})
		RET()
	})
	Generate()
}
