package main

import (
	"bytes"
	stdsha256 "crypto/sha256"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"

	"github.com/hashcore/hashcore/sha256"
)

const (
	pieceSize  = 256 << 10
	manyPieces = 256
)

// pieceRows returns the rows for AppendChunksAt and AppendChunksFrom, and the file under
// dir that some of them read.
func pieceRows(dir string) (rows []row, file *os.File, err error) {
	data := make([]byte, manyPieces*pieceSize)
	rand.NewChaCha8([32]byte{}).Read(data)
	path := filepath.Join(dir, "pieces")
	if err := writeToDisk(path, data); err != nil {
		return nil, nil, err
	}
	if file, err = os.Open(path); err != nil {
		return nil, nil, err
	}

	const against = "Go's loop, buffer reused"
	for _, source := range []struct {
		name   string
		reader io.ReaderAt
	}{{"memory", bytes.NewReader(data)}, {"a file", file}} {
		for _, count := range []int64{1, 2, 3, 4, manyPieces} {
			n := count * pieceSize
			rows = append(rows, row{
				fmt.Sprintf("`AppendChunksAt`, %d × 256 KiB from %s", count, source.name), against, n,
				side(standardLoop(source.reader, n)),
				side(func(dst []byte) ([]byte, error) {
					return sha256.AppendChunksAt(dst, sha256.New(), source.reader, n, pieceSize)
				}),
			})
		}
		for _, count := range []int64{1, 2, manyPieces} {
			n := count * pieceSize
			rows = append(rows, row{
				fmt.Sprintf("`AppendChunksFrom`, %d × 256 KiB from %s", count, source.name), against, n,
				side(standardLoop(source.reader, n)),
				side(func(dst []byte) ([]byte, error) {
					return sha256.AppendChunksFrom(dst, sha256.New(), io.NewSectionReader(source.reader, 0, n), pieceSize)
				}),
			})
		}
	}
	return rows, file, nil
}

// standardLoop returns a function that reads each piece of the first n bytes of r and hashes
// it with crypto/sha256. The buffer is allocated once, outside the measurement.
func standardLoop(r io.ReaderAt, n int64) func(dst []byte) ([]byte, error) {
	piece := make([]byte, pieceSize)
	return func(dst []byte) ([]byte, error) {
		for offset := int64(0); offset < n; offset += pieceSize {
			if _, err := r.ReadAt(piece, offset); err != nil {
				return nil, err
			}
			sum := stdsha256.Sum256(piece)
			dst = append(dst, sum[:]...)
		}
		return dst, nil
	}
}
