package x86

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/hashcore/hashcore/asm/spec"
)

// lanesJob compresses the same number of blocks of each message, and takes as many
// messages at a time as the kernel has lanes.
func lanesJob(k kernel, c compressor) {
	records := k.newLaneRecords()
	compressBlocks := func(blocks Register) { c.(narrowCompressor).compressFrom(records.readers(), blocks) }
	startGroup := func() {}
	if k.lanes > 1 {
		ahead := k.newLookahead()
		compressBlocks = func(blocks Register) { c.(groupCompressor).compressMessages(records, blocks, ahead) }
		startGroup = ahead.startGroup
	}

	nextMessages := labelHere("nextMessages")
	startGroup()
	fillRecords(records)
	c.setState(func(lane int) Mem { return at(inRegister(records.of(lane).stateIn)) })
	if s, ok := c.(scheduledCompressor); ok && k.Algorithm == spec.SHA256 {
		blocks, lastBlock, done := param("blocks"), memoryOf(Param("lastBlock")), newLabel("done")
		CMPQ(lastBlock, U8(1))
		ADCQ(I8(-1), blocks) // subtracts one block, unless lastBlock is nil
		compressBlocks(blocks)
		CMPQ(lastBlock, U8(0))
		JEQ(done)
		s.compressScheduled(inRegister(lastBlock))
		placeLabel(done)
	} else {
		compressBlocks(param("blocks"))
	}
	c.getState(func(lane, i int, row VecVirtual) {
		k.storeStateRow(row, i, at(inRegister(records.of(lane).stateOut)))
	})
	CMPQ(memoryOf(Param("msgs").Len()), U8(0))
	JGT(nextMessages)
}

// fillRecords gives each lane the next message, and moves the parameters out, lanes and
// msgs past the messages that it took. If the messages run out, the idle lanes repeat the
// last one. They read the same bytes and write the same result to the same place, so they
// need neither a mask nor a dummy input.
func fillRecords(records laneRecords) {
	outParam, lanesParam := memoryOf(Param("out")), memoryOf(Param("lanes"))
	msgsParam, countParam := memoryOf(Param("msgs").Base()), memoryOf(Param("msgs").Len())
	out, lane, msg, count := inRegister(outParam), inRegister(lanesParam), inRegister(msgsParam), inRegister(countParam)
	field := func(name string) Mem { return memoryOf(Param("lanes").Dereference(lane).Field(name)) }
	records.forEach(func(l laneRecord) {
		MOVQ(lane, l.stateIn)
		MOVQ(out, l.stateOut)
		next, left := inRegister(at(msg)), inRegister(at(msg).Offset(sliceLenOffset))
		lengthBits := inRegister(field("BytesHashed"))
		ADDQ(left, lengthBits)
		SHLQ(U8(3), lengthBits)
		ADDQ(field("Offset"), next)
		SUBQ(field("Offset"), left)
		MOVQ(next, l.next)
		MOVQ(left, l.left)
		MOVQ(lengthBits, l.lengthBits)

		wasLast := newLabel("wasLast")
		DECQ(count)
		JLE(wasLast)
		ADDQ(memoryOf(Param("outStride")), out)
		ADDQ(memoryOf(Param("laneStride")), lane)
		ADDQ(U8(sliceHeaderSize), msg)
		placeLabel(wasLast)
	})
	MOVQ(out, outParam)
	MOVQ(lane, lanesParam)
	MOVQ(msg, msgsParam)
	MOVQ(count, countParam)
}

// pairsJob hashes messages of 64 bytes that lie side by side. Their second block is all
// padding, so it is always the same.
func pairsJob(k kernel, c compressor) {
	dst, src, iv := param("dst"), param("src"), param("iv")
	countDown(param("groups"), func() {
		c.setState(func(int) Mem { return at(iv) })
		c.compress(func(lane int) []Op { return rowsAt(at(src).Offset(lane*k.BlockSize()), k.BlockRows()) })
		c.(scheduledCompressor).compressScheduled(param("lastBlock"))
		k.storeStates(c, dst)
		ADDQ(U32(k.lanes*k.BlockSize()), src)
		ADDQ(U32(k.lanes*k.StateSize()), dst)
	})
}
