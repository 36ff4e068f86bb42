// Package listfile appends to a list in place. The list stays the same file, so it keeps its
// owner, permissions, attributes and links, and its old bytes are never written again.
package listfile

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"sync"
	"time"

	"github.com/hashcore/hashcore/cmd/hashcore/internal/platform"
	"github.com/hashcore/hashcore/internal/fileengine"
)

var (
	errChanged  = errors.New("another program has changed it meanwhile")
	errReplaced = errors.New("another program has replaced or removed it meanwhile, so it may lack the new lines")
)

// A File is an open list that no other File, in any process, appends to.
type File struct {
	Info fs.FileInfo // from the time when it was locked

	file  *os.File
	size  int64 // after the last Append
	isNew bool
}

// Open opens the regular file at path, which must be writable, or creates it.
// If another File has it open, Open calls onWait once, and waits until that one is closed.
func Open(path string, onWait func()) (*File, error) {
	for onWait, absences := sync.OnceFunc(onWait), 0; ; time.Sleep(50 * time.Millisecond) {
		file, err := os.OpenFile(path, platform.AppendFlags|os.O_CREATE|os.O_EXCL, 0o666)
		isNew := err == nil
		if errors.Is(err, fs.ErrExist) {
			file, err = os.OpenFile(path, platform.AppendFlags, 0)
			if errors.Is(err, fs.ErrNotExist) && absences < 3 {
				absences++ // Another update has just removed the file or, if this goes on, it is a dangling link.
				continue
			}
		}
		if err != nil {
			return nil, err
		}
		isLocked := platform.TryLock(file)
		info, err := file.Stat()
		if err == nil && !fileengine.IsFile(info.Mode()) {
			err = fileengine.ErrNotRegular
		}
		// The update that held the lock until just now may have removed the file.
		if _, statErr := os.Stat(path); isLocked && err == nil && !errors.Is(statErr, fs.ErrNotExist) {
			return &File{Info: info, file: file, size: info.Size(), isNew: isNew}, nil
		}
		if file.Close(); err != nil {
			return nil, err
		}
		onWait()
	}
}

// Content returns a new reader of the bytes that the list had when it was locked.
func (f *File) Content() *io.SectionReader { return io.NewSectionReader(f.file, 0, f.Info.Size()) }

// Append adds lines to the list in one write. If that fails, it removes the part that was written.
func (f *File) Append(lines []byte) error {
	if err := f.seekEnd(); err != nil {
		return err
	}
	if _, err := f.file.Write(lines); err != nil {
		f.file.Truncate(f.size) // If this fails too, so does Close, since the size is wrong.
		return err
	}
	f.size += int64(len(lines))
	return nil
}

// seekEnd moves to the end of the list. It fails if a program that ignores the lock has changed the size.
func (f *File) seekEnd() error {
	size, err := f.file.Seek(0, io.SeekEnd)
	if err == nil && size != f.size {
		return errChanged
	}
	return err
}

// Close writes the list to the disk and unlocks it. It fails unless the list's path still names it.
// If hasFailed is set, Close removes a list that Open created and that is still empty, before another update can add to it.
func (f *File) Close(hasFailed bool) error {
	err := cmp.Or(f.file.Sync(), f.seekEnd())
	if now, statErr := os.Stat(f.file.Name()); statErr != nil || !os.SameFile(now, f.Info) {
		err = errReplaced
	}
	if err == nil && hasFailed && f.isNew && f.size == 0 && os.Remove(f.file.Name()) != nil {
		defer os.Remove(f.file.Name()) // Windows removes only a file that nobody has open.
	}
	return cmp.Or(err, f.file.Close())
}
