package tree

import (
	"io"

	"github.com/hashcore/hashcore/internal/batch"
	"github.com/hashcore/hashcore/internal/digest"
	"github.com/hashcore/hashcore/internal/kernel"
)

func appendChunks(dst []byte, prefix *digest.Digest, src []byte, size int) []byte {
	p := batch.Package{Alg: digest.AlgorithmOf(&prefix.Stream)}
	return p.AppendChunks(dst, prefix, src, size)
}

func appendChunksAt(dst []byte, prefix *digest.Digest, r io.ReaderAt, n int64, size int) ([]byte, error) {
	p := batch.Package{Alg: digest.AlgorithmOf(&prefix.Stream)}
	return p.AppendChunksAt(dst, prefix, r, n, size)
}

func lanesOf(a kernel.Algorithm) int {
	_, lanes := kernel.Width(a)
	return lanes
}

func kernelSum(a kernel.Algorithm, out, msg []byte) { kernel.OneShot(a, out, msg) }
