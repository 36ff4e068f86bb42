package checklist

import (
	"bufio"
	"io"
	"iter"
	"strings"
	"unicode"

	"github.com/hashcore/hashcore/cmd/hashcore/internal/algo"
)

// Options say how to read a list.
type Options struct {
	// Algorithms are the only ones that an Entry may have. Nil allows all.
	Algorithms []*algo.Algorithm
	// Zero says that lines end in NUL.
	Zero bool
	// Path is the list's own path, if it has one. A digest alone in NAME.sha256 is an entry for NAME.
	Path string
}

// Parse returns the lines of the list in r, except blank lines and comments.
// It asks r for more bytes only when it needs them to complete the next line.
func (o Options) Parse(r io.Reader) iter.Seq[Line] {
	return func(yield func(Line) bool) {
		text, start, err := decodeText(r)
		if err != nil {
			yield(Line{Number: 1, Kind: ReadError, Cause: err})
			return
		}
		p := parser{Options: o, yield: yield, utf16: start == littleEndianMark || start == bigEndianMark}
		p.frame.startsInASCII = start != "" && start[0] <= unicode.MaxASCII
		segments := bufio.NewScanner(text)
		segments.Buffer(nil, 2*maxSegment)
		segments.Split(o.scanSegment)
		for !p.stopped && segments.Scan() && p.addSegment(segments.Text(), segments.Err() != nil) {
		}
		p.finish(segments.Err())
	}
}

// A parser turns the lines of text of one list into Lines.
type parser struct {
	Options
	utf16 bool
	yield func(Line) bool

	stopped         bool // yield has returned false
	sawLF           bool
	skipped         int // bytes so far of a line that is too long, and whose end has not come yet
	frame           frame
	hasEntries      bool
	hashdeepColumns []string      // from the last hashdeep header
	position        position      // of the current line of text
	unfinished      *partialEntry // nil unless the next line may continue an entry
}

// A position says where in its list a line of text stands.
type position struct {
	number  int
	section section
	lineEnd string // empty for a last line that has none
}

// A partialEntry is an entry of gpg or certutil whose digest may continue in the next line.
type partialEntry struct {
	fields
	position position
	text     string // its first line
}

// addLine takes the next line of text, and its line end.
func (p *parser) addLine(text, lineEnd string) {
	p.position = position{number: p.position.number + 1, section: p.frame.section, lineEnd: lineEnd}
	inner, fitsFrame := p.frame.unwrap(text, lineEnd)
	switch {
	case len(text) > MaxLine:
		p.addDamaged(errTooLong)
	case strings.Contains(text, "\x00"):
		p.addDamaged(errNUL)
	case p.Zero && lineEnd == "" && strings.Contains(text, "\n"):
		p.addDamaged(errNotZero)
	case !fitsFrame, p.utf16 && strings.Contains(text, "\u2d2d\u2d2d"): // In those bytes gpg sees the dashes of a frame.
		p.addDamaged(errBrokenFrame)
	case p.frame.section != p.position.section:
		p.finishEntry()
		p.hashdeepColumns = nil // A header that is not signed must not change how signed lines are read.
		if p.frame.section == messageHeaders {
			p.emit(p.position, Line{Kind: StartOfSignedText})
		}
		if p.frame.section == messageHeaders && p.hasEntries {
			p.addDamaged(errNotSignedAbove)
		}
	case !p.continueEntry(strings.Trim(inner, blanks)):
		p.finishEntry()
		p.parseLine(inner)
	}
}

// finish ends the list. readErr is the error that cut it short, or nil.
func (p *parser) finish(readErr error) {
	p.finishEntry()
	if readErr != nil {
		p.emit(position{number: p.position.number + 1}, Line{Kind: ReadError, Cause: readErr})
	} else if p.frame.isInside() {
		p.addDamaged(errBrokenFrame)
	}
}

