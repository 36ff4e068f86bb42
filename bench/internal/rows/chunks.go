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
	add := func(name string, n, size int64, call func(dst []byte, r io.ReaderAt, n int64, size int) ([]byte, error)) {
		rows = append(rows, Row{Name: "chunks/" + name, Against: "Go's loop, buffer reused",
			Heavy: true, Slice: longSlice, Cases: func(s *Setup) (cases []Case) {
				file := harness.Must(os.Open(randomFiles(s, 1, n)[0]))
				s.Cleanup(func() { file.Close() })
				for name, r := range map[string]io.ReaderAt{"from memory": bytes.NewReader(randomBytes(int(n))), "from a file": file} {
					ours := harness.Appending(func(dst []byte) []byte { return harness.Must(call(dst, r, n, int(size))) })
					cases = append(cases, Case{Name: name, Baseline: chunkLoop(r, n, size), Ours: ours, Bytes: n})
				}
				return cases
			}})
	}
	at := func(dst []byte, r io.ReaderAt, n int64, size int) ([]byte, error) {
		return sha256.AppendChunksAt(dst, sha256.New(), r, n, size)
	}
	from := func(dst []byte, r io.ReaderAt, n int64, size int) ([]byte, error) {
		return sha256.AppendChunksFrom(dst, sha256.New(), io.NewSectionReader(r, 0, n), size)
	}
	for _, count := range []int64{1, 2, 3, 4, 256} {
		add(fmt.Sprintf("`AppendChunksAt`, %d x 256 KiB", count), count*256<<10, 256<<10, at)
		add(fmt.Sprintf("`AppendChunksFrom`, %d x 256 KiB", count), count*256<<10, 256<<10, from)
	}
	add("`AppendChunksFrom`, 5 KB in chunks of 128 KiB", 5000, 128<<10, from)
	add("`AppendChunksFrom`, 100 bytes in chunks of 128 KiB", 100, 128<<10, from)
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
