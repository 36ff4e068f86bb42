//go:build !enclave

package fileengine

import (
	"math/bits"

	"golang.org/x/sys/unix"
)

// canMap reports whether files may be mapped. A 32-bit process has too little address space,
// and a validated module may hash in C, where a fault cannot be caught.
func canMap() bool { return bits.UintSize == 64 && !standardIsValidated() }

// mapRange maps length bytes of the file from offset. It returns nil if it cannot.
func (h handle) mapRange(offset int64, length int) []byte {
	mapping, _ := unix.Mmap(int(h), offset, length, unix.PROT_READ, unix.MAP_SHARED)
	return mapping
}

func unmapRange(mapping []byte) { unix.Munmap(mapping) }

// willNeed starts reading the bytes from start to end into the page cache. Linux cuts a
// request short at the device's read-ahead, so it asks in steps of the usual one.
func (h handle) willNeed(start, end int64) {
	const step = 128 << 10
	for ; start < end && unix.Fadvise(int(h), start, step, unix.FADV_WILLNEED) == nil; start += step {
	}
}
