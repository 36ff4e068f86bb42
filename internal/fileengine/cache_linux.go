//go:build !enclave

package fileengine

import (
	"math/bits"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"

	"github.com/hashcore/hashcore/internal/digest"
)

// canMap reports whether files may be mapped. A 32-bit process has too little address space,
// and a validated module may hash in C, where a fault cannot be caught.
var canMap = sync.OnceValue(func() bool { return bits.UintSize == 64 && !digest.StandardIsValidated() })

// mapRange maps length bytes of f from offset, or returns nil.
func mapRange(f localFile, offset int64, length int) []byte {
	mapping, _ := unix.Mmap(int(f.Fd()), offset, length, unix.PROT_READ, unix.MAP_SHARED)
	return mapping
}

func unmapRange(mapping []byte) { unix.Munmap(mapping) }

// A disk is the storage that a run reads from.
type disk struct {
	turn   sync.Mutex  // is held while a file is read ahead
	isSlow atomic.Bool // a read has taken 5 ms, about as long as a seek
}

// prefetch starts reading the bytes of f from start to end into the page cache, with no other
// file's requests between them, unless the first checkInterval bytes seem cached. Until a read
// has been slow it leaves that to Linux, which is faster, and reports whether start was uncached.
func (d *disk) prefetch(f localFile, start, end int64) (started, uncached bool) {
	if file, ok := f.(*os.File); ok { // A stopping run may close it. Control keeps its descriptor open.
		conn, _ := file.SyscallConn()
		conn.Control(func(fd uintptr) { started, uncached = d.prefetch(handle(fd), start, end) })
		return started, uncached
	}
	fd, oneByte := int(f.Fd()), [][]byte{{0}}
	if began := time.Now(); !d.isSlow.Load() {
		_, err := unix.Preadv2(fd, oneByte, start, unix.RWF_NOWAIT)
		if err != nil {
			f.ReadAt(oneByte[0], start)
		}
		if err == nil || time.Since(began) < 5*time.Millisecond {
			return false, err == unix.EAGAIN
		}
		d.isSlow.Store(true)
	}
	d.turn.Lock()
	defer d.turn.Unlock()
	if _, err := unix.Preadv2(fd, oneByte, min(start+checkInterval, end)-1, unix.RWF_NOWAIT); err == nil {
		return false, false
	}
	// Linux cuts a request short at the device's read-ahead, so ask in steps of the usual one.
	for step := int64(128 << 10); start < end && unix.Fadvise(fd, start, step, unix.FADV_WILLNEED) == nil; {
		start += step
	}
	return true, false
}
