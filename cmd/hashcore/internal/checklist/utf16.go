package checklist

import (
	"bufio"
	"encoding/binary"
	"io"
	"unicode/utf16"
	"unicode/utf8"
)

// asUTF8 decodes r if it is UTF-16, and otherwise passes its bytes on untouched, since a Unix
// file name need not be in any encoding. A list starts with an ASCII character, so a zero byte
// gives UTF-16 away even where the mark is missing.
func asUTF8(r io.Reader) io.Reader {
	src := bufio.NewReader(r)
	// On an error Peek returns less, and the next read meets the error again.
	head, _ := src.Peek(2)
	switch {
	case len(head) < 2 || string(head) == "\x00\x00":
		return src
	case string(head) == "\xff\xfe" || head[1] == 0:
		return &utf16Reader{src: src, order: binary.LittleEndian}
	case string(head) == "\xfe\xff" || head[0] == 0:
		return &utf16Reader{src: src, order: binary.BigEndian}
	}
	return src
}

// A utf16Reader turns UTF-16 into UTF-8. What cannot be decoded becomes U+FFFD.
type utf16Reader struct {
	src     *bufio.Reader
	order   binary.ByteOrder
	buf     [utf8.UTFMax]byte
	pending []byte // the part of buf that the caller has not had yet
}

func (u *utf16Reader) Read(p []byte) (n int, err error) {
	// Once there is something to return, do not wait for more: the source may be a pipe.
	for n < len(p) && (n == 0 || u.src.Buffered() > 0) {
		if len(u.pending) == 0 {
			r, err := u.readRune()
			if err != nil {
				return n, err
			}
			u.pending = utf8.AppendRune(u.buf[:0], r)
		}
		copied := copy(p[n:], u.pending)
		n, u.pending = n+copied, u.pending[copied:]
	}
	return n, nil
}

func (u *utf16Reader) readRune() (rune, error) {
	b, err := u.src.Peek(2)
	if len(b) == 1 && err == io.EOF {
		u.src.Discard(1)
		return utf8.RuneError, nil
	}
	if err != nil {
		return 0, err
	}
	r := rune(u.order.Uint16(b))
	u.src.Discard(2)
	if !utf16.IsSurrogate(r) {
		return r, nil
	}
	// The next unit is consumed only if it completes the pair: it may be a line end.
	if b, _ = u.src.Peek(2); len(b) < 2 {
		return utf8.RuneError, nil
	}
	if r = utf16.DecodeRune(r, rune(u.order.Uint16(b))); r != utf8.RuneError {
		u.src.Discard(2)
	}
	return r, nil
}
