package sha256

import (
	"hash"
	"io"

	"github.com/hashcore/hashcore/internal/batch"
	"github.com/hashcore/hashcore/internal/kernel"
)

// AppendChunksAt is [AppendChunks] for the first n bytes of r. It reads parts of several
// chunks in turn, so it allocates a buffer of at most 1 MiB whatever size is.
//
// If a read fails, it returns dst at its old length and the error, which is
// [io.ErrUnexpectedEOF] if r is shorter than n. It panics if n is negative.
func AppendChunksAt(dst []byte, prefix hash.Hash, r io.ReaderAt, n int64, size int) ([]byte, error) {
	return batch.AppendChunksAt(kernel.FamilySHA256, dst, prefix, r, n, size)
}

// AppendChunksFrom is [AppendChunks] for all the bytes that r gives. It reads r once, in
// order. It buffers a whole chunk for each lane, but at most 32 MiB, so with very large
// chunks it uses fewer lanes. Prefer [AppendChunksAt] if r is a file.
//
// If r fails, it returns dst at its old length and the error.
func AppendChunksFrom(dst []byte, prefix hash.Hash, r io.Reader, size int) ([]byte, error) {
	return batch.AppendChunksFrom(kernel.FamilySHA256, dst, prefix, r, size)
}
