package rows

import (
	"bytes"
	stdsha256 "crypto/sha256"
	"fmt"
	"io"
	"os"

	"github.com/hashcore/hashcore/bench/internal/harness"
	"github.com/hashcore/hashcore/sha256"
)

// chunkRows returns the rows for AppendChunksAt and AppendChunksFrom.
func chunkRows() (rows []Row) {
	const size = 256 << 10
	add := func(name string, count int64, call func(dst []byte, r io.ReaderAt, n int64) ([]byte, error)) {
		n := count * size
		rows = append(rows, Row{Name: fmt.Sprintf("chunks/%s, %d x 256 KiB", name, count), Against: "Go's loop, buffer reused",
			Heavy: true, Slice: longSlice, Cases: func(s *Setup) (cases []Case) {
				file := harness.Must(os.Open(randomFiles(s, 1, n)[0]))
				s.Cleanup(func() { file.Close() })
				for name, r := range map[string]io.ReaderAt{"from memory": bytes.NewReader(randomBytes(int(n))), "from a file": file} {
					ours := harness.Appending(func(dst []byte) []byte { return harness.Must(call(dst, r, n)) })
					cases = append(cases, Case{Name: name, Baseline: chunkLoop(r, n, size), Ours: ours, Bytes: n})
				}
				return cases
			}})
	}
	for _, count := range []int64{1, 2, 3, 4, 256} {
		add("`AppendChunksAt`", count, func(dst []byte, r io.ReaderAt, n int64) ([]byte, error) {
			return sha256.AppendChunksAt(dst, sha256.New(), r, n, size)
		})
		add("`AppendChunksFrom`", count, func(dst []byte, r io.ReaderAt, n int64) ([]byte, error) {
			return sha256.AppendChunksFrom(dst, sha256.New(), io.NewSectionReader(r, 0, n), size)
		})
	}
	return rows
}

// chunkLoop returns the Side that reads the first n bytes of r in chunks of the given size,
// and hashes each with crypto/sha256. The buffer is allocated once, outside the measurement.
func chunkLoop(r io.ReaderAt, n, size int64) Side {
	buffer := make([]byte, size)
	return harness.Appending(func(dst []byte) []byte {
		for offset := int64(0); offset < n; offset += size {
			chunk := buffer[:min(size, n-offset)]
			harness.Must(r.ReadAt(chunk, offset))
			sum := stdsha256.Sum256(chunk)
			dst = append(dst, sum[:]...)
		}
		return dst
	})
}
