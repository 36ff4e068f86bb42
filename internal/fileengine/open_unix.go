//go:build unix

package fileengine

import (
	"io"
	"io/fs"
	"os"
	"syscall"
)

// A descriptor is an open file. The engine does not use os.Open, which spends more system
// calls on finding out that a file cannot be polled than a small file needs in all.
type descriptor int

func openDescriptor(path string, flags int) (descriptor, error) {
	for {
		fd, err := syscall.Open(path, syscall.O_RDONLY|syscall.O_CLOEXEC|syscall.O_NOCTTY|flags, 0)
		if err != syscall.EINTR {
			return descriptor(fd), err
		}
	}
}

// openAny opens a file of any kind. For a FIFO, it waits for a writer.
func openAny(path string) (file, error) {
	d, err := openDescriptor(path, 0)
	if err != nil {
		return nil, err
	}
	return d, nil
}

// openRegular opens a regular file that is not among skip, and returns its size. It
// examines the file after opening it, so the answer holds even if path changes meanwhile.
func openRegular(path string, skip []fs.FileInfo) (f file, size int64, err error) {
	d, err := openDescriptor(path, syscall.O_NONBLOCK)
	if err == syscall.EWOULDBLOCK {
		// A file server holds a lease on the file, and has now been asked to give it up.
		if info, statErr := os.Stat(path); statErr == nil && info.Mode().IsRegular() {
			d, err = openDescriptor(path, 0)
		}
	}
	if err == syscall.ENXIO { // a socket, or a device without hardware
		err = ErrNotRegular
	}
	if err != nil {
		return nil, 0, err
	}
	if size, err = d.regularSize(skip); err != nil {
		d.Close()
		return nil, 0, err
	}
	return d, size, nil
}

func (d descriptor) regularSize(skip []fs.FileInfo) (int64, error) {
	var stat syscall.Stat_t
	err := syscall.Fstat(int(d), &stat)
	for err == syscall.EINTR {
		err = syscall.Fstat(int(d), &stat)
	}
	switch {
	case err != nil:
		return 0, err
	case stat.Mode&syscall.S_IFMT == syscall.S_IFDIR:
		return 0, syscall.EISDIR
	case stat.Mode&syscall.S_IFMT != syscall.S_IFREG:
		return 0, ErrNotRegular
	}
	for _, info := range skip {
		if other, ok := info.Sys().(*syscall.Stat_t); ok && other.Dev == stat.Dev && other.Ino == stat.Ino {
			return 0, ErrSkipped
		}
	}
	return stat.Size, nil
}

func (d descriptor) Read(p []byte) (int, error) {
	for {
		n, err := syscall.Read(int(d), p)
		switch {
		case err == syscall.EINTR:
			continue
		case err != nil:
			return 0, err
		case n == 0 && len(p) > 0:
			return 0, io.EOF
		}
		return n, nil
	}
}

func (d descriptor) ReadAt(p []byte, offset int64) (n int, err error) {
	for n < len(p) {
		got, err := syscall.Pread(int(d), p[n:], offset+int64(n))
		switch {
		case err == syscall.EINTR:
			continue
		case err != nil:
			return n, err
		case got == 0:
			return n, io.EOF
		}
		n += got
	}
	return n, nil
}

// Close never fails, because closing a file that was only read cannot lose anything.
func (d descriptor) Close() error {
	syscall.Close(int(d))
	return nil
}

// descriptorsAreFree reports whether the process can open count more files.
func descriptorsAreFree(count int) bool {
	for range count {
		d, err := openDescriptor(os.DevNull, 0)
		if err != nil {
			return !outOfDescriptors(err)
		}
		defer d.Close()
	}
	return true
}