// parseLine classifies a line of text that does not continue an entry.
func (p *parser) parseLine(text string) {
	if f, ok := splitDistinctive(text, p.hashdeepColumns); ok {
		p.addEntry(p.position, f)
		return
	}
	trimmed := strings.TrimRight(strings.TrimLeft(text, byteOrderMark+blanks), blanks)
	if columns, ok := splitHashdeepHeader(trimmed); ok {
		p.hashdeepColumns = columns
		return
	}
	body, isComment := cutCommentMarks(text)
	isOneWord := !strings.ContainsAny(trimmed, blanks) && !strings.HasSuffix(trimmed, ":")
	switch {
	case trimmed == "" || trimmed == hashdeepHeader+"HASHDEEP-1.0":
	case !isComment && powerShellLine().MatchString(trimmed):
		p.addDamaged(errPowerShell)
	case isComment && (isPlainComment(text) || isOneWord || p.isDistinctive(body)), strings.HasPrefix(trimmed, certutilTrailer):
		p.addNonEntry(p.position, text)
	default: // In the forms that put the name first, a name may start with a comment mark.
		f, ok := p.splitLine(text)
		if isComment && p.markReplacesDigit(text) {
			f.damageIfAbsent = errMarkForDigit
		}
		switch {
		case !ok:
			p.addNonEntry(p.position, text)
		case f.digests == nil:
			p.unfinished = &partialEntry{f, p.position, text}
		default:
			p.addEntry(p.position, f)
		}
	}
}

// continueEntry reports whether text belongs to the unfinished entry, and if so adds it.
func (p *parser) continueEntry(text string) bool {
	u := p.unfinished
	switch {
	case u == nil:
		return false
	case text == "":
		return u.digits == ""
	case !u.continueWith(text):
		return false
	case u.digests != nil:
		p.finishEntry()
	}
	return true
}

// finishEntry adds the unfinished entry, if there is one.
func (p *parser) finishEntry() {
	u := p.unfinished
	if u == nil {
		return
	}
	p.unfinished = nil
	switch {
	case u.digests != nil || u.addDigest(u.tag, u.digits, decodeDigest(u.digits)):
		p.addEntry(u.position, u.fields)
	case u.tag != "" || len(u.digits) > maxGroupSize:
		p.emit(u.position, Line{Kind: Damaged, Cause: errNotAnEntry})
	default:
		p.addNonEntry(u.position, u.text)
	}
}

// mayBeMisdecoded reports whether text could end in a list that is not UTF-16 and was appended to
// one that is. Such bytes decode to characters outside ASCII, and to no line end.
func (p *parser) mayBeMisdecoded(at position, text string) bool {
	return p.utf16 && at.lineEnd == "" && strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxLatin1 })
}

// addNonEntry adds text, which has none of the forms of an entry, unless it is a harmless comment.
func (p *parser) addNonEntry(at position, text string) {
	var damage error
	_, isComment := cutCommentMarks(text)
	if isComment {
		damage = p.damageInComment(text)
	} else {
		damage = damageInOtherLine(text, at.lineEnd)
	}
	isSilent := isComment || strings.HasPrefix(strings.TrimLeft(text, blanks), certutilTrailer) && !strings.Contains(text, "FAILED")
	switch {
	case damage != nil:
		p.emit(at, Line{Kind: Damaged, Cause: damage})
	case p.utf16 && !isSilent || p.mayBeMisdecoded(at, text):
		p.emit(at, Line{Kind: Damaged, Cause: errBadUTF16})
	case !isSilent:
		p.emit(at, Line{Kind: Malformed, Cause: errMalformed})
	}
}

// addDamaged refuses the current line of text for this cause.
func (p *parser) addDamaged(cause error) {
	p.finishEntry()
	p.emit(p.position, Line{Kind: Damaged, Cause: cause})
}

// addEntry chooses the name and the algorithms for an entry that has the fields f.
func (p *parser) addEntry(at position, f fields) {
	line := Line{Name: f.name, otherName: f.otherName, form: f.form, damageIfAbsent: f.damageIfAbsent}
	line.FileSize, line.HasFileSize = f.fileSize, f.layout == hashdeepLayout
	line.mayEndInCR = f.digestFirst && at.lineEnd == "\r\n" && at.section != signedText
	suffixAlgorithm := p.chooseName(&line, f)
	if f.digestFirst && p.mayBeMisdecoded(at, f.name) {
		line.damageIfAbsent = errBadUTF16
	}
	p.hasEntries = true
	switch {
	case at.section == afterFrame:
		line = Line{Kind: Damaged, Cause: errNotSigned}
	case line.Name == "":
		line = Line{Kind: Damaged, Cause: errNoName}
	default:
		p.chooseAlgorithms(&line, f.digests, suffixAlgorithm)
	}
	p.emit(at, line)
}

// emit passes on line, which starts at this position.
func (p *parser) emit(at position, line Line) {
	line.Number = at.number
	p.stopped = p.stopped || !p.yield(line)
}
