package compat

import (
	"bytes"
	"crypto"
	"errors"
	"fmt"
	"testing"

	"github.com/hashcore/hashcore/verified"
)

// A countingReader counts the bytes that are asked of it.
type countingReader struct {
	data  []byte
	count int
}

func (r *countingReader) ReadAt(p []byte, offset int64) (int, error) {
	r.count += len(p)
	return bytes.NewReader(r.data).ReadAt(p, offset)
}

// Each line of indexes.txt has the number of a crypto.Hash, and then the digest and the index
// of one message, which has three segments and a tail.
//
// Open succeeds even if it ignores an index. Its use shows when the last whole segment has
// changed: Open then reads that segment again, to learn whether the index was to blame.
func TestStoredIndexes(t *testing.T) {
	const size = 50_000
	message := make([]byte, size)
	for i := range message {
		message[i] = byte(i % 251)
	}
	changed := bytes.Clone(message)
	changed[40_000]++
	lines := readLines(t, "testdata/indexes.txt")
	if len(lines) != 6 {
		t.Fatalf("there are %d indexes, want one for each SHA-2 hash", len(lines))
	}
	for _, line := range lines {
		var h crypto.Hash
		var digest, index []byte
		if _, err := fmt.Sscanf(line, "%d %x %x", &h, &digest, &index); err != nil {
			t.Fatal(err)
		}
		options, source := verified.Options{Hash: h, Index: index}, &countingReader{data: message}
		f, err := verified.Open(t.Context(), source, size, digest, options)
		if err != nil {
			t.Fatalf("%v: %v", h, err)
		}
		if source.count != size || !bytes.Equal(f.Index(), index) {
			t.Errorf("%v: Open read %d bytes, and the index is now %x", h, source.count, f.Index())
		}
		source = &countingReader{data: changed}
		if _, err := verified.Open(t.Context(), source, size, digest, options); !errors.Is(err, verified.ErrMismatch) || source.count <= size {
			t.Errorf("%v: a changed message gave %v after %d bytes, so the index was not used", h, err, source.count)
		}
	}
}
