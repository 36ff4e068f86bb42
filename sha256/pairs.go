package sha256

import (
	"errors"

	"github.com/hashcore/hashcore/internal/digest"
	"github.com/hashcore/hashcore/internal/kernel"
)

// SumPairs computes one layer of a Merkle tree: each 64 bytes of src become
// their 32-byte digest in dst.
//
// Only dst[:len(src)/2] is written. It may start where src starts, so that
// SumPairs(b, b) works. A partial pair, a short dst, or any other overlap of that
// part with src is an error, and then nothing is written.
func SumPairs(dst, src []byte) error {
	if len(src)%kernel.PairSize != 0 {
		return errors.New("hashcore/sha256: src ends in a partial pair: its length is not a multiple of 64")
	}
	if len(dst) < len(src)/2 {
		return errors.New("hashcore/sha256: dst is shorter than half of src")
	}
	dst = dst[:len(src)/2]
	if digest.Overlaps(dst, src) && &dst[0] != &src[0] {
		return errors.New("hashcore/sha256: dst overlaps src without starting where it starts")
	}
	kernel.Pairs(dst, src)
	return nil
}
