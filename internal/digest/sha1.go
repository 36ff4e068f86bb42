package digest

import (
	"crypto/subtle"
	"encoding/binary"
	"hash"

	"github.com/hashcore/hashcore/internal/kernel"
)

// SHA1 is a Digest with the one further method that the standard SHA-1 digest has.
type SHA1 struct{ Digest }

func newOwnSHA1() *SHA1 { return &SHA1{Digest{alg: kernel.SHA1, state: *kernel.SHA1.IV()}} }

func (d *SHA1) Clone() (hash.Cloner, error) {
	clone := *d
	return &clone, nil
}

// ConstantTimeSum is Sum in a time that does not depend on how many bytes are
// buffered, which the CBC cipher suites of TLS must hide. It always compresses two
// blocks, and then selects the state after the first or after the second.
func (d *SHA1) ConstantTimeSum(b []byte) []byte {
	const blockSize, lengthOffset = 64, 56
	buffered := int(d.length % blockSize)
	fitsOneBlock := subtle.ConstantTimeLessOrEq(buffered, lengthOffset-1)

	var first, second [blockSize]byte
	for i := range first {
		marker := subtle.ConstantTimeEq(int32(i), int32(buffered)) << 7
		first[i] = byte(subtle.ConstantTimeSelect(subtle.ConstantTimeLessOrEq(buffered, i), marker, int(d.block[i])))
	}
	binary.BigEndian.PutUint64(second[lengthOffset:], d.length<<3)
	subtle.ConstantTimeCopy(fitsOneBlock, first[lengthOffset:], second[lengthOffset:])

	afterFirst := d.state
	kernel.Blocks(d.alg, &afterFirst, first[:])
	result := afterFirst
	kernel.Blocks(d.alg, &result, second[:])
	subtle.ConstantTimeCopy(fitsOneBlock, result[:], afterFirst[:])
	return append(b, result[:d.Size()]...)
}
