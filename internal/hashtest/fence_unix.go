//go:build unix && !enclave

package hashtest

import (
	"os"
	"testing"

	"golang.org/x/sys/unix"
)

// NewFence returns a Fence of at least size bytes that lasts as long as the test.
func NewFence(t testing.TB, size int) Fence {
	page := os.Getpagesize()
	size = (size/page + 1) * page
	all, err := unix.Mmap(-1, 0, size+2*page, unix.PROT_NONE, unix.MAP_ANON|unix.MAP_PRIVATE)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { unix.Munmap(all) })
	inside := all[page : page+size]
	if err := unix.Mprotect(inside, unix.PROT_READ|unix.PROT_WRITE); err != nil {
		t.Fatal(err)
	}
	return inside
}
