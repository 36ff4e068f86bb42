package x86

import (
	"bytes"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// A padder builds the last blocks of a message as FIPS 180-4, section 5.1 says: the last
// bytes of the message, the marker byte 0x80, zeros, and the length. It reads no byte
// outside the message. Its branches and table indexes depend only on the message's length
// and address.
//
// Its methods take p, the address of the block in the message, and n, the number of bytes
// from there to the end of the message, which is less than a block. If n is negative, the
// marker was in the block before, and this block has only the length.
type padder struct {
	kernel
	// lengthBits is the length of the whole message in bits. It is nil for an HMAC key,
	// which is padded with zeros only.
	lengthBits Op
}

// padToMemory writes the padded block to dst. It may overwrite p.
func (f padder) padToMemory(p, n Register, dst Mem) {
	withoutMasks := func() { f.padRows(p, n, rowsAt(dst, f.BlockRows())) }
	if f.encoding != evex {
		withoutMasks()
		return
	}
	// A block that is read from the address marker has 0x80 at byte n, and otherwise
	// zeros. If n is negative, it has only zeros.
	markers := make([]byte, 3*f.BlockSize())
	markers[f.BlockSize()] = 0x80
	marker := address(table("markers", markers).Offset(f.BlockSize()))
	SUBQ(n, marker)

	// A masked load takes hundreds of cycles if the bytes that it leaves out lie in a page
	// that is unmapped or untouched. So if the block has no bytes of the message, in which
	// case p may be nil or past the end, the loads go to the table instead. And if the
	// block crosses into a second page, which the message may not reach, no mask is used.
	const pageSize = 4096
	TESTQ(n, n)
	CMOVQLE(marker, p)
	changedBits := address(at(p).Offset(f.BlockSize() - 1))
	XORQ(p, changedBits)
	TESTQ(U32(pageSize), changedBits)
	ifRare(JNZ, "crossesPage", withoutMasks, func() { f.padWithMasks(p, n, at(marker), dst) })
}

// padWithMasks writes the padded block to dst with AVX-512, whose loads touch only the
// bytes in their mask. marker is a block that has only the marker byte, in its place.
func (f padder) padWithMasks(p, n Register, marker, dst Mem) {
	zero, ones := table("zero", make([]byte, 8)), table("ones", bytes.Repeat([]byte{0xff}, 8))
	for offset := 0; offset < f.BlockSize(); offset += f.vectorBytes {
		count, mask, x := inRegister(n), K(), f.newVector()
		SUBQ(U8(offset), count)
		CMOVQLT(zero, count)
		BZHIQ(count, ones, count)
		KMOVQ(count, mask)
		VMOVDQU8_Z(at(p).Offset(offset), mask, x)
		f.update(or, marker.Offset(offset), x)
		if offset+f.vectorBytes == f.BlockSize() {
			noRoomForLength, length, lastWord := newLabel("noRoomForLength"), inRegister(f.lengthBits), K()
			CMPQ(n, U8(f.BlockSize()-f.LengthSize()))
			JGE(noRoomForLength)
			BSWAPQ(length)
			KMOVQ(inRegister(U32(1<<(f.vectorBytes/8-1))), lastWord)
			VPBROADCASTQ(length, lastWord, x)
			placeLabel(noRoomForLength)
		}
		f.move(x, dst.Offset(offset))
	}
}

// padRows writes the padded block to rows, which are all in registers or all in memory.
// It stores only whole rows, so that the CPU can forward them to the compressor's loads.
func (f padder) padRows(p, n Register, rows []Op) {
	markerPlaced, addLength, done := newLabel("markerPlaced"), newLabel("addLength"), newLabel("padded")
	zero := f.zeroRow()
	for _, row := range rows {
		f.move(zero, row)
	}
	TESTQ(n, n)
	JLT(addLength)

	// Put the partial row with the marker in each position in turn. While the message
	// has a whole row for that position, replace it by that row and go on.
	partial := f.partialRow(p, n)
	for i, row := range rows {
		f.move(partial, row)
		if i < len(rows)-1 {
			CMPQ(n, U8((i+1)*rowSize))
			JLT(markerPlaced)
			if src := at(p).Offset(i * rowSize); IsMem(row) {
				f.move(f.copyRow(src), row)
			} else {
				f.move(src, row)
			}
		}
	}
	placeLabel(markerPlaced)
	CMPQ(n, U8(f.BlockSize()-f.LengthSize()))
	JGE(done)

	placeLabel(addLength)
	if f.lengthBits != nil {
		length, lastRow := inRegister(f.lengthBits), rows[len(rows)-1]
		BSWAPQ(length)
		x := f.zeroRow()
		f.insert(8, 1, length, x)
		f.update(or, lastRow, x)
		f.move(x, lastRow)
	}
	placeLabel(done)
}

// partialRow returns a row with the last n mod 16 bytes of the message, and then the
// marker. It loads the two ends of those bytes, which may overlap, and shuffles them into
// place. Fewer than four bytes are loaded one by one.
func (f padder) partialRow(p, n Register) VecVirtual {
	x, count := f.zeroRow(), inRegister(n)
	loaded := newLabel("loaded")
	ANDQ(U8(rowSize-1), count)
	JZ(loaded)

	start := inRegister(n)
	SUBQ(count, start)
	ADDQ(p, start)
	end := Mem{Base: start, Index: count, Scale: 1}
	for _, size := range []int{8, 4} {
		fewer := newLabel("fewer")
		CMPQ(count, U8(size))
		JLT(fewer)
		f.insert(size, 0, at(start), x)
		f.insert(size, 1, end.Offset(-size), x)
		JMP(loaded)
		placeLabel(fewer)
	}
	for i := range 3 {
		if i > 0 {
			CMPQ(count, U8(i))
			JEQ(loaded)
		}
		f.insert(1, i, at(start).Offset(i), x)
	}

	placeLabel(loaded)
	SHLQ(U8(5), count) // an entry of the table has two rows
	entry := Mem{Base: address(partialRowTable()), Index: count, Scale: 1}
	f.update(shuffle, entry, x)
	if f.lengthBits != nil {
		f.update(or, entry.Offset(rowSize), x)
	}
	return x
}

// partialRowTable has two rows for each count of bytes below sixteen: the shuffle that
// partialRow needs, and a row with the marker after that many bytes.
func partialRowTable() Mem {
	var data []byte
	for count := range rowSize {
		var entry [2 * rowSize]byte
		loadSize := max(4, count&8)
		for i := range rowSize {
			switch {
			case i >= count:
				entry[i] = 0x80 // PSHUFB writes a zero for this index
			case i < loadSize:
				entry[i] = byte(i)
			default:
				entry[i] = byte(i + 2*loadSize - count)
			}
		}
		entry[rowSize+count] = 0x80
		data = append(data, entry[:]...)
	}
	return table("partialRow", data)
}
