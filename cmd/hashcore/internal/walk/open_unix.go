//go:build unix

package walk

import (
	"os"
	"syscall"
)

// openFolder opens the folder at path, without the system calls that os.Open spends on finding
// that it cannot be polled. O_DIRECTORY keeps a folder that has become a FIFO from holding up the walk.
func openFolder(path string) (*os.File, error) {
	for {
		fd, err := syscall.Open(path, syscall.O_RDONLY|syscall.O_DIRECTORY|syscall.O_CLOEXEC, 0)
		if err == nil {
			return os.NewFile(uintptr(fd), path), nil
		}
		if err != syscall.EINTR {
			return nil, err
		}
	}
}
