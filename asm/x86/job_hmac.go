package x86

import (
	"bytes"
	"encoding/binary"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// padsJob emits the function that compresses HMAC's two key blocks, key^ipad and key^opad,
// in two lanes.
func padsJob(k kernel, c compressor) {
	// A padder without a length fills the rest of the block with zeros only.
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

// macJob emits the function that ends an HMAC. The inner digest goes into the outer hash
// without leaving the registers. Go code handles the algorithms that truncate their state.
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
			// SHA-1's state ends within this row, and the padding begins there. Only SHA-NI
			// kernels have this job, and their rows have zeros after the state.
			k.update(or, block[i], row)
		}
		block[i] = row
	})
	outer := param("outer")
	c.setState(func(int) Mem { return at(outer) })
	c.compress(func(int) []Op { return block })
	k.storeStates(c, param("out"))
}
