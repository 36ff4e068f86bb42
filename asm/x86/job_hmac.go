package x86

import (
	"bytes"
	"encoding/binary"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// padsJob compresses HMAC's two key blocks, key^ipad and key^opad, in two lanes.
func padsJob(k kernel, c compressor) {
	key := Param("key")
	inner := blockReader{padder{kernel: k}, Load(key.Base(), GP64()), Load(key.Len(), GP64())}.nextRows()
	outer := make([]Op, len(inner))
	for i, row := range inner {
		outer[i] = k.copyRow(row)
		k.update(xor, table("ipad", bytes.Repeat([]byte{0x36}, rowSize)), inner[i])
		k.update(xor, table("opad", bytes.Repeat([]byte{0x5c}, rowSize)), outer[i])
	}
	iv := param("iv")
	c.setState(func(int) Mem { return at(iv) })
	c.compress(func(lane int) []Op { return [][]Op{inner, outer}[lane] })
	out := Dereference(Param("out"))
	c.getState(func(lane, i int, row VecVirtual) {
		k.storeStateRow(row, i, memoryOf(out.Field([]string{"Inner", "Outer"}[lane])))
	})
}

// macJob ends an HMAC whose digest is the whole state. The inner digest goes into the
// outer hash without leaving the registers.
func macJob(k kernel, c compressor) {
	m := loadMessage(c)
	m.compress(k, c, m.paddedLength(k))

	// The outer hash has one block left: the inner digest, and a constant padding.
	padding := make([]byte, k.BlockSize())
	padding[k.StateSize()] = 0x80
	binary.BigEndian.PutUint64(padding[len(padding)-8:], uint64(8*(k.BlockSize()+k.StateSize())))
	block := rowsAt(table("digestPadding", padding), k.BlockRows())
	c.getState(func(_, i int, row VecVirtual) {
		if (i+1)*rowSize > k.StateSize() {
			k.update(or, block[i], row) // a shaniCompressor leaves zeros past the end of the state
		}
		block[i] = row
	})
	outer := param("outer")
	c.setState(func(int) Mem { return at(outer) })
	c.compress(func(int) []Op { return block })
	k.storeStates(c, param("out"))
}
