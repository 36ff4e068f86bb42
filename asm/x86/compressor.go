package x86

import (
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// A compressor keeps the states of a kernel's lanes, and compresses blocks into them.
// Each kind lays the words out in its own way, but all take and give rows of big-endian
// bytes, so the jobs work with any of them.
type compressor interface {
	// setState loads each lane's state from the address that from returns.
	setState(from func(lane int) Mem)
	// getState passes row i of each lane's state to the function to. It may destroy the
	// state. The bytes of a row that lie past the end of the state are unspecified.
	getState(to func(lane, i int, row VecVirtual))
	// compress compresses one block in each lane. block returns the rows of a lane's
	// block, in memory or in registers that compress may overwrite.
	compress(block func(lane int) []Op)
}

// A narrowCompressor has few enough lanes for each to have a blockReader of its own.
type narrowCompressor interface {
	compressor
	// compressFrom compresses count blocks from each lane's reader. It overwrites count,
	// which must be at least one.
	compressFrom(readers []blockReader, count Register)
}

// A groupCompressor has several lanes.
type groupCompressor interface {
	compressor
	// compressMessages compresses count blocks of each lane's message, and calls
	// ahead.prefetch for each block. It overwrites count, which must be at least one.
	compressMessages(r laneRecords, count Register, ahead lookahead)
}

// A scheduledCompressor can also skip the message schedule of a SHA-256 block.
type scheduledCompressor interface {
	compressor
	// compressScheduled compresses the same block in all lanes. wk points to W[t]+K[t]
	// for that block, and may be overwritten.
	compressScheduled(wk Register)
}

// storeStates writes the states of all lanes to out, one after another.
func (k kernel) storeStates(c compressor, out Register) {
	c.getState(func(lane, i int, row VecVirtual) { k.storeStateRow(row, i, at(out).Offset(lane*k.StateSize())) })
}
