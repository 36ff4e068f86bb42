//go:build !enclave

package fileengine

import (
	"math/bits"

	"golang.org/x/sys/unix"
)

// canMap reports whether files may be mapped. A 32-bit process has too little address space,
// and a validated module may hash in C, where a fault cannot be caught.
func canMap() bool { return bits.UintSize == 64 && !standardIsValidated() }

// mapRange maps length bytes of f from offset, or returns nil. A goroutine that waits for the
// disk in a page fault holds up the garbage collector, so it first waits in a read of the last byte.
func mapRange(f localFile, offset int64, length int) (mapping []byte) {
	if _, err := f.ReadAt(make([]byte, 1), offset+int64(length)-1); err == nil {
		mapping, _ = unix.Mmap(int(f.Fd()), offset, length, unix.PROT_READ, unix.MAP_SHARED)
	}
	return mapping
}

func unmapRange(mapping []byte) { unix.Munmap(mapping) }

// willNeed starts reading the bytes from start to end into the page cache. Linux cuts a
// request short at the device's read-ahead, so it asks in steps of the usual one.
func willNeed(f localFile, start, end int64) {
	const step = 128 << 10
	for fd := int(f.Fd()); start < end && unix.Fadvise(fd, start, step, unix.FADV_WILLNEED) == nil; {
		start += step
	}
}
