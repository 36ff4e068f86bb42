package rows

import (
	"context"
	"crypto"
	"io"
	"os"

	"github.com/hashcore/hashcore/bench/internal/harness"
	"github.com/hashcore/hashcore/verified"
)

// verifiedRows returns the rows for package verified, on one cached file. The baseline reads
// the file in pieces and hashes them with the standard library. Each side returns the digest.
func verifiedRows() (rows []Row) {
	const size, segment, run = 100 << 20, 16 << 10, 256 << 10
	type opener func(useIndex bool) *verified.File
	add := func(name string, h crypto.Hash, workers int, piece int64, work func(open opener, f *verified.File)) {
		rows = append(rows, Row{Name: "verified/" + name, Heavy: true, Cases: func(s *Setup) []Case {
			file, buffer := harness.Must(os.Open(randomFiles(s, 1, size)[0])), make([]byte, piece)
			s.Cleanup(func() { file.Close() })
			baseline := harness.Appending(func(dst []byte) []byte {
				d := h.New()
				harness.Must(io.CopyBuffer(d, io.NewSectionReader(file, 0, size), buffer))
				return d.Sum(dst)
			})
			digest, indexes := append([]byte(nil), baseline(1)...), map[bool][]byte{}
			open := func(useIndex bool) *verified.File {
				return harness.Must(verified.Open(context.Background(), file, size, digest, verified.Options{Hash: h, Index: indexes[useIndex], Workers: workers}))
			}
			f := open(false)
			indexes[true] = f.Index()
			ours := harness.Appending(func(dst []byte) []byte { work(open, f); return append(dst, digest...) })
			return []Case{{Baseline: baseline, Ours: ours, Bytes: size}}
		}})
	}
	// readAt reads length bytes at every stride, from an offset at which no segment starts.
	readAt := func(length, stride int64) func(opener, *verified.File) {
		p := make([]byte, length)
		return func(_ opener, f *verified.File) {
			for offset := int64(1000); offset < size; offset += stride {
				harness.Must(f.ReadAt(p[:min(length, size-offset)], offset))
			}
		}
	}
	first, again := func(open opener, _ *verified.File) { open(false) }, func(open opener, _ *verified.File) { open(true) }
	copyAll := func(_ opener, f *verified.File) { harness.Must(io.Copy(io.Discard, f.Reader())) }
	add("the first `Open`, one core", crypto.SHA256, 1, run, first)
	add("the first `Open`, two cores", crypto.SHA256, 2, run, first)
	add("`Open` with an index, one core", crypto.SHA256, 1, run, again)
	add("`Open` with an index, two cores", crypto.SHA256, 2, run, again)
	add("`Open` with an index, SHA-512, two cores", crypto.SHA512, 2, run, again)
	add("`ReadAt` of 256 KiB", crypto.SHA256, 2, run, readAt(run, run))
	add("`ReadAt` of 4 KiB, against hashing 16 KiB", crypto.SHA256, 2, segment, readAt(4<<10, segment))
	add("`io.Copy` from `Reader`, one core", crypto.SHA256, 1, run, copyAll)
	add("`io.Copy` from `Reader`, two cores", crypto.SHA256, 2, run, copyAll)
	add("`Read` of 4 KiB from `Reader`, two cores", crypto.SHA256, 2, run, func(_ opener, f *verified.File) {
		harness.Must(io.CopyBuffer(struct{ io.Writer }{io.Discard}, struct{ io.Reader }{f.Reader()}, make([]byte, 4<<10)))
	})
	return rows
}
