package x86

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// A blockReader reads one message block by block, and pads the blocks at its end.
type blockReader struct {
	padder
	next Op // the address of the next block
	left Op // the bytes from there to the end of the message; negative after the end
}

// nextRows loads the next block into new registers. r.next must be a register.
func (r blockReader) nextRows() []Op {
	rows := make([]Op, r.BlockRows())
	for i := range rows {
		rows[i] = XMM()
	}
	p := r.next.(Register)
	SUBQ(U32(r.BlockSize()), r.left)
	ifRare(JLT, "lastBlocks", func() {
		r.padRows(p, r.leftBeforeBlock(), rows)
	}, func() {
		for i, src := range rowsAt(at(p), len(rows)) {
			r.move(src, rows[i])
		}
	})
	ADDQ(U32(r.BlockSize()), p)
	return rows
}

// nextAddress returns the address of the next block. That is in the message if the block
// is whole, and otherwise in a padded copy on the stack.
func (r blockReader) nextAddress() GPVirtual {
	p := inRegister(r.next)
	ADDQ(U32(r.BlockSize()), r.next)
	SUBQ(U32(r.BlockSize()), r.left)
	ifRare(JLT, "lastBlocks", func() {
		padded := AllocLocal(r.BlockSize())
		r.padToMemory(p, r.leftBeforeBlock(), padded)
		LEAQ(padded, p)
	}, func() {})
	return p
}

// leftBeforeBlock returns the value that r.left had before the present block was
// subtracted from it.
func (r blockReader) leftBeforeBlock() Register {
	n := inRegister(r.left)
	ADDQ(U32(r.BlockSize()), n)
	return n
}
