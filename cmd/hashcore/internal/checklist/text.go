package checklist

import (
	"bufio"
	"bytes"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// MaxLine is the length of the longest line, in bytes of UTF-8 and without its line end.
	MaxLine = 64 << 10
	// maxSegment leaves room for a byte-order mark before the longest line, and a line end after it.
	maxSegment = len(byteOrderMark) + MaxLine + len("\r\n")
	// maxSkip bounds the search for the end of a line that is too long. Without it, a disk image
	// or /dev/zero that was given as a list by mistake would be read to the end.
	maxSkip = 16 << 20

	byteOrderMark    = "\uFEFF"
	littleEndianMark = "\xff\xfe"
	bigEndianMark    = "\xfe\xff"
)

// decodeText returns the text of the list in r, and the list's first two bytes as they are.
// A Unix file name need not be in any encoding, so a list without a byte-order mark passes unchanged.
func decodeText(r io.Reader) (text io.Reader, start string, err error) {
	raw := bufio.NewReaderSize(r, MaxLine)
	first, err := raw.Peek(len(littleEndianMark))
	if err != nil && err != io.EOF {
		return nil, "", err
	}
	return transform.NewReader(raw, unicode.BOMOverride(transform.Nop)), string(first), nil
}

// scanSegment is a bufio.SplitFunc. A segment runs through the next LF, or the next NUL if o.Zero
// is set. If none comes within maxSegment bytes, the segment runs through the last CR among them,
// or else it is all of them.
func (o Options) scanSegment(data []byte, atEOF bool) (advance int, segment []byte, err error) {
	terminator := byte('\n')
	if o.Zero {
		terminator = 0
	}
	data = data[:min(len(data), maxSegment)]
	end := bytes.IndexByte(data, terminator) + 1
	if end == 0 && len(data) == maxSegment && !o.Zero {
		end = bytes.LastIndexByte(data[:maxSegment-1], '\r') + 1 // An LF may follow the very last byte.
	}
	if end == 0 && (len(data) == maxSegment || atEOF) {
		end = len(data)
	}
	if end == 0 {
		return 0, nil, nil
	}
	return end, data[:end], nil
}

// addSegment takes the lines of segment, refuses those that are too long, and reports whether to go on reading.
func (p *parser) addSegment(segment string, readFailed bool) bool {
	text, lineEnd := p.cutLineEnd(segment)
	switch {
	case lineEnd == "" && readFailed:
		return false // What a failed read leaves of a line must not pass for all of it.
	case len(segment) == maxSegment && (lineEnd == "" || lineEnd == "\r"):
		if p.skipped == 0 {
			p.addLine(text, "")
		}
		if p.skipped += len(segment); p.skipped > maxSkip {
			p.addDamaged(errEndless)
		}
		return p.skipped <= maxSkip
	}

	lines := []string{text}
	if !p.Zero && strings.Contains(text, "\r") && (p.skipped > 0 || p.carriageReturnsEndLines(text, lineEnd)) {
		lines = strings.Split(text, "\r")
	}
	if p.skipped > 0 {
		lines, p.skipped = lines[1:], 0
	}
	p.sawLF = p.sawLF || strings.HasSuffix(lineEnd, "\n")
	for _, line := range lines[:max(0, len(lines)-1)] {
		p.addLine(line, "\r")
	}
	if len(lines) > 0 {
		p.addLine(lines[len(lines)-1], lineEnd)
	}
	return true
}

// cutLineEnd divides segment into its text and its line end, which is empty if there is none.
func (o Options) cutLineEnd(segment string) (text, lineEnd string) {
	if o.Zero {
		text = strings.TrimSuffix(segment, "\x00")
	} else {
		text = strings.TrimRight(strings.TrimSuffix(segment, "\n"), "\r")
	}
	return text, segment[len(text):]
}

// carriageReturnsEndLines reports whether the CRs inside text end lines. Otherwise they are part
// of a file's name, which is so if the list's lines end in LF and text is a single entry.
func (p *parser) carriageReturnsEndLines(text, lineEnd string) bool {
	endsInLF := strings.HasSuffix(lineEnd, "\n")
	if endsInLF && p.frame.isInside() {
		return false // The lines must be the ones that gpg sees.
	}
	if !endsInLF && (lineEnd != "" || !p.sawLF) {
		return true
	}
	f, ok := p.splitLine(text)
	if ok && f.digestFirst {
		return slices.ContainsFunc(strings.Split(text, "\r")[1:], p.isDistinctive)
	}
	return !ok || f.name == "" || isPlainComment(text) || partOfDigest().MatchString(f.name)
}
