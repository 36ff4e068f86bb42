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

// decodeText returns the text of the list in r, and whether a byte-order mark says that it is UTF-16.
// A Unix file name need not be in any encoding, so a list without a mark passes unchanged.
func decodeText(r io.Reader) (text io.Reader, isUTF16 bool, err error) {
	raw := bufio.NewReaderSize(r, MaxLine)
	start, err := raw.Peek(len(littleEndianMark))
	if err != nil && err != io.EOF {
		return nil, false, err
	}
	isUTF16 = string(start) == littleEndianMark || string(start) == bigEndianMark
	return transform.NewReader(raw, unicode.BOMOverride(transform.Nop)), isUTF16, nil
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

// A lineSplitter divides segments into lines for a parser, and refuses the lines that are too long.
type lineSplitter struct {
	parser  *parser
	sawLF   bool
	skipped int // bytes so far of a line that is too long, and whose end has not come yet
}

// addSegment passes the lines of segment to the parser, and reports whether to go on reading.
func (s *lineSplitter) addSegment(segment string, readFailed bool) bool {
	p := s.parser
	text, lineEnd := p.cutLineEnd(segment)
	switch {
	case lineEnd == "" && readFailed:
		return false // What a failed read leaves of a line must not pass for all of it.
	case len(segment) == maxSegment && (lineEnd == "" || lineEnd == "\r"):
		if s.skipped == 0 {
			p.addLine(text, "", false)
		}
		if s.skipped += len(segment); s.skipped > maxSkip {
			p.addDamaged(errEndless)
		}
		return s.skipped <= maxSkip
	}

	lines := []string{text}
	if !p.Zero && strings.Contains(text, "\r") && (s.skipped > 0 || s.carriageReturnsEndLines(text, lineEnd)) {
		lines = strings.Split(text, "\r")
	}
	if s.skipped > 0 {
		lines, s.skipped = lines[1:], 0
	}
	s.sawLF = s.sawLF || strings.HasSuffix(lineEnd, "\n")
	for i, line := range lines {
		if i < len(lines)-1 {
			_, nextIsEntry := splitDistinctive(lines[i+1], p.hashdeepColumns)
			p.addLine(line, "\r", s.sawLF && !nextIsEntry)
		} else {
			p.addLine(line, lineEnd, false)
		}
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
func (s *lineSplitter) carriageReturnsEndLines(text, lineEnd string) bool {
	endsInLF := strings.HasSuffix(lineEnd, "\n")
	if endsInLF && s.parser.armor.section != outsideArmor {
		return false // The lines must be the ones that gpg sees.
	}
	if !endsInLF && (lineEnd != "" || !s.sawLF) {
		return true
	}
	parts := strings.Split(text, "\r")
	first := slices.IndexFunc(parts, holdsDigest)
	if first >= 0 && slices.ContainsFunc(parts[first+1:], holdsDigest) {
		return true
	}
	f, ok := s.parser.splitLine(text)
	return !ok || f.name == "" || isPlainComment(text)
}
