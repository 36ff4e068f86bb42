package resolve

import (
	"io/fs"
	"os"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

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
	s.Add(realPath(path))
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

// keys returns the canonical form of path, and that form in lower case and NFC.
func (s *FileSet) keys(path string) (canonical, folded string) {
	canonical = s.folders.canonicalPath(path)
	return canonical, strings.ToLower(norm.NFC.String(canonical))
}
