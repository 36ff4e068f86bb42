package verified

import (
	"errors"
	"io"
)

// maxWindow is the most bytes that a reader holds. They are enough for four workers.
const maxWindow = 4 * runSize

// A reader reads a File in order, through a window of bytes that [File.ReadAt] has returned.
// The window grows while the reads go on in order. After a seek it starts small again, so
// that a short read there costs only the segments that it touches.
type reader struct {
	file   *File
	offset int64 // of the next byte to return

	window    *buffer // nil if there is none
	windowEnd int64   // the offset after the last byte of the latest window
	inOrder   int64   // how many bytes before windowEnd were read with no seek between them
}

func (r *reader) Read(p []byte) (int, error) {
	if len(p) == 0 {
		return 0, nil
	}
	if len(p) >= maxWindow && len(r.unread()) == 0 {
		// So long a read needs no window, and may then use more workers. It stops at the end
		// of a segment, because the next read would otherwise have to fetch that segment again.
		if int64(len(p)) < r.file.Size()-r.offset {
			p = p[:segmentStart(r.offset+int64(len(p)))-r.offset]
		}
		n, err := r.file.ReadAt(p, r.offset)
		r.offset += int64(n)
		return n, err
	}
	next, err := r.peek(len(p))
	n := copy(p, next)
	r.offset += int64(n)
	return n, err
}

// WriteTo spares [io.Copy] a buffer of its own.
func (r *reader) WriteTo(w io.Writer) (written int64, err error) {
	for {
		next, err := r.peek(maxWindow)
		if err == io.EOF {
			return written, nil
		} else if err != nil {
			return written, err
		}
		n, err := w.Write(next)
		r.offset, written = r.offset+int64(n), written+int64(n)
		if err != nil {
			return written, err
		} else if n < len(next) {
			return written, io.ErrShortWrite
		}
	}
}

func (r *reader) Seek(offset int64, whence int) (int64, error) {
	switch whence {
	case io.SeekStart:
	case io.SeekCurrent:
		offset += r.offset
	case io.SeekEnd:
		offset += r.file.Size()
	default:
		return 0, errors.New("verified: Seek does not know that value of whence")
	}
	if offset < 0 {
		return 0, errNegativeOffset
	}
	r.offset = offset
	return offset, nil
}

// peek returns either some of the next bytes or an error, and does not move r.offset. The
// bytes are valid until the next call. wanted is how many the caller can use at once.
func (r *reader) peek(wanted int) ([]byte, error) {
	if len(r.unread()) == 0 {
		// A failure that lies further on waits until the program reads that far.
		if err := r.moveWindow(wanted); len(r.unread()) == 0 {
			return nil, err
		}
	}
	return r.unread(), nil
}

// unread returns the window's bytes from r.offset on, if the window has that offset.
func (r *reader) unread() []byte {
	left := r.windowEnd - r.offset
	if r.window == nil || left <= 0 || left > int64(len(r.window.data)) {
		return nil
	}
	return r.window.data[len(r.window.data)-int(left):]
}

// moveWindow replaces the window with one that starts with the segment of r.offset. After an
// error, the window has the bytes before the failure.
func (r *reader) moveWindow(wanted int) error {
	r.releaseWindow()
	if r.offset >= r.file.Size() {
		return io.EOF
	}
	start := segmentStart(r.offset)
	if start != r.windowEnd {
		r.inOrder = 0
	}
	needed := segmentEnd(r.offset+int64(min(wanted, maxWindow))) - start
	r.window = newBuffer(int(min(max(needed, r.inOrder), maxWindow, r.file.Size()-start)))
	window := r.window.data
	r.window.data = window[:0] // in case the source panics
	n, err := r.file.ReadAt(window, start)
	r.window.data, r.windowEnd, r.inOrder = window[:n], start+int64(n), r.inOrder+int64(n)
	return err
}

// releaseWindow gives the window's memory to other readers.
func (r *reader) releaseWindow() {
	if r.window != nil {
		r.window.release()
		r.window = nil
	}
}
