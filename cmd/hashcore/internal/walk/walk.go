// Package walk lists the files under a folder in sorted order.
package walk

import (
	"errors"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/hashcore/hashcore/cmd/hashcore/internal/platform"
	"github.com/hashcore/hashcore/internal/fileengine"
)

// ErrNotRegular comes with each name that a walk skips. Reading a FIFO or a device might never end, and
// a link to a folder might lead in a circle.
var ErrNotRegular = errors.New("skipped: not a regular file")

// A Walker holds the settings for listing the files under a folder.
type Walker struct {
	Exclude []Pattern
	// Path returns the path at which the system finds name.
	Path func(name string) string
}

// Files yields the regular files, and links to them, under root, in the byte order of their
// names. A name comes with an error if it was skipped or could not be listed.
func (w Walker) Files(root string) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) { w.walkFolder(root, len(withSlash(root)), yield) }
}

// withSlash returns dir with a slash at its end. Unlike filepath.Join, it keeps the spelling that
// the user gave, and it uses the forward slash, so that a list can be checked on every system.
func withSlash(dir string) string {
	if os.IsPathSeparator(dir[len(dir)-1]) || len(dir) == 2 && filepath.VolumeName(dir) == dir { // On Windows, C: and C:/ differ.
		return dir
	}
	return dir + "/"
}

// walkFolder walks dir, of which the first rootLen bytes name the root, and reports whether to go on.
func (w Walker) walkFolder(dir string, rootLen int, yield func(string, error) bool) bool {
	entries, err := readFolder(w.Path(dir))
	if err != nil {
		return yield(dir, err)
	}
	slices.SortFunc(entries, func(a, b entry) int { return strings.Compare(a.key, b.key) })

	prefix := withSlash(dir)
	for _, e := range entries {
		name, more := prefix+strings.TrimSuffix(e.key, "/"), true
		switch {
		case slices.ContainsFunc(w.Exclude, func(p Pattern) bool { return p.matches(name, name[rootLen:], e.kind.IsDir()) }):
		case e.kind.IsDir():
			more = w.walkFolder(name, rootLen, yield)
		case e.kind.IsRegular():
			more = yield(name, nil)
		default: // On Windows, a file in the cloud and a junction to a folder have the same kind.
			more = yield(name, checkLeadsToFile(w.Path(name)))
		}
		if !more {
			return false
		}
	}
	return true
}

// An entry is one name in a folder.
type entry struct {
	// key is the name, with a slash after it for a folder. Sorting each folder by key gives the
	// order of whole paths: "a.txt" comes before "a/b".
	key  string
	kind fs.FileMode
}

// readFolder returns the entries of dir, unsorted. It needs a third of os.ReadDir's memory.
func readFolder(dir string) (entries []entry, err error) {
	f, err := os.OpenFile(dir, platform.FolderFlags, 0)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	for {
		const entriesPerRead = 1024
		found, err := f.ReadDir(entriesPerRead)
		for _, d := range found {
			e := entry{d.Name(), d.Type()}
			if d.IsDir() {
				e.key += "/"
			}
			entries = append(entries, e)
		}
		if err == io.EOF {
			return entries, nil
		}
		if err != nil {
			return nil, err
		}
	}
}

// checkLeadsToFile returns nil if path leads to a regular file, and ErrNotRegular if it leads to anything else or to nothing.
func checkLeadsToFile(path string) error {
	info, err := os.Stat(path)
	switch {
	case err == nil && fileengine.IsFile(info.Mode()):
		return nil
	case err == nil:
		return ErrNotRegular
	case errors.Is(err, syscall.ELOOP):
		// The system says the same of a long chain that does end in a file.
		if _, loops := filepath.EvalSymlinks(path); loops != nil {
			return ErrNotRegular
		}
	case errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR):
		// Unless the link itself has vanished, it dangles.
		if _, gone := os.Lstat(path); gone == nil {
			return ErrNotRegular
		}
	}
	return err
}
