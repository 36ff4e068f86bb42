//go:build unix && !enclave

package hashtest

import (
	"os"
	"testing"

	"golang.org/x/sys/unix"
)

// NewGuardedBuffer returns a GuardedBuffer of at least size bytes that lasts as long as the test.
func NewGuardedBuffer(t testing.TB, size int) GuardedBuffer { return mapGuarded(t, size, 1) }

// Overrun returns a slice of size bytes. Its first readable bytes are ordinary memory,
// and the rest fault when they are touched.
func Overrun(t testing.TB, readable, size int) []byte {
	b := mapGuarded(t, readable, size)
	return b[len(b)-readable:][:size:size]
}

// mapGuarded returns whole pages that hold at least size bytes. One guard page comes
// before them, and at least guardSize guarded bytes follow as the slice's spare capacity.
func mapGuarded(t testing.TB, size, guardSize int) []byte {
	page := os.Getpagesize()
	size = (size/page + 1) * page
	all, err := unix.Mmap(-1, 0, page+size+guardSize, unix.PROT_NONE, unix.MAP_ANON|unix.MAP_PRIVATE)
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
