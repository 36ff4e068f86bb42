package x86

import (
	"encoding/binary"
	"fmt"
	"slices"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// tables has the read-only data of the file that is being written, by name.
var tables = map[string]Mem{}

// table returns the address of read-only data, which it emits the first time that a file
// uses the name. The linker aligns a symbol to its size, up to 32 bytes, so a table can be
// an operand of SSE instructions.
func table(name string, data []byte) Mem {
	if _, ok := tables[name]; !ok {
		tables[name] = GLOBL(name, RODATA|NOPTR)
		for i := 0; i < len(data); i += 8 {
			DATA(i, U64(binary.LittleEndian.Uint64(data[i:])))
		}
	}
	return tables[name]
}

// wordTable returns a table of k's words. It takes runLength words at a time, and repeats
// each such run until it fills stride bytes.
func (k kernel) wordTable(name string, words []uint64, runLength, stride int) Mem {
	var data []byte
	for run := range slices.Chunk(words, runLength) {
		for _, w := range slices.Repeat(run, stride/k.WordSize/runLength) {
			data = append(data, binary.LittleEndian.AppendUint64(nil, w)[:k.WordSize]...)
		}
	}
	return table(name, data)
}

// shuffleTable returns the PSHUFB mask that takes byte i of each row from byte from(i) of
// that row. A negative index gives a zero byte.
func shuffleTable(name string, from func(i int) int) Mem {
	mask := make([]byte, 64) // enough for any vector
	for i := range mask {
		mask[i] = byte(from(i % rowSize))
	}
	return table(name, mask)
}

// byteSwap returns the PSHUFB mask that reverses the bytes of each word of the given size.
func byteSwap(size int) Mem {
	return shuffleTable(fmt.Sprint("byteSwap", 8*size), func(i int) int { return i ^ (size - 1) })
}
