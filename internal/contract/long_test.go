package contract

import (
	"hash"
	"math"
	"os"
	"slices"
	"testing"
)

func needLong(t *testing.T) {
	if os.Getenv("HASHCORE_LONG") == "" {
		t.Skip("slow: set HASHCORE_LONG=1 to run it")
	}
}

// families has one algorithm for each compression function.
var families = []algorithm{algorithms[0], algorithms[2], algorithms[4]}

// One slice of more than 4 GiB goes through a one-shot, a stream and the lanes.
// It is mostly untouched zero pages, so it takes little real memory.
func TestBeyond4GiB(t *testing.T) {
	needLong(t)
	size := int(min(math.MaxInt, 1<<32+1<<20+77))
	if size == math.MaxInt {
		t.Skip("no slice is that long on a 32-bit machine")
	}
	r, data := seeded(6), make([]byte, size)
	for i := 0; i < size; i += 1 + r.IntN(1<<21) {
		data[i] = byte(r.Uint32())
	}
	for _, a := range families {
		want := a.want(data)
		same(t, a.String()+" one-shot", a.sum(data), want)
		same(t, a.String()+" stream", written(a.ours(), data[:5], data[5:]).Sum(nil), want)

		// Three are enough to keep every lane kernel in use to the end.
		same(t, a.String()+" batch", a.appendBatch(nil, a.ours(), [][]byte{data, data, data}), slices.Repeat(want, 3))
		streams := []hash.Hash{a.ours(), written(a.ours(), data[:1]), written(a.ours(), data[:999])}
		a.writeBatch(streams, [][]byte{data, data[1:], data[999:]})
		same(t, a.String()+" streams", sums(streams), slices.Repeat(want, 3))
	}
}
