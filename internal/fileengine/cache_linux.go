//go:build !enclave

package fileengine

import (
	"math/bits"
	"sync"

	"golang.org/x/sys/unix"
)

// canMap reports whether files may be mapped. A 32-bit process has too little address space,
// and a validated module may hash in C, where a fault cannot be caught.
func canMap() bool { return bits.UintSize == 64 && !standardIsValidated() }

// mapRange maps length bytes of f from offset, or returns nil.
func mapRange(f localFile, offset int64, length int) []byte {
	mapping, _ := unix.Mmap(int(f.Fd()), offset, length, unix.PROT_READ, unix.MAP_SHARED)
	return mapping
}

func unmapRange(mapping []byte) { unix.Munmap(mapping) }

// prefetch starts reading the bytes of f from start to end into the page cache, with no other
// file's requests between them. If the first checkInterval bytes seem cached, it returns false.
func prefetch(disk *sync.Mutex, f localFile, start, end int64) bool {
	disk.Lock()
	defer disk.Unlock()
	fd, last := int(f.Fd()), min(start+checkInterval, end)-1
	if _, err := unix.Preadv2(fd, [][]byte{{0}}, last, unix.RWF_NOWAIT); err == nil {
		return false
	}
	// Linux cuts a request short at the device's read-ahead, so ask in steps of the usual one.
	for step := int64(128 << 10); start < end && unix.Fadvise(fd, start, step, unix.FADV_WILLNEED) == nil; {
		start += step
	}
	return true
}
