//go:build unix && !enclave

package rows

import (
	"os"
	"sync"

	"golang.org/x/sys/unix"

	"github.com/hashcore/hashcore/bench/internal/harness"
)

// placementRows returns the rows that compare a batch with the same batch in the
// middle of mapped pages. A masked vector load is very slow when the bytes that it
// skips are unmapped, as they are behind a nil slice and at the end of a mapped file.
func placementRows() (rows []Row) {
	for _, f := range Families {
		add := func(name string, accepts func(shape) bool, move func(msgs [][]byte) [][]byte) {
			rows = append(rows, sweep(name+", "+f.Hash.String(), "the same in mid-page", accepts, func(msgs [][]byte) (baseline, batch Side) {
				_, _, baseline = f.sums(endingAt(os.Getpagesize()/2, msgs))
				_, _, batch = f.sums(move(msgs))
				return baseline, batch
			})...)
		}
		add("nil messages", uniformBetween(0, 0), func(msgs [][]byte) [][]byte { return make([][]byte, len(msgs)) })
		add("ending at an unmapped page", uniformBetween(1, 200), func(msgs [][]byte) [][]byte { return endingAt(os.Getpagesize(), msgs) })
	}
	return rows
}

// endingAt copies each message into a page of its own, so that it ends at the offset end.
func endingAt(end int, msgs [][]byte) [][]byte {
	moved := make([][]byte, len(msgs))
	for i, msg := range msgs {
		moved[i] = guardedPages()[i][end-len(msg) : end]
		copy(moved[i], msg)
	}
	return moved
}

// guardedPages returns maxCount pages, each followed by one that may not be read.
var guardedPages = sync.OnceValue(func() (pages [][]byte) {
	size := os.Getpagesize()
	all := harness.Must(unix.Mmap(-1, 0, 2*maxCount*size, unix.PROT_NONE, unix.MAP_ANON|unix.MAP_PRIVATE))
	for i := range maxCount {
		page := all[2*i*size:][:size]
		harness.Check(unix.Mprotect(page, unix.PROT_READ|unix.PROT_WRITE))
		page[0] = 1 // A page is not mapped until it is written.
		pages = append(pages, page)
	}
	return pages
})
