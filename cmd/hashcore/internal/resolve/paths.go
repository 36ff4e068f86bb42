package resolve

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// realPath returns path from the root and without links, as far as that can be found out.
func realPath(path string) string {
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
		real = strings.TrimSuffix(realPath(dir+"."), separator) + separator
	}
	if c.real == nil || c.bytes > maxCachedBytes {
		c.real, c.bytes = make(map[string]string), 0
	}
	c.real[strings.Clone(dir)] = real
	c.bytes += len(dir) + len(real)
	return real
}
