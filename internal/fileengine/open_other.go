//go:build !unix

package fileengine

import (
	"io"
	"io/fs"
	"math"
	"os"
	"slices"
)

// openLocal opens t's path, which must lead to a regular file that is not among skip.
func (t *task) openLocal(skip []fs.FileInfo) error {
	info, err := os.Stat(t.Name)
	if err == nil {
		err = CheckRegular(info.Mode())
	}
	if err != nil {
		return err
	}
	if slices.ContainsFunc(skip, func(other fs.FileInfo) bool { return os.SameFile(info, other) }) {
		return ErrSkipped
	}
	f, err := os.Open(t.Name)
	if err == nil {
		t.setInput(f)
		t.file = f
		t.opened, err = currentVersion(f)
	}
	return err
}

func currentVersion(input io.Reader) (version, error) { return statVersion(input.(fs.File)) }

// freeDescriptors returns a large number, because these systems have no small limit.
func freeDescriptors() int { return math.MaxInt }
