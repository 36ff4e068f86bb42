package verified

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"sync"
	"syscall"

	"github.com/hashcore/hashcore/internal/batch"
)

// A hostFile is an open file of the untrusted file system under a [fileSystem].
type hostFile interface {
	io.ReaderAt
	io.Closer
}

// openOnHost opens the regular file name of host, and returns it with the size that the host
// claims for it. It looks at the file first, because opening a FIFO would block.
func openOnHost(host fs.FS, name string) (hostFile, int64, error) {
	info, err := fs.Stat(host, name)
	if err != nil {
		return nil, 0, openError(err)
	}
	if !info.Mode().IsRegular() {
		return nil, 0, fmt.Errorf("%w: it is not a regular file", ErrMismatch)
	}
	f, err := host.Open(name)
	if err != nil {
		return nil, 0, openError(err)
	}
	if direct, ok := f.(hostFile); ok {
		return direct, info.Size(), nil
	}
	return &sequentialSource{host: host, name: name, file: f}, info.Size(), nil
}

// openError returns the error to report if the host has refused a listed file with err.
func openError(err error) error {
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return fmt.Errorf("%w: it is absent", ErrMismatch)
	}
	return err
}

// A sequentialSource gives ReadAt to a file that lacks it.
type sequentialSource struct {
	host fs.FS
	name string

	mutex  sync.Mutex // guards the fields below
	file   fs.File
	offset int64 // of the file's next byte, or unknownOffset
	closed bool
}

// unknownOffset lies after every real offset, so the next read seeks or starts again.
const unknownOffset = maxSize + 1

func (s *sequentialSource) ReadAt(p []byte, offset int64) (int, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.closed {
		return 0, fs.ErrClosed
	}
	from := s.offset
	s.offset = unknownOffset
	if err := s.move(from, offset); err != nil {
		return 0, err
	}
	n, err := batch.Fill(s.file, p)
	if err == nil {
		s.offset = offset + int64(n)
	}
	return n, err
}

// move takes s.file from one offset to another. A file that cannot seek goes forward by
// reading, and backward by being opened again.
func (s *sequentialSource) move(from, to int64) error {
	if from == to {
		return nil
	}
	if seeker, ok := s.file.(io.Seeker); ok {
		_, err := seeker.Seek(to, io.SeekStart)
		return err
	}
	if to < from {
		again, err := s.host.Open(s.name)
		if err != nil {
			return openError(err)
		}
		s.file.Close()
		s.file, from = again, 0
	}
	skipped := newBuffer(segmentSize)
	for ; from < to; from += segmentSize {
		if _, err := batch.Fill(s.file, skipped.data[:min(segmentSize, to-from)]); err != nil {
			return err // The buffer is not reused, for the reason that [readBuffer] gives.
		}
	}
	skipped.release()
	return nil
}

func (s *sequentialSource) Close() error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.closed = true
	return s.file.Close()
}
