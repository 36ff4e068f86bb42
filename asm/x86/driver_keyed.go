package x86

import (
	"bytes"
	"encoding/binary"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// padsDriver absorbs HMAC's two key blocks side by side.
func padsDriver(k kernel) {
	key := Param("key")
	inner := feed{k, Load(key.Base(), GP64()), Load(key.Len(), GP64()), nil}.inRegisters()
	outer := make([]Op, len(inner))
	for i, row := range inner {
		outer[i] = k.copyRow(row)
		k.update(xor, table("ipad", bytes.Repeat([]byte{0x36}, rowSize)), inner[i])
		k.update(xor, table("opad", bytes.Repeat([]byte{0x5c}, rowSize)), outer[i])
	}
	c, iv := k.newCore(), param("iv")
	c.setState(func(int) Mem { return at(iv) })
	c.compress(func(lane int) []Op { return [][]Op{inner, outer}[lane] })
	out := Dereference(Param("out"))
	c.getState(func(lane, i int, row VecVirtual) {
		k.storeStateRow(row, i, resolve(out.Field([]string{"Inner", "Outer"}[lane])))
	})
}

// macDriver is the end of an HMAC whose digest is the whole state: the inner
// digest goes into the outer hash without leaving the registers.
func macDriver(k kernel) {
	c := k.newCore()
	k.absorbMessage(c, func(_, _ Register) {})

	padded := make([]byte, k.BlockSize())
	padded[k.StateSize()] = 0x80
	binary.BigEndian.PutUint64(padded[len(padded)-8:], uint64(8*(k.BlockSize()+k.StateSize())))
	block := rowsAt(table("paddedDigest", padded), k.BlockRows())
	c.getState(func(_, i int, row VecVirtual) {
		if (i+1)*rowSize > k.StateSize() {
			k.update(or, block[i], row) // the SHA-NI core leaves zeros past the state
		}
		block[i] = row
	})
	outer := param("outer")
	c.setState(func(int) Mem { return at(outer) })
	c.compress(func(int) []Op { return block })
	k.storeStates(c, param("out"))
}
