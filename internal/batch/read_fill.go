package batch

import (
	"errors"
	"io"
)

const (
	// maxRead limits a single read, because a reader that copies more than this at once
	// would hold up the garbage collector.
	maxRead = 256 << 10

	// maxEmptyReads is how many times in a row a reader may return neither bytes nor an error.
	maxEmptyReads = 100
)

var errImpossibleCount = errors.New("hashcore: the reader returned an impossible count")

// Fill reads from r until buf is full or r returns an error, and returns how many bytes it
// read. The error is io.EOF at a normal end, and may come with a full buf. It is nil only
// if buf is full. A reader that keeps returning 0 and nil gives [io.ErrNoProgress].
//
// Unlike [io.ReadFull], Fill keeps a reader's own io.ErrUnexpectedEOF apart from a normal
// end, and keeps an error that comes with the last bytes.
func Fill(r io.Reader, buf []byte) (filled int, err error) {
	for emptyReads := 0; filled < len(buf) && err == nil; {
		room := buf[filled:][:min(len(buf)-filled, maxRead)]
		var n int
		switch n, err = r.Read(room); {
		case n < 0 || n > len(room):
			err = errImpossibleCount
		case n > 0:
			filled, emptyReads = filled+n, 0
		case err == nil:
			if emptyReads++; emptyReads == maxEmptyReads {
				err = io.ErrNoProgress
			}
		}
	}
	return filled, err
}
