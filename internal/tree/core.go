package tree

import (
	"io"

	"github.com/hashcore/hashcore/internal/batch"
	"github.com/hashcore/hashcore/internal/digest"
	"github.com/hashcore/hashcore/internal/kernel"
)

func appendChunks(dst []byte, prefix *digest.Digest, src []byte, size int) []byte {
	return batch.AppendChunks(digest.AlgorithmOf(prefix).Family(), dst, prefix, src, size)
}

func appendChunksAt(dst []byte, prefix *digest.Digest, r io.ReaderAt, n int64, size int) ([]byte, error) {
	return batch.AppendChunksAt(digest.AlgorithmOf(prefix).Family(), dst, prefix, r, n, size)
}

func lanesOf(a kernel.Algorithm) int {
	return a.Lanes()
}

func kernelSum(a kernel.Algorithm, out, msg []byte) { kernel.Sum(a, out, msg) }
