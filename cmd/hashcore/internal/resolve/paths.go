package resolve

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// RealPath returns path from the root and without links, as far as that can be found out.
func RealPath(path string) string {
	if !filepath.IsAbs(path) {
		if workingDir, err := os.Getwd(); err == nil {
			path = Base(workingDir).Path(path)
		}
	}
	if real, err := filepath.EvalSymlinks(path); err == nil {
		return real
	}
	return path
}

// maxCachedBytes bounds the memory of a folderCache.
const maxCachedBytes = 1 << 20

// A folderCache remembers the real paths of folders, by their paths as written.
type folderCache struct {
	real  map[string]string
	bytes int
}

// canonicalPath returns path with the links in its folders followed, but not a link at its end.
// A second link to a file is a name of its own, for which a list needs a line of its own.
func (c *folderCache) canonicalPath(path string) string {
	dir, name := filepath.Split(path)
	return c.realFolder(dir) + name
}

// realFolder returns the real path of dir, with a separator at its end. dir is empty or ends in a
// separator. A folder that does not exist keeps its spelling, so "none/../" is not taken for "./".
func (c *folderCache) realFolder(dir string) string {
	const separator = string(filepath.Separator)
	if real, ok := c.real[dir]; ok {
		return real
	}
	path := strings.TrimRight(dir, "/"+separator)
	parent, name := filepath.Split(path)
	var real string
	switch info, err := os.Lstat(path); {
	case name != "" && name != "." && name != ".." && err == nil && info.Mode().Type() == fs.ModeDir:
		real = c.realFolder(parent) + name + separator // One look-up is enough for the usual case.
	case name != "" && err != nil:
		real = dir
	default:
		real = strings.TrimSuffix(RealPath(dir+"."), separator) + separator
	}
	if c.real == nil || c.bytes > maxCachedBytes {
		c.real, c.bytes = make(map[string]string), 0
	}
	c.real[strings.Clone(dir)] = real
	c.bytes += len(dir) + len(real)
	return real
}

// A FileSet is a set of files, each of which may be added and found by any path that leads to it.
// The zero FileSet is empty and ready to use.
type FileSet struct {
	folders folderCache
	paths   map[string][]string // canonical paths, by their form in lower case and NFC
	open    []fs.FileInfo       // files whose paths are not known
	parent  *FileSet            // may be nil; its paths count too
}

// Layer returns a set that starts with the files of s, and that can grow without changing s.
// Several goroutines may each use a layer of s, as long as s itself does not change.
func (s *FileSet) Layer() *FileSet { return &FileSet{open: slices.Clip(s.open), parent: s} }

// Add adds the file at path.
func (s *FileSet) Add(path string) {
	if s.paths == nil {
		s.paths = make(map[string][]string)
	}
	if canonical, folded := s.keys(path); !slices.Contains(s.paths[folded], canonical) {
		s.paths[folded] = append(s.paths[folded], canonical)
	}
}

// AddWithTarget adds the file at path and, if that is a link, the file that it leads to.
func (s *FileSet) AddWithTarget(path string) {
	s.Add(path)
	s.Add(RealPath(path))
}

// AddOpen adds the open file that info describes, under all its names. It ignores a nil info.
func (s *FileSet) AddOpen(info fs.FileInfo) {
	if info != nil {
		s.open = append(s.open, info)
	}
}

// Contains reports whether the file at path is in s.
func (s *FileSet) Contains(path string) bool {
	canonical, folded := s.keys(path)
	var spellings []string
	for layer := s; layer != nil; layer = layer.parent {
		spellings = append(spellings, layer.paths[folded]...)
	}
	if slices.Contains(spellings, canonical) {
		return true
	}
	if s.open == nil && spellings == nil {
		return false
	}
	info, err := os.Lstat(path)
	isSameFile := func(other fs.FileInfo) bool { return os.SameFile(info, other) }
	// Some file systems take names that differ in case or in normal form for the same name.
	isOtherSpelling := func(path string) bool {
		other, err := os.Lstat(path)
		return err == nil && isSameFile(other)
	}
	return err == nil && (slices.ContainsFunc(s.open, isSameFile) || slices.ContainsFunc(spellings, isOtherSpelling))
}

func (s *FileSet) keys(path string) (canonical, folded string) {
	canonical = s.folders.canonicalPath(path)
	return canonical, strings.ToLower(norm.NFC.String(canonical))
}
