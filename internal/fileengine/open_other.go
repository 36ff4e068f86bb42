//go:build !unix

package fileengine

import (
	"errors"
	"io/fs"
	"os"
)

// openAny opens a file of any kind. Its error does not repeat path, which callers add.
func openAny(path string) (file, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	return f, nil
}

// openRegular opens a regular file that is not among skip, and returns its size.
func openRegular(path string, skip []fs.FileInfo) (f file, size int64, err error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, 0, errors.Unwrap(err)
	}
	if err := CheckRegular(info.Mode()); err != nil {
		return nil, 0, err
	}
	for _, other := range skip {
		if os.SameFile(info, other) {
			return nil, 0, ErrSkipped
		}
	}
	f, err = openAny(path)
	return f, info.Size(), err
}

// descriptorsAreFree returns true, because these systems have no small limit on open files.
func descriptorsAreFree(count int) bool { return true }
