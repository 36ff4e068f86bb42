package x86

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// A laneRecord is what the Lanes job keeps on the stack about one lane.
type laneRecord struct {
	stateIn, stateOut      Mem // the addresses of the lane's state before and after the job
	next, left, lengthBits Mem // as in a blockReader

	// blockBase is only for a vectorCompressor, whose lanes share one offset. The lane's
	// present block is at blockBase plus that offset.
	blockBase Mem
}

const laneRecordSize = 6 * 8

// laneRecordAt returns the record that starts at m.
func laneRecordAt(m Mem) laneRecord {
	return laneRecord{m, m.Offset(8), m.Offset(16), m.Offset(24), m.Offset(32), m.Offset(40)}
}

// laneRecords is an array on the stack with a laneRecord for each lane of a kernel.
type laneRecords struct {
	kernel
	first Mem
}

func (k kernel) newLaneRecords() laneRecords {
	return laneRecords{k, AllocLocal(k.lanes * laneRecordSize)}
}

// of returns the record of one lane.
func (r laneRecords) of(lane int) laneRecord {
	return laneRecordAt(r.first.Offset(lane * laneRecordSize))
}

// forEach runs body on every record. For more than four lanes it emits a loop, because
// unrolled code would push the rounds out of the CPU's cache of decoded instructions.
func (r laneRecords) forEach(body func(laneRecord)) {
	if r.lanes <= 4 {
		for lane := range r.lanes {
			body(r.of(lane))
		}
		return
	}
	p, end := address(r.first), address(r.first.Offset(r.lanes*laneRecordSize))
	loop := labelHere("lanes")
	body(laneRecordAt(at(p)))
	ADDQ(U8(laneRecordSize), p)
	CMPQ(p, end)
	JNE(loop)
}

// readers returns a blockReader for each lane. As many of their fields are in general
// registers as there is room for.
func (r laneRecords) readers() (readers []blockReader) {
	for lane := range r.lanes {
		l := r.of(lane)
		reader := blockReader{padder{r.kernel, l.lengthBits}, inRegister(l.next), l.left}
		if r.lanes <= 2 {
			reader.left = inRegister(l.left)
		}
		readers = append(readers, reader)
	}
	return readers
}

// locateBlocks sets each lane's blockBase for the block at offset. Where that block is
// not whole, blockBase leads to a padded copy on the stack. locateBlocks also sets
// lastWholeOffset to the last offset at which every lane has a whole block, so it need
// not run again until the offset is beyond that.
func (r laneRecords) locateBlocks(offset Register, lastWholeOffset Mem) {
	padded, shortest := r.newAlignedStack(r.lanes*r.BlockSize()).base(), inRegister(r.of(0).left)
	r.forEach(func(l laneRecord) {
		base, n, whole := inRegister(l.next), inRegister(l.left), newLabel("whole")
		CMPQ(n, shortest)
		CMOVQLT(n, shortest)
		SUBQ(offset, n)
		CMPQ(n, U32(r.BlockSize()))
		JGE(whole)
		ADDQ(offset, base)
		padder{r.kernel, l.lengthBits}.padToMemory(base, n, at(padded))
		MOVQ(padded, base)
		SUBQ(offset, base)
		ADDQ(U32(r.BlockSize()), padded)
		placeLabel(whole)
		MOVQ(base, l.blockBase)
	})
	SUBQ(U32(r.BlockSize()), shortest)
	MOVQ(shortest, lastWholeOffset)
}
