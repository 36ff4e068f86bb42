package verified

import (
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// An openFile is a listed file of a [fileSystem]. Like an os.File, it may be used and closed
// from several goroutines at once.
type openFile struct {
	name   string
	source hostFile
	closed atomic.Bool

	mutex  sync.Mutex // guards the offset and the window of reader
	reader reader
}

func (f *openFile) Stat() (fs.FileInfo, error) {
	return fileInfo{name: f.name, size: f.reader.file.Size(), mode: fileMode}, nil
}

func (f *openFile) Read(p []byte) (int, error) {
	if f.closed.Load() {
		return 0, f.report("read", fs.ErrClosed)
	}
	f.mutex.Lock()
	defer f.mutex.Unlock()
	n, err := f.reader.Read(p)
	return n, f.report("read", err)
}

func (f *openFile) ReadAt(p []byte, offset int64) (int, error) {
	if f.closed.Load() {
		return 0, f.report("read", fs.ErrClosed)
	}
	n, err := f.reader.file.ReadAt(p, offset)
	return n, f.report("read", err)
}

func (f *openFile) Seek(offset int64, whence int) (int64, error) {
	if f.closed.Load() {
		return 0, f.report("seek", fs.ErrClosed)
	}
	f.mutex.Lock()
	defer f.mutex.Unlock()
	offset, err := f.reader.Seek(offset, whence)
	return offset, f.report("seek", err)
}

func (f *openFile) Close() error {
	if f.closed.Swap(true) {
		return f.report("close", fs.ErrClosed)
	}
	err := f.source.Close() // This comes before the lock, because it may end a blocked Read.
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.reader.releaseWindow()
	if err != nil {
		return failure("close", f.name, err)
	}
	return nil
}

// report adds op and f's name to an error of f's File or reader. It returns io.EOF unchanged,
// because those two give it only at the true end of the file.
func (f *openFile) report(op string, err error) error {
	if err == nil || err == io.EOF {
		return err
	}
	return failure(op, f.name, err)
}

// An openFolder is a folder of a [fileSystem]. The host has no part in it.
type openFolder struct {
	name   string
	unread []fs.DirEntry
}

func (f *openFolder) Stat() (fs.FileInfo, error) {
	return fileInfo{name: f.name, mode: folderMode}, nil
}
func (f *openFolder) Close() error { return nil }

func (f *openFolder) Read([]byte) (int, error) {
	return 0, &fs.PathError{Op: "read", Path: f.name, Err: errors.New("is a folder")}
}

func (f *openFolder) ReadDir(count int) ([]fs.DirEntry, error) {
	if count > 0 && len(f.unread) == 0 {
		return nil, io.EOF
	}
	if count <= 0 || count > len(f.unread) {
		count = len(f.unread)
	}
	entries := slices.Clone(f.unread[:count])
	f.unread = f.unread[count:]
	return entries, nil
}

// A dirEntry is a file or folder of a [fileSystem], by its full name.
type dirEntry struct {
	fsys *fileSystem
	name string
}

func (e dirEntry) Name() string               { return path.Base(e.name) }
func (e dirEntry) IsDir() bool                { return e.fsys.files[e.name] == nil }
func (e dirEntry) Info() (fs.FileInfo, error) { return fs.Stat(e.fsys, e.name) }
func (e dirEntry) String() string             { return fs.FormatDirEntry(e) }

func (e dirEntry) Type() fs.FileMode {
	if e.IsDir() {
		return fs.ModeDir
	}
	return 0
}

const (
	fileMode   fs.FileMode = 0o444
	folderMode fs.FileMode = 0o555 | fs.ModeDir
)

// A fileInfo describes a file or folder of a [fileSystem], by its full name.
type fileInfo struct {
	name string
	size int64
	mode fs.FileMode
}

func (i fileInfo) Name() string       { return path.Base(i.name) }
func (i fileInfo) Size() int64        { return i.size }
func (i fileInfo) Mode() fs.FileMode  { return i.mode }
func (i fileInfo) ModTime() time.Time { return time.Time{} }
func (i fileInfo) IsDir() bool        { return i.mode.IsDir() }
func (i fileInfo) Sys() any           { return nil }
func (i fileInfo) String() string     { return fs.FormatFileInfo(i) }
