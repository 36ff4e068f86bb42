package verified

import (
	"fmt"
	"io"
	"math/bits"
	"sync"

	"github.com/hashcore/hashcore/internal/batch"
)

// A buffer receives bytes from a source. Buffers are reused, because allocating one takes
// a good part of the time that hashing it does, and an enclave's heap is fixed.
type buffer struct {
	data []byte // its capacity is a power of two

	// section lets [batch.Fill] read from an io.ReaderAt. As a local variable it would be
	// allocated on every read.
	section io.SectionReader
}

// freeBuffers[i] holds buffers with a capacity of 1<<i bytes.
var freeBuffers [bits.UintSize]sync.Pool

// newBuffer returns a buffer whose data has the given length, which is not zero, and
// arbitrary contents.
func newBuffer(length int) *buffer {
	class := bits.Len(uint(length - 1))
	b, ok := freeBuffers[class].Get().(*buffer)
	if !ok {
		b = &buffer{data: make([]byte, 1<<class)}
	}
	b.data = b.data[:length]
	return b
}

// release makes b available for reuse. The caller must not use it afterwards.
func (b *buffer) release() { freeBuffers[bits.Len(uint(cap(b.data)-1))].Put(b) }

// readBuffer returns a buffer with the length bytes of source at offset, or the reason why
// it could not. The error never matches io.EOF.
//
// The buffer of a failed read is never reused. A source that gives up after a timeout may
// still write to it later, when it would hold bytes that have already been checked.
func readBuffer(source io.ReaderAt, offset int64, length int) (*buffer, error) {
	b := newBuffer(length)
	b.section = *io.NewSectionReader(source, offset, int64(length))
	n, err := batch.Fill(&b.section, b.data)
	b.section = io.SectionReader{}
	switch {
	case err != nil && err != io.EOF:
		return nil, fmt.Errorf("verified: reading at offset %d: %w", offset+int64(n), mask(err, io.EOF))
	case n < length:
		return nil, fmt.Errorf("%w: it has no byte at offset %d", ErrMismatch, offset+int64(n))
	}
	return b, nil
}
