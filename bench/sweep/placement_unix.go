//go:build unix && !enclave

package main

import (
	"os"
	"sync"

	"golang.org/x/sys/unix"

	"github.com/hashcore/hashcore/bench/internal/suite"
)

// placementRows returns the rows that compare a batch with the same batch in the
// middle of mapped pages. A masked vector load is very slow when the bytes that it
// skips are unmapped, as they are behind a nil slice and at the end of a mapped file.
func placementRows() (rows []row) {
	isEmpty := func(s shape) bool { return s.isUniform() && s.lengths[0] == 0 }
	isShort := func(s shape) bool { return s.isUniform() && 0 < s.lengths[0] && s.lengths[0] <= 200 }
	for _, f := range families {
		against := func(move func(msgs [][]byte) [][]byte) func([][]byte) (_, _ suite.Side) {
			return func(msgs [][]byte) (baseline, batch suite.Side) {
				_, baseline = f.sums(endingAt(os.Getpagesize()/2, msgs))
				_, batch = f.sums(move(msgs))
				return baseline, batch
			}
		}
		rows = append(rows,
			row{f.pkg + ", nil messages against empty ones", isEmpty,
				against(func(msgs [][]byte) [][]byte { return make([][]byte, len(msgs)) })},
			row{f.pkg + ", ending at an unmapped page against mid-page", isShort,
				against(func(msgs [][]byte) [][]byte { return endingAt(os.Getpagesize(), msgs) })})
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
	all, err := unix.Mmap(-1, 0, 2*maxCount*size, unix.PROT_NONE, unix.MAP_ANON|unix.MAP_PRIVATE)
	check(err)
	for i := range maxCount {
		page := all[2*i*size:][:size]
		check(unix.Mprotect(page, unix.PROT_READ|unix.PROT_WRITE))
		page[0] = 1 // A page is not mapped until it is written.
		pages = append(pages, page)
	}
	return pages
})
