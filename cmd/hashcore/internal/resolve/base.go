// Package resolve finds the files that names stand for, and tells when two paths are one file.
package resolve

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Stdin is the name that stands for standard input.
const Stdin = "-"

// A Base is the folder that names are relative to. The empty Base is the working directory.
type Base string

// Path returns the path at which the system finds name. It does not use filepath.Join, which
// would shorten "link/.." to "." although the two are different folders.
func (b Base) Path(name string) string {
	if b == "" || name == "" || name == Stdin || os.IsPathSeparator(name[0]) || filepath.VolumeName(name) != "" {
		return name
	}
	return string(b) + "/" + name
}

// Exists reports whether a file has this name, or may have it in a folder that cannot be searched.
func (b Base) Exists(name string) bool {
	_, err := os.Lstat(b.Path(name))
	return mayExist(err)
}

func mayExist(lstatErr error) bool { return lstatErr == nil || errors.Is(lstatErr, fs.ErrPermission) }

// Contains reports whether name, as it is written, stays inside b. The empty Base contains every name.
func (b Base) Contains(name string) bool { return b == "" || filepath.IsLocal(name) }

// nameBesideList returns the name, relative to b, of the file at path, which lies beside its list.
// For a list outside b it returns the name of the file that is called the same in b, because to
// verify another copy than the one that the user asked for would be a false success.
func (b Base) nameBesideList(path string) string {
	if b == "" {
		return path
	}
	dir, name := filepath.Split(path)
	if relative, err := filepath.Rel(realPath(string(b)), realPath(dir+".")); err == nil && filepath.IsLocal(relative) {
		name = filepath.Join(relative, name)
	}
	if name == Stdin {
		return "./" + name
	}
	return name
}
