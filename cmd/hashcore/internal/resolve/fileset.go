package resolve

import (
	"encoding/binary"
	"hash/maphash"
	"io/fs"
	"os"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/hashcore/hashcore/cmd/hashcore/internal/platform"
)

// A FileSet is a set of files, each of which may be added and found by any path that leads to it.
// It keeps hashes in place of paths, to save memory. The zero FileSet is empty and ready to use.
type FileSet struct {
	folders folderCache
	keys    map[fileKey]struct{}
	open    []fs.FileInfo        // files whose paths are not known
	below   map[fileKey]struct{} // the keys of the set that this one is a layer of
}

// A fileKey is a keyed hash of a path and a file's number. Each file has a key for its canonical path
// alone. Some file systems take names that differ in case or in normal form for the same name, so it
// has a second key for its number, with that path in lower case and NFC.
type fileKey [12]byte

func newFileKey(path string, number uint64) (key fileKey) {
	binary.LittleEndian.PutUint64(key[:], maphash.String(seeds[0], path)^number)
	binary.LittleEndian.PutUint32(key[8:], uint32(maphash.String(seeds[1], path)))
	return key
}

// Layer returns a set that starts with the files of s, and that can grow without changing s.
// Several goroutines may each use a layer of s, as long as s itself does not change.
func (s *FileSet) Layer() *FileSet { return &FileSet{open: slices.Clip(s.open), below: s.keys} }

// Add adds the file at path, and reports whether it is new to s. info is from os.Lstat, or nil if the caller has none.
func (s *FileSet) Add(path string, info fs.FileInfo) (isNew bool) {
	canonical := s.folders.canonicalPath(path)
	if !s.addKey(newFileKey(canonical, 0)) {
		return false
	}
	if info == nil {
		if info, _ = os.Lstat(path); info == nil {
			return true
		}
	}
	if number := platform.FileNumber(path, info); number != 0 && !s.addKey(newFileKey(strings.ToLower(norm.NFC.String(canonical)), number)) {
		return false
	}
	if s.open != nil && info.Mode().Type() == fs.ModeSymlink {
		info, _ = os.Stat(path)
	}
	return !slices.ContainsFunc(s.open, func(other fs.FileInfo) bool { return os.SameFile(info, other) })
}

func (s *FileSet) addKey(key fileKey) (isNew bool) {
	if s.keys == nil {
		s.keys = make(map[fileKey]struct{})
	}
	before := len(s.keys)
	if _, isBelow := s.below[key]; !isBelow {
		s.keys[key] = struct{}{}
	}
	return len(s.keys) > before
}

// AddOpen adds the open file that info describes, under all its names and links. A nil info matches no file.
func (s *FileSet) AddOpen(info fs.FileInfo) { s.open = append(s.open, info) }
