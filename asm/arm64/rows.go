package arm64

import (
	"fmt"
	"slices"
)

// This file moves rows. A row is the sixteen bytes of a state or a block that one vector
// register holds. In memory its words are big-endian, and the SHA instructions need them
// little-endian.

func (f *function) move(src, dst vec) { f.do("VMOV", src.bytes(), dst.bytes()) }

// bitwise emits "dst = x mnemonic y", for an instruction that works on bytes.
func (f *function) bitwise(mnemonic string, y, x, dst vec) {
	f.do(mnemonic, y.bytes(), x.bytes(), dst.bytes())
}

// window sets dst to the sixteen bytes that start at byte n of low and continue in high.
func (f *function) window(n int, low, high, dst vec) {
	f.do("VEXT", imm(n), high.bytes(), low.bytes(), dst.bytes())
}

// swapBytes copies src to dst, with the bytes of each word reversed.
func (f *function) swapBytes(src, dst list) {
	for i, x := range src {
		f.do(fmt.Sprint("VREV", 8*x.wordSize), x.bytes(), dst[i].bytes())
	}
}

// loadAndAdvance fills rows from the address in next, and moves next past them.
func (f *function) loadAndAdvance(next literal, rows list) {
	for four := range slices.Chunk(rows, 4) {
		f.do("VLD1.P", at(next).row(len(four)), four)
	}
}

// load fills the rows with size bytes, and reads no more.
func (f *function) load(src mem, size int, rows list) {
	transfer(size, rows, "FLDPQ", func(mnemonic string, x literal, i int) { f.do(mnemonic, src.row(i), x) })
}

// store is the reverse of load.
func (f *function) store(rows list, size int, dst mem) {
	transfer(size, rows, "FSTPQ", func(mnemonic string, x literal, i int) { f.do(mnemonic, x, dst.row(i)) })
}

func (f *function) loadRows(src mem, rows list)  { f.load(src, len(rows)*rowSize, rows) }
func (f *function) storeRows(rows list, dst mem) { f.store(rows, len(rows)*rowSize, dst) }

// transfer calls emit for each instruction that loads or stores the first size bytes of
// rows. It takes two rows at a time, with the mnemonic paired, while it can. The only row
// that is not whole has SHA-1's fifth word, and loading it clears the rest of the register.
func transfer(size int, rows list, paired string, emit func(mnemonic string, x literal, row int)) {
	for i := 0; i*rowSize < size; i++ {
		switch left := size - i*rowSize; {
		case left >= 2*rowSize:
			emit(paired, pair(rows[i].float(), rows[i+1].float()), i)
			i++
		case left >= rowSize:
			emit("FMOVQ", rows[i].float(), i)
		default:
			emit("FMOVS", rows[i].float(), i)
		}
	}
}
