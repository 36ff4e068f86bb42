//go:build unix

package fileengine

import (
	"cmp"
	"io"
	"io/fs"
	"sort"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/hashcore/hashcore/internal/cpu"
)

// A handle is the descriptor of an open file. The engine does not use os.Open, which spends
// more system calls on finding out that a file cannot be polled than a small file needs in all.
type handle int

// uninterrupted calls f again for as long as a signal interrupts it.
func uninterrupted(f func() (int, error)) (int, error) {
	for {
		if n, err := f(); err != unix.EINTR {
			return n, err
		}
	}
}

// openLocal opens path for t, which must lead to a regular file that is not among skip. Merely
// opening a FIFO or a device has effects, so it looks first, unless a listing has done that.
func (t *task) openLocal(path string, skip []fs.FileInfo) error {
	var stat unix.Stat_t
	if t.Kind != ListedFile {
		if err := statRegular(path, &stat); err != nil {
			return err
		}
	}
	// O_NONBLOCK keeps open from waiting if the path has just become a FIFO.
	h, err := openHandle(path, unix.O_NONBLOCK)
	if err == unix.EWOULDBLOCK && statRegular(path, &stat) == nil {
		// A file server holds a lease on the file, and has now been asked to give it up.
		h, err = openHandle(path, 0)
	}
	if err != nil {
		return err
	}
	t.setInput(h)
	if t.opened, err = h.stat(&stat); err != nil {
		return err
	}
	for _, info := range skip {
		if other, ok := info.Sys().(*syscall.Stat_t); ok && uint64(other.Dev) == uint64(stat.Dev) && other.Ino == stat.Ino {
			return ErrSkipped
		}
	}
	// A file with fewer 512-byte blocks than it needs may be a device's memory under /sys, or
	// have holes that a mapping would fill.
	t.file, t.mayMap = h, canMap() && int64(stat.Blocks)*512 >= stat.Size
	// Some file systems obey O_NONBLOCK in reads. An enclave's own does not, and refuses this call.
	unix.FcntlInt(h.Fd(), unix.F_SETFL, 0)
	return nil
}

func openHandle(path string, flags int) (handle, error) {
	fd, err := uninterrupted(func() (int, error) { return unix.Open(path, unix.O_RDONLY|unix.O_CLOEXEC|unix.O_NOCTTY|flags, 0) })
	return handle(fd), err
}

// statRegular fills in stat, and returns nil if path leads to a regular file.
func statRegular(path string, stat *unix.Stat_t) error {
	_, err := uninterrupted(func() (int, error) { return 0, unix.Stat(path, stat) })
	return cmp.Or(err, checkRegular(stat))
}

func checkRegular(stat *unix.Stat_t) error {
	switch stat.Mode & unix.S_IFMT {
	case unix.S_IFREG:
		return nil
	case unix.S_IFDIR:
		return unix.EISDIR
	}
	return ErrNotRegular
}

// stat fills in stat and returns the version, or an error unless h is a regular file.
func (h handle) stat(stat *unix.Stat_t) (version, error) {
	_, err := uninterrupted(func() (int, error) { return 0, unix.Fstat(int(h), stat) })
	return version{stat.Size, stat.Mtim.Nano()}, cmp.Or(err, checkRegular(stat))
}

func (h handle) Read(p []byte) (int, error) {
	n, err := uninterrupted(func() (int, error) { return unix.Read(int(h), p) })
	if n == 0 && err == nil {
		err = io.EOF
	}
	return max(n, 0), err
}

// ReadAt does not try again after a short read, because its callers then go on with Read.
func (h handle) ReadAt(p []byte, offset int64) (int, error) {
	n, err := uninterrupted(func() (int, error) { return unix.Pread(int(h), p, offset) })
	if n < len(p) && err == nil {
		err = io.ErrUnexpectedEOF
	}
	return max(n, 0), err
}

func (h handle) Seek(to int64, whence int) (int64, error) { return unix.Seek(int(h), to, whence) }
func (h handle) version() (version, error)                { return h.stat(new(unix.Stat_t)) }
func (h handle) Fd() uintptr                              { return uintptr(h) }

// Close never fails, because closing a file that was only read cannot lose anything.
func (h handle) Close() error {
	unix.Close(int(h))
	return nil
}

// freeDescriptors returns about how many more files the process can open. The system hands
// out the lowest free number, so it searches for where the numbers in use end.
func freeDescriptors() int {
	const plenty = 1 << 16
	var limit unix.Rlimit
	if cpu.Enclave || unix.Getrlimit(unix.RLIMIT_NOFILE, &limit) != nil || uint64(limit.Cur) >= plenty {
		return plenty // An enclave invents its limit.
	}
	return int(limit.Cur) - sort.Search(int(limit.Cur), func(fd int) bool {
		_, err := unix.FcntlInt(uintptr(fd), unix.F_GETFD, 0)
		return err != nil
	})
}
