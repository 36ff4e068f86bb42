//go:build !unix

package fileengine

import (
	"io/fs"
	"math"
	"os"
	"slices"
)

// A handle is an open file.
type handle struct{ *os.File }

// openLocal opens a regular file that is not among skip. It always looks at the file first.
func openLocal(path string, _ bool, skip []fs.FileInfo) (*localFile, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if err := CheckRegular(info.Mode()); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(skip, func(other fs.FileInfo) bool { return os.SameFile(info, other) }) {
		return nil, ErrSkipped
	}
	f := new(localFile)
	if f.File, err = os.Open(path); err != nil {
		return nil, err
	}
	if f.version, err = f.currentVersion(); err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
}

func (h handle) currentVersion() (version, error) {
	info, err := h.Stat()
	if err != nil {
		return version{}, err
	}
	return versionOf(info), nil
}

// freeDescriptors returns a large number, because these systems have no small limit.
func freeDescriptors() int { return math.MaxInt }
