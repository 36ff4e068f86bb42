package digest

import (
	"hash"
	"math"
	"reflect"
	"strconv"

	"github.com/hashcore/hashcore/internal/kernel"
)

// A batch call checks its arguments before it writes anything.

// checkStride bounds the loops over a batch that make no call, so that the
// collector gets in between them. checkNotNil and checkOverlap see to that by
// their own stack checks, which they have because their panics make calls.
const checkStride = 4096

//go:noinline
func checkNotNil(a kernel.Algorithm, hs []hash.Hash, from int) {
	for i := from; i < min(len(hs), from+checkStride); i++ {
		if hs[i] == nil {
			panic("hashcore/" + packageName(a) + ": hs[" + strconv.Itoa(i) + "] is nil")
		}
	}
}

// Reserve extends dst by size bytes for each message, and checks the overlaps.
func Reserve(pkg string, dst []byte, size int, msgs [][]byte) (all, out []byte) {
	if uint64(len(msgs))*uint64(size) > uint64(math.MaxInt-len(dst)) {
		panic("hashcore/" + pkg + ": too many messages: their digests do not fit in a slice")
	}
	all, out = Extend(dst, len(msgs)*size)
	checkOverlaps(pkg, out, size, msgs)
	return all, out
}

// checkOverlaps panics if a message overlaps any of out but its own size bytes.
func checkOverlaps(pkg string, out []byte, size int, msgs [][]byte) {
	for i := 0; i < len(msgs); i += checkStride {
		checkOverlap(pkg, out, size, msgs[:min(len(msgs), i+checkStride)], i)
	}
}

//go:noinline
func checkOverlap(pkg string, out []byte, size int, msgs [][]byte, first int) {
	for i := first; i < len(msgs); i++ {
		if from, to := Overlap(out, msgs[i]); from < to && (from < i*size || to > (i+1)*size) {
			panic("hashcore/" + pkg + ": message " + strconv.Itoa(i) + " overlaps the output of another message")
		}
	}
}

func describe(h hash.Hash) string {
	if d := own(h); d != nil {
		return d.alg.Hash().String()
	}
	if h == nil {
		return "nil"
	}
	return reflect.TypeOf(h).String()
}

func mismatch(pkg, x string, lenX int, y string, lenY int) string {
	return "hashcore/" + pkg + ": " + x + " and " + y + " have different lengths, " +
		strconv.Itoa(lenX) + " and " + strconv.Itoa(lenY)
}
