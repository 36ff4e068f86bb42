package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// A feed yields the blocks of one message, padded as FIPS 180-4, section 5.1
// says, and reads no byte outside it. Its branches and table indexes depend on
// the length alone.
type feed struct {
	*algorithm
	next Op // address of the next block
	left Op // bytes from there to the end; negative once the end has gone by
	bits Op // the length to record; nil to fill with zeros only, as for an HMAC key
}

// inRegisters returns the rows of the next block.
func (f feed) inRegisters() []Op {
	rows := make([]Op, f.blockRows())
	for i := range rows {
		rows[i] = XMM()
	}
	p := f.next.(Register)
	short, done := newLabel("short"), newLabel("loaded")
	SUBQ(U32(f.blockSize()), f.left)
	JLT(short)
	for i, src := range rowsAt(at(p), len(rows)) {
		moveRow(src, rows[i])
	}
	place(done)
	ADDQ(U32(f.blockSize()), p)
	coldPaths = append(coldPaths, func() {
		place(short)
		f.pad(p, rows)
		JMP(done)
	})
	return rows
}

// inMemory returns the address of the next block: in the message if it is
// whole, and otherwise on the stack.
func (f feed) inMemory() GPVirtual {
	p := fetch(f.next)
	ADDQ(U32(f.blockSize()), f.next)
	SUBQ(U32(f.blockSize()), f.left)
	detour(JLT, "short", func() {
		padded := AllocLocal(f.blockSize())
		f.pad(p, rowsAt(padded, f.blockRows()))
		LEAQ(padded, p)
	})
	return p
}

// pad fills rows with a block that has less than a block of message, at p.
// Whole rows are written, so that the core's loads can be forwarded.
func (f feed) pad(p Register, rows []Op) {
	marked, length, done := newLabel("marked"), newLabel("length"), newLabel("padded")
	zero := zeroRow()
	for _, row := range rows {
		moveRow(zero, row)
	}
	n := fetch(f.left)
	ADDQ(U32(f.blockSize()), n)
	JLT(length)

	// Try the last, partial row in each position until it fits.
	last := f.lastRow(p, n)
	for i, row := range rows {
		moveRow(last, row)
		if i < len(rows)-1 {
			CMPQ(n, U8((i+1)*rowSize))
			JLT(marked)
			if src := at(p).Offset(i * rowSize); IsMem(row) {
				moveRow(copyRow(src), row)
			} else {
				moveRow(src, row)
			}
		}
	}
	place(marked)
	CMPQ(n, U8(f.blockSize()-f.lengthSize()))
	JGE(done)

	place(length)
	if f.bits != nil {
		bits, end := fetch(f.bits), rows[len(rows)-1]
		BSWAPQ(bits)
		x := zeroRow()
		insert(8, 1, bits, x)
		orRow(end, x)
		moveRow(x, end)
	}
	place(done)
}

// lastRow returns the last n mod 16 of the n bytes at p, then the marker 0x80.
// It loads their two ends, which may overlap, and shuffles them into place.
func (f feed) lastRow(p, n Register) VecVirtual {
	x, k := zeroRow(), fetch(n)
	done := newLabel("gathered")
	ANDQ(U8(rowSize-1), k)
	JZ(done)

	start := fetch(n)
	SUBQ(k, start)
	ADDQ(p, start)
	end := Mem{Base: start, Index: k, Scale: 1}
	for _, size := range []int{8, 4} {
		smaller := newLabel("smaller")
		CMPQ(k, U8(size))
		JLT(smaller)
		insert(size, 0, at(start), x)
		insert(size, 1, end.Offset(-size), x)
		JMP(done)
		place(smaller)
	}
	for i := range 3 {
		if i > 0 {
			CMPQ(k, U8(i))
			JEQ(done)
		}
		insert(1, i, at(start).Offset(i), x)
	}

	place(done)
	SHLQ(U8(5), k)
	entry := Mem{Base: address(lastRowTable()), Index: k, Scale: 1}
	shuffleRow(entry, x)
	if f.bits != nil {
		orRow(entry.Offset(rowSize), x)
	}
	return x
}

// lastRowTable has two rows for each count of bytes k: the shuffle that lastRow
// needs, and the marker at byte k.
func lastRowTable() Mem {
	var data []byte
	for k := range rowSize {
		var entry [2 * rowSize]byte
		size := k & 8
		if size == 0 {
			size = 4
		}
		for i := range rowSize {
			switch {
			case i >= k:
				entry[i] = 0x80 // PSHUFB's "zero"
			case i < size:
				entry[i] = byte(i)
			default:
				entry[i] = byte(i + 2*size - k)
			}
		}
		entry[rowSize+k] = 0x80
		data = append(data, entry[:]...)
	}
	return table("lastRow", data)
}
