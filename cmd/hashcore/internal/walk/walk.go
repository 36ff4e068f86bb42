// Package walk lists the files under a folder in sorted order and in bounded memory.
package walk

import (
	"errors"
	"io/fs"
	"iter"
	"os"
)

// ErrNotRegular marks what a walk passes over. Reading a FIFO or a device might never end, and
// a link to a folder might lead in a circle.
var ErrNotRegular = errors.New("skipped: not a regular file")

const (
	// namesBudget is the memory for the names of all the folders that are being walked.
	namesBudget = 16 << 20
	// minBudget keeps a folder moving when those above it have used up the budget.
	minBudget = 32 << 10
)

// Files yields the regular files, and links to them, under root, in the byte order of their
// paths. A path comes with an error if it was passed over or could not be listed.
func Files(root string) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) { folder(root, namesBudget, yield) }
}

// folder walks dir, and reports whether to go on.
func folder(dir string, budget int, yield func(string, error) bool) bool {
	// Not filepath.Join: paths keep the spelling they were given, and a list with forward
	// slashes can be checked on every system.
	prefix := dir
	if !os.IsPathSeparator(dir[len(dir)-1]) {
		prefix += "/"
	}
	for after := ""; ; {
		p, err := readPage(dir, after, max(budget*3/4, minBudget))
		if err != nil {
			return yield(dir, err)
		}
		for _, e := range p.entries {
			if !visit(prefix+e.name(), e.kind, budget-p.size, yield) {
				return false
			}
		}
		if p.end == "" {
			return true
		}
		after = p.end
	}
}

func visit(path string, kind fs.FileMode, budget int, yield func(string, error) bool) bool {
	if kind.IsDir() {
		return folder(path, budget, yield)
	}
	if !kind.IsRegular() {
		info, err := os.Stat(path)
		if errors.Is(err, fs.ErrPermission) {
			return yield(path, err)
		}
		if err != nil || !info.Mode().IsRegular() {
			return yield(path, ErrNotRegular)
		}
	}
	return yield(path, nil)
}
