package x86

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/hashcore/hashcore/asm/spec"
)

// lanesDriver takes the same number of blocks from each message, a group of
// messages at a time. In a last group that is not full, the idle lanes repeat the
// last busy one: they read what it reads and write the same result, so they need
// no mask and no dummy input.
func lanesDriver(k kernel) {
	const sliceSize = 24
	c, r := k.newCore(), k.newRecords()
	// The parameters serve as the loop's variables.
	out, in := resolve(Param("out")), resolve(Param("in"))
	msgs, count := resolve(Param("msgs").Base()), resolve(Param("msgs").Len())

	group := here("group")
	dst, lane, header, left := fetch(out), fetch(in), fetch(msgs), fetch(count)
	field := func(name string) Mem { return resolve(Param("in").Dereference(lane).Field(name)) }
	r.each(func(l record) {
		MOVQ(lane, l.start)
		MOVQ(dst, l.end)
		next, length, bits := fetch(at(header)), fetch(at(header).Offset(8)), fetch(field("BytesHashed"))
		ADDQ(length, bits)
		SHLQ(U8(3), bits)
		ADDQ(field("Offset"), next)
		SUBQ(field("Offset"), length)
		MOVQ(next, l.next)
		MOVQ(length, l.left)
		MOVQ(bits, l.bits)

		stay := newLabel("stay")
		DECQ(left)
		JLE(stay)
		ADDQ(resolve(Param("outStride")), dst)
		ADDQ(resolve(Param("inStride")), lane)
		ADDQ(U8(sliceSize), header)
		place(stay)
	})
	MOVQ(dst, out)
	MOVQ(lane, in)
	MOVQ(header, msgs)
	MOVQ(left, count)

	absorb := func(blocks Register) {
		if v, ok := c.(*vector); ok {
			v.absorb(r, blocks)
		} else {
			c.(fedCore).absorb(r.feeds(), blocks)
		}
	}
	c.setState(func(lane int) Mem { return at(fetch(r.of(lane).start)) })
	if s, ok := c.(scheduledCore); ok && k.Algorithm == spec.SHA256 {
		blocks, last, none := param("blocks"), resolve(Param("last")), newLabel("none")
		CMPQ(last, U8(1))
		ADCQ(I8(-1), blocks) // one fewer, unless last is nil
		absorb(blocks)
		CMPQ(last, U8(0))
		JEQ(none)
		s.compressScheduled(fetch(last))
		place(none)
	} else {
		absorb(param("blocks"))
	}
	c.getState(func(lane, i int, row VecVirtual) { k.storeStateRow(row, i, at(fetch(r.of(lane).end))) })
	CMPQ(count, U8(0))
	JGT(group)
}

// pairsDriver hashes 64-byte messages, whose second block is always the same.
func pairsDriver(k kernel) {
	c := k.newCore().(scheduledCore)
	dst, src, iv := param("dst"), param("src"), param("iv")
	countDown(param("groups"), func() {
		c.setState(func(int) Mem { return at(iv) })
		c.compress(func(lane int) []Op { return rowsAt(at(src).Offset(lane*k.BlockSize()), k.BlockRows()) })
		c.compressScheduled(param("last"))
		k.storeStates(c, dst)
		ADDQ(U32(k.lanes*k.BlockSize()), src)
		ADDQ(U32(k.lanes*k.StateSize()), dst)
	})
}
