package sha1

import (
	"hash"
	"io"

	"github.com/hashcore/hashcore/internal/batch"
	"github.com/hashcore/hashcore/internal/kernel"
)

// AppendChunksAt is [AppendChunks] for the first n bytes of r. It allocates a
// buffer of at most 1 MiB, whatever size is, and reads several chunks by turns.
//
// If a read fails it returns dst at its old length and the error, which is
// [io.ErrUnexpectedEOF] if r is short. A negative n panics.
func AppendChunksAt(dst []byte, prefix hash.Hash, r io.ReaderAt, n int64, size int) ([]byte, error) {
	return batch.AppendChunksAt(kernel.FamilySHA1, dst, prefix, r, n, size)
}
