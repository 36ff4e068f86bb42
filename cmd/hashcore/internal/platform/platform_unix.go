//go:build unix && !aix

// Package platform has the calls on files that differ from one system to another.
package platform

import (
	"io/fs"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

const (
	// FolderFlags open a folder. They keep one that has become a FIFO from holding up the caller,
	// and spare the system calls that os.Open spends on finding that a folder cannot be polled.
	FolderFlags = os.O_RDONLY | unix.O_DIRECTORY | unix.O_NONBLOCK
	// AppendFlags open a file to read it, append to it and truncate it.
	AppendFlags = os.O_RDWR | os.O_APPEND
)

// TryLock locks file until it is closed, and returns false if another program holds the lock.
// On a file system without locks it returns true.
func TryLock(file *os.File) bool {
	return unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB) != unix.EWOULDBLOCK
}

// FileNumber returns the number by which its file system knows the file at path, or 0. info is from os.Lstat.
func FileNumber(path string, info fs.FileInfo) uint64 { return info.Sys().(*syscall.Stat_t).Ino }
