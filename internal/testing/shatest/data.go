package shatest

import (
	"bytes"
	"encoding/hex"
	"slices"
)

// FromHex decodes s, which must be hexadecimal.
func FromHex(s string) []byte {
	b, err := hex.DecodeString(s)
	if err != nil {
		panic(err)
	}
	return b
}

// Repeat returns n copies of b.
func Repeat(b byte, n int) []byte { return bytes.Repeat([]byte{b}, n) }

// Ascending returns the n bytes from, from+1 and so on.
func Ascending(from byte, n int) (b []byte) {
	for i := range n {
		b = append(b, from+byte(i))
	}
	return b
}

// SixteenMessages returns sixteen equal messages, which together are as long as data.
func SixteenMessages(data []byte) [][]byte { return slices.Repeat([][]byte{data[:len(data)/16]}, 16) }
