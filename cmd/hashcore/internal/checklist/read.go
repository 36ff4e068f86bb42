package checklist

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"iter"
	"strings"

	"github.com/hashcore/hashcore/cmd/hashcore/internal/algo"
)

const (
	// MaxLine is the length of the longest line, in bytes of UTF-8 and without its line end.
	MaxLine = 64 << 10

	// maxSkip bounds the search for the end of a refused line. Without it, a disk image or
	// /dev/zero given as a list by mistake would be read to the end.
	maxSkip = 16 << 20

	byteOrderMark = "\uFEFF"
)

// The errors of a Line. Reading goes on after the first two.
var (
	ErrMalformed = errors.New("improperly formatted checksum line")
	ErrTooLong   = errors.New("line is longer than 64 KiB")
	ErrEndless   = errors.New("no line end within 16 MiB; the rest was not read")
)

// A Line is an entry, or the reason why a line has none.
type Line struct {
	Number int // from 1
	Entry
	Err error // one of this package's errors, or the reader's
}

// Lines reads a list, leaving out blank lines and comments. Lines without a tag are taken as
// untagged's, or, if that is nil, as the algorithm's that the digest's length suggests.
func Lines(r io.Reader, untagged *algo.Algorithm) iter.Seq[Line] {
	return func(yield func(Line) bool) {
		text := bufio.NewReaderSize(asUTF8(r), len(byteOrderMark)+MaxLine+len("\r\n"))
		for n := 1; ; n++ {
			raw, err := text.ReadSlice('\n')
			// Lists that were joined with cat have marks on later lines too.
			raw = bytes.TrimRight(bytes.TrimPrefix(raw, []byte(byteOrderMark)), "\r\n")

			switch {
			case err == bufio.ErrBufferFull || len(raw) > MaxLine:
				if !yield(Line{Number: n, Err: ErrTooLong}) {
					return
				}
				if err == bufio.ErrBufferFull {
					err = skipLine(text)
				}
			case err == nil || err == io.EOF:
				if l, ok := interpret(n, string(raw), untagged); ok && !yield(l) {
					return
				}
			}
			if err != nil {
				if err != io.EOF {
					yield(Line{Number: n, Err: err})
				}
				return
			}
		}
	}
}

// interpret reports false for a blank line or a comment.
func interpret(number int, line string, untagged *algo.Algorithm) (Line, bool) {
	line = strings.TrimLeft(line, blanks)
	if line == "" || line[0] == '#' {
		return Line{}, false
	}
	e, ok := parse(line, untagged)
	if !ok {
		return Line{Number: number, Err: ErrMalformed}, true
	}
	return Line{Number: number, Entry: e}, true
}

func skipLine(text *bufio.Reader) error {
	for range maxSkip / MaxLine {
		if _, err := text.ReadSlice('\n'); err != bufio.ErrBufferFull {
			return err
		}
	}
	return ErrEndless
}
