package x86

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/hashcore/hashcore/asm/spec"
)

// streamJob hashes one message, or whole blocks of one. It leaves no state in its frame,
// because under HMAC a state is as secret as the key.
func streamJob(k kernel, c compressor) {
	m := loadMessage(c)
	padding := memoryOf(Param("padding")) // zero for kernel.Pad
	anyLength := func() {
		paddedLength := m.paddedLength(k)
		CMPQ(padding, U8(0))
		CMOVQNE(m.length, paddedLength)
		m.compress(k, c, paddedLength)
	}

	if s, ok := c.(scheduledCompressor); ok && k.Algorithm == spec.SHA256 {
		// A whole message of exactly one block is a pair of digests, the commonest input
		// in Merkle trees. The schedule of its block of padding is a constant.
		difference := address(at(m.length).Offset(-k.BlockSize()))
		ORQ(m.bytesHashed, difference)
		ORQ(padding, difference)
		ifRare(JZ, "oneBlock", func() {
			s.compress(func(int) []Op { return rowsAt(at(m.start), k.BlockRows()) })
			s.compressScheduled(address(k.wordTable("oneBlockPadding", spec.OneBlockPaddingSchedule(), 1, k.WordSize)))
		}, anyLength)
	} else {
		anyLength()
	}
	k.storeStates(c, param("out"))
	if s, ok := c.(*scalarCompressor); ok {
		s.clearSavedState()
	}
}

// A message holds the parameters msg and bytesHashed of the Stream and MAC jobs.
type message struct{ start, length, bytesHashed Register }

// loadMessage sets c to the parameter state, and loads the message that continues it.
func loadMessage(c compressor) message {
	state, msg := param("state"), Param("msg")
	c.setState(func(int) Mem { return at(state) })
	return message{Load(msg.Base(), GP64()), Load(msg.Len(), GP64()), param("bytesHashed")}
}

// paddedLength returns a number of bytes that has as many whole blocks as the message
// has with its marker and its length.
func (m message) paddedLength(k kernel) Register {
	return address(at(m.length).Offset(k.LengthSize() + k.BlockSize()))
}

// compress passes to c the whole blocks among the first byteCount bytes of the padded
// message. It overwrites byteCount and the registers of m.
func (m message) compress(k kernel, c compressor, byteCount Register) {
	blocks, lengthBits := byteCount, m.bytesHashed
	SHRQ(U8(k.BlockSizeLog2()), blocks)
	ADDQ(m.length, lengthBits)
	SHLQ(U8(3), lengthBits)
	c.(narrowCompressor).compressFrom([]blockReader{{padder{k, lengthBits}, m.start, m.length}}, blocks)
}
