//go:build !unix

package fileengine

import (
	"io/fs"
	"math"
	"os"
	"slices"
)

// openLocal opens path for t, which must lead to a regular file that is not among skip.
func (t *task) openLocal(path string, skip []fs.FileInfo) error {
	info, err := os.Stat(path)
	if err == nil {
		err = CheckRegular(info.Mode())
	}
	if err != nil {
		return err
	}
	if slices.ContainsFunc(skip, func(other fs.FileInfo) bool { return os.SameFile(info, other) }) {
		return ErrSkipped
	}
	f, err := os.Open(path)
	if err == nil {
		t.setInput(f)
		t.file = f
		t.opened, err = currentVersion(f)
	}
	return err
}

// freeDescriptors returns a large number, because these systems have no small limit.
func freeDescriptors() int { return math.MaxInt }
