// Package resolve finds the files that names stand for, and tells when two paths are one file.
package resolve

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/hashcore/hashcore/cmd/hashcore/internal/checklist"
)

// Stdin is the name that stands for standard input.
const Stdin = "-"

// A Base is the folder that names are relative to. The empty Base is the working directory.
type Base string

// Path returns the path at which the system finds name.
func (b Base) Path(name string) string {
	switch {
	case name == "" || name == Stdin:
		return name
	case b != "" && IsAbsolute(name):
		return Base("").Path(name)
	case runtime.GOOS == "windows":
		// After \\?\, Windows takes neither a slash nor a dot. And "C:" needs no separator after it.
		return filepath.Join(string(b), name)
	case b == "":
		return name
	}
	return string(b) + "/" + name // Join would shorten "link/.." to ".", although the two are different folders here.
}

// IsAbsolute reports whether name, which is not empty, starts at a root or names a drive, as C:name does.
func IsAbsolute(name string) bool {
	return os.IsPathSeparator(name[0]) || filepath.VolumeName(name) != ""
}

// IsUnder reports whether path leads to the folder dir or to something in it.
func IsUnder(path, dir string) bool {
	relative, err := filepath.Rel(RealPath(dir), RealPath(path))
	return err == nil && filepath.IsLocal(relative)
}

// Exists reports whether a file has this name, or may have it in a folder that cannot be searched.
func (b Base) Exists(name string) bool {
	_, err := os.Lstat(b.Path(name))
	return mayExist(err)
}

func mayExist(lstatErr error) bool { return lstatErr == nil || errors.Is(lstatErr, fs.ErrPermission) }

// Contains reports whether name, as it is written, stays inside b. The empty Base contains every name.
func (b Base) Contains(name string) bool { return b == "" || filepath.IsLocal(name) }

// writtenName returns line's name as written, relative to b. If the name was made from the path of
// a list outside b, it returns the name of the file that is called the same in b, because to
// verify another copy than the one that the user asked for would be a false success.
func (b Base) writtenName(line checklist.Line) string {
	if b == "" || !line.BesideList {
		return line.Name
	}
	dir, name := filepath.Split(line.Name)
	if relative, err := filepath.Rel(RealPath(string(b)), RealPath(dir+".")); err == nil && filepath.IsLocal(relative) {
		name = filepath.Join(relative, name)
	}
	if name == Stdin {
		return "./" + name
	}
	return name
}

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
	path := strings.TrimRightFunc(dir, func(r rune) bool { return r == '/' || r == filepath.Separator })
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
