//go:build unix

package filehash

import (
	"io"
	"io/fs"
	"syscall"
)

// A descriptor is an open regular file. os.Open would spend five more system calls on finding out
// that it cannot be polled, which is more than all the others that a small file needs.
type descriptor int

func openRegular(path string) (io.ReadCloser, error) {
	for {
		fd, err := syscall.Open(path, syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
		if err != syscall.EINTR {
			return descriptor(fd), err
		}
	}
}

// openSeen is the short way to open a file that was regular a moment ago. It returns nil for
// anything out of the ordinary, which the long way then sorts out.
func openSeen(path string, output fs.FileInfo) (f io.ReadCloser, size int64) {
	// Should the file have become a FIFO or a terminal, opening it must neither wait nor attach it.
	fd, err := syscall.Open(path, syscall.O_RDONLY|syscall.O_CLOEXEC|syscall.O_NONBLOCK|syscall.O_NOCTTY, 0)
	if err != nil {
		return nil, 0
	}
	var stat syscall.Stat_t
	if syscall.Fstat(fd, &stat) != nil || stat.Mode&syscall.S_IFMT != syscall.S_IFREG ||
		output != nil && output.Sys().(*syscall.Stat_t).Ino == stat.Ino {
		syscall.Close(fd)
		return nil, 0
	}
	return descriptor(fd), stat.Size
}

func (d descriptor) Read(p []byte) (int, error) {
	for {
		n, err := syscall.Read(int(d), p)
		switch {
		case err == syscall.EINTR:
			continue
		case err != nil:
			return 0, err
		case n == 0:
			return 0, io.EOF
		}
		return n, nil
	}
}

func (d descriptor) Close() error { return syscall.Close(int(d)) }

// spareFiles returns how many files the workers may hold open.
func spareFiles() int {
	// For the standard streams, the runtime, a list or folder, a FIFO, and what was inherited.
	const reserved = 16
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit) != nil {
		return maxWorkers * lanes
	}
	return max(int(min(limit.Cur, 1<<20))-reserved, 1)
}
