// Package safefile replaces a file's content in one step. After an interrupt, a crash or a full
// disk, the file holds either all of its old content or all of the new.
package safefile

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
)

var (
	errNotRegular  = errors.New("not a regular file")
	errChanged     = errors.New("another program has changed it meanwhile")
	errInterrupted = errors.New("interrupted")
)

// A Snapshot is a file as it was when Read read it.
type Snapshot struct {
	Content []byte

	path string      // with links followed, so that a link to the file stays a link
	info fs.FileInfo // nil if the file did not exist
}

// Read reads the regular file at path, which must be writable. If there is no such file, the
// Snapshot is empty, but the file's folder must exist.
func Read(path string) (*Snapshot, error) {
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		dir, _ := filepath.Split(path)
		_, err := os.Stat(dir + ".")
		return &Snapshot{path: path}, err
	}
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, errNotRegular
	}
	// A rename needs no permission to write to the file, so this is what protects a read-only one.
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content, err := io.ReadAll(file)
	return &Snapshot{content, path, info}, err
}

// Exists reports whether the file existed when it was read.
func (s *Snapshot) Exists() bool { return s.info != nil }

// Replace writes content to a new file in the same folder, and renames that over the old one.
// It fails if the old file has changed since it was read. After an error the old file is untouched.
func (s *Snapshot) Replace(content []byte) (err error) {
	// A signal must not end the process while the temporary file exists.
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	defer signal.Stop(signals)

	dir, _ := filepath.Split(s.path)
	temporary := dir + ".hashcore-" + rand.Text()
	defer func() {
		if err != nil {
			os.Remove(temporary)
		}
	}()
	if err := s.writeLikeOriginal(temporary, content); err != nil {
		return err
	}
	if len(signals) > 0 {
		return errInterrupted
	}
	if !s.isCurrent() {
		return errChanged
	}
	return os.Rename(temporary, s.path)
}

// writeLikeOriginal creates a file at path with content, and with the old file's permissions and owner.
func (s *Snapshot) writeLikeOriginal(path string, content []byte) error {
	permissions := fs.FileMode(0o666)
	if s.Exists() {
		permissions = s.info.Mode().Perm()
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, permissions)
	if err != nil {
		return err
	}
	if s.Exists() {
		// Not every user may give a file away, and not every file system has permissions.
		copyOwner(file, s.info)
		file.Chmod(permissions)
	}
	_, err = file.Write(content)
	return cmp.Or(err, file.Sync(), file.Close())
}

// isCurrent reports whether the file is still as it was when it was read.
func (s *Snapshot) isCurrent() bool {
	now, err := os.Lstat(s.path)
	if !s.Exists() {
		return errors.Is(err, fs.ErrNotExist)
	}
	return err == nil && os.SameFile(now, s.info) && now.Size() == s.info.Size() && now.ModTime().Equal(s.info.ModTime())
}
