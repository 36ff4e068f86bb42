package contract

import (
	"bytes"
	"hash"
	"io"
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
	var want [3][]byte
	for i, a := range families {
		want[i] = a.want(data)
	}
	forEach(t, func(t *testing.T, a algorithm, _ random) {
		if a.Hash != families[a.id].Hash {
			t.Skip("one algorithm of a family is enough")
		}
		want := want[a.id]
		same(t, "one-shot", a.sum(data), want)
		if a.choice().Lanes == 1 {
			return // its other calls are made of the same runs
		}
		// So many keep a kernel with lanes in use to the end.
		count := a.choice().MinBatch
		wants, streams, chunks := slices.Repeat(want, count), []hash.Hash{}, [][]byte{}
		for i := range count {
			streams, chunks = append(streams, written(a.ours(), data[:i*999])), append(chunks, data[i*999:])
		}
		a.writeBatch(streams, chunks)
		same(t, "WriteBatch", sums(streams), wants)
		same(t, "AppendBatchParts", a.appendParts(nil, written(a.ours(), data[:5]),
			slices.Repeat([][]byte{data[5 : size-999]}, count), slices.Repeat([][]byte{data[size-999:]}, count)), wants)
	})
	t.Run("native calls", func(t *testing.T) {
		for i, a := range families {
			same(t, a.String()+" stream", written(a.ours(), data[:5], data[5:]).Sum(nil), want[i])
			same(t, a.String()+" AppendChunks", a.appendChunks(nil, a.ours(), data, size), want[i])
			same(t, a.String()+" AppendChunksAt", derived(a.appendChunksAt(nil, a.ours(), bytes.NewReader(data), int64(size), size)), want[i])
		}
	})
}

// The chunks lie on both sides of 4 GiB, where an int would wrap on a 32-bit machine.
func TestChunksAtBeyond4GiB(t *testing.T) {
	needLong(t)
	const n = 1<<32 + 1<<20 + 77
	a := families[0]
	source := readerAt(func(p []byte, at int64) (int, error) {
		clear(p)
		for i := int(-at & 0xfff); i < len(p); i += 0x1000 {
			p[i] = byte((at + int64(i)) >> 12 % 251)
		}
		return len(p), nil
	})
	for _, size := range []int{1 << 16, 1<<30 + 1} {
		var want []byte
		for at := int64(0); at < n; at += int64(size) {
			h := a.New()
			io.Copy(h, io.NewSectionReader(source, at, min(int64(size), n-at)))
			want = h.Sum(want)
		}
		same(t, "chunks of", derived(a.appendChunksAt(nil, a.ours(), source, n, size)), want, size)
	}
}
