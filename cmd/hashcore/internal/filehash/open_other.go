//go:build !unix

package filehash

import (
	"io"
	"io/fs"
	"os"
)

func openRegular(path string) (io.ReadCloser, error) { return os.Open(path) }

// openSeen returns nil, since these systems have no short way to open a file.
func openSeen(string, fs.FileInfo) (f io.ReadCloser, size int64) { return nil, 0 }

// spareFiles returns how many files the workers may hold open.
func spareFiles() int { return maxWorkers * lanes }
