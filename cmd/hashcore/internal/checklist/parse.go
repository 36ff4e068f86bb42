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
		text, isUTF16, err := decodeText(r)
		if err != nil {
			yield(Line{Number: 1, Kind: ReadError, Cause: err})
			return
		}
		p := parser{Options: o, utf16: isUTF16}
		segments := bufio.NewScanner(text)
		segments.Buffer(nil, 2*maxSegment)
		segments.Split(o.scanSegment)
		splitter := lineSplitter{parser: &p}
		for more := true; more; {
			more = segments.Scan() && splitter.addSegment(segments.Text(), segments.Err() != nil)
			if !more {
				p.finish(segments.Err())
			}
			for _, line := range p.output {
				if !yield(line) {
					return
				}
			}
			p.output = p.output[:0]
		}
	}
}

// A parser turns the lines of text of one list into Lines.
type parser struct {
	Options
	utf16 bool

	armor           armor
	hashdeepColumns []string      // from the last hashdeep header
	position        position      // of the current line of text
	unfinished      *partialEntry // nil unless the next line may continue an entry
	output          []Line        // not yet passed to the caller
}

// A position says where in its list a line of text stands.
type position struct {
	number  int
	signed  bool
	lineEnd string // empty for a last line that has none
	// crMayBeInName says that the CR that ends the line may really be part of a name, in two lines
	// that have been joined: other lines end in LF, and the text after it could be the rest of a name.
	crMayBeInName bool
}

// A partialEntry is an entry of gpg or certutil whose digest may continue in the next line.
type partialEntry struct {
	fields
	position position
	text     string // its first line
}

// addLine takes the next line of text, without its line end. The other parameters are as in position.
func (p *parser) addLine(text, lineEnd string, crMayBeInName bool) {
	p.position = position{number: p.position.number + 1, lineEnd: lineEnd, crMayBeInName: crMayBeInName}
	switch {
	case len(text) > MaxLine:
		p.addDamaged(errTooLong)
		return
	case strings.Contains(text, "\x00"):
		p.addDamaged(errNUL)
		return
	case p.Zero && lineEnd == "" && strings.Contains(text, "\n"):
		p.addDamaged(errNotZero)
		return
	}

	section := p.armor.section
	text, err := p.armor.unwrap(text)
	p.position.signed = p.armor.section == signedText
	switch {
	case err != nil:
		p.addDamaged(err)
	case p.armor.section != section:
		p.finishEntry()
		if p.armor.section == armorHeaders {
			p.emit(p.position, Line{Kind: StartOfSignedText})
		}
	case !p.continueEntry(strings.Trim(text, blanks)):
		p.finishEntry()
		p.parseLine(text)
	}
}

// finish ends the list. readErr is the error that cut it short, or nil.
func (p *parser) finish(readErr error) {
	p.finishEntry()
	if readErr != nil {
		p.emit(position{number: p.position.number + 1}, Line{Kind: ReadError, Cause: readErr})
	} else if p.armor.section != outsideArmor {
		p.addDamaged(errBrokenArmor)
	}
}

// parseLine classifies a line of text that does not continue an entry.
func (p *parser) parseLine(text string) {
	if f, ok := splitDistinctive(text, p.hashdeepColumns); ok {
		p.addEntry(p.position, f, Unambiguous)
		return
	}
	trimmed := strings.TrimRight(strings.TrimLeft(text, byteOrderMark+blanks), blanks)
	if columns, ok := splitHashdeepHeader(trimmed); ok {
		p.hashdeepColumns = columns
		return
	}
	body, isComment := cutCommentMarks(text)
	switch {
	case trimmed == "" || trimmed == hashdeepHeader+"HASHDEEP-1.0":
	case isComment:
		p.parseComment(text, body)
	case strings.HasPrefix(trimmed, certutilTrailer) && holdsDigest(trimmed):
		p.addDamaged(errRunTogether)
	case strings.HasPrefix(trimmed, certutilTrailer) && !strings.Contains(trimmed, "FAILED") && !p.mayBeMisdecoded(p.position, text):
	case isPowerShell(trimmed):
		p.addDamaged(errPowerShell)
	default:
		if f, ok := p.splitLine(text); ok {
			p.startEntry(text, f)
		} else {
			p.addNonEntry(p.position, trimmed)
		}
	}
}

// parseComment classifies a line that starts with a comment mark. body is the text after the marks.
// In the forms that put the name first, such a line may be the entry of a file whose name starts so.
func (p *parser) parseComment(text, body string) {
	_, isCommentedOut := splitDistinctive(body, p.hashdeepColumns)
	f, isNameFirst := p.splitLine(text)
	mayStartWithName := !isPlainComment(text) && !isCommentedOut
	switch {
	case commentHidesEntry(body), mayStartWithName && (holdsDigestJoinedToWord(body) || !isNameFirst && mayHoldJoinedDigests(body)):
		p.addDamaged(errRunTogether)
	case p.mayBeMisdecoded(p.position, text):
		p.addDamaged(errBadUTF16)
	case isCommentedOut || !isNameFirst:
	case !isPlainComment(text):
		p.startEntry(text, f)
	case f.digests != nil || f.addDigest(f.tag, f.digits, decodeDigest(f.digits)):
		p.addEntry(p.position, f, MayBeComment)
	}
}

// startEntry adds the entry that has the fields f, or keeps it for the next line to continue.
func (p *parser) startEntry(text string, f fields) {
	if f.digests == nil {
		p.unfinished = &partialEntry{f, p.position, text}
	} else {
		p.addEntry(p.position, f, f.ambiguity())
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
	_, isComment := cutCommentMarks(u.text)
	switch {
	case u.digests != nil || u.addDigest(u.tag, u.digits, decodeDigest(u.digits)):
		p.addEntry(u.position, u.fields, u.ambiguity())
	case u.tag != "" || len(u.digits) > maxGroupSize:
		p.emit(u.position, Line{Kind: Damaged, Cause: errNotAnEntry})
	case !isComment:
		p.addNonEntry(u.position, strings.Trim(u.text, blanks))
	}
}

// ambiguity returns MayBeRemark if prose could have these fields, as "commit 98ea6e4f…" does.
// It could not if the form is one of gpg's or certutil's own, or if the name looks like a file's.
func (f fields) ambiguity() Ambiguity {
	words := strings.Fields(f.name)
	if f.layout == certutilLayout || f.tag != "" || len(words) == 0 || f.groupSize > 0 && !strings.Contains(strings.ToLower(f.name), "fingerprint") {
		return Unambiguous
	}
	lastWord := words[len(words)-1]
	dot := strings.LastIndexByte(lastWord, '.')
	hasExtension := dot >= 0 && strings.ContainsFunc(lastWord[dot:], unicode.IsLetter)
	if !strings.Contains(lastWord, "://") && (hasExtension || strings.ContainsAny(lastWord, `/\`)) {
		return Unambiguous
	}
	return MayBeRemark
}

// mayBeMisdecoded reports whether text could end in a list that is not UTF-16 and was appended to
// one that is. Such bytes decode to characters outside ASCII, and to no line end.
func (p *parser) mayBeMisdecoded(at position, text string) bool {
	return p.utf16 && at.lineEnd == "" && strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxLatin1 })
}

// addNonEntry adds text, which has none of the forms of an entry.
func (p *parser) addNonEntry(at position, text string) {
	line := classifyNonEntry(text, at.lineEnd)
	if p.utf16 && (line.Kind == Malformed || line.Ambiguity == MayBeRemark) {
		line = Line{Kind: Damaged, Cause: errBadUTF16}
	}
	p.emit(at, line)
}

// addDamaged refuses the current line of text for this cause.
func (p *parser) addDamaged(cause error) {
	p.finishEntry()
	p.emit(p.position, Line{Kind: Damaged, Cause: cause})
}

// addEntry chooses the name and the algorithms for an entry that has the fields f.
func (p *parser) addEntry(at position, f fields, ambiguity Ambiguity) {
	line := Line{Name: f.name, otherName: f.otherName, form: f.form, Ambiguity: ambiguity}
	line.form.lineEnd = at.lineEnd
	line.FileSize, line.HasFileSize = f.fileSize, f.layout == hashdeepLayout
	for _, d := range f.digests {
		line.DigestSize = max(line.DigestSize, len(d.sum))
	}
	suffixAlgorithm := p.chooseName(&line, f)
	switch {
	case line.Name == "":
		line.Kind, line.Cause = Damaged, errNoName
	case line.BesideList:
	case nameHidesEntry(line.Name):
		line.CauseIfAbsent = errRunTogether
	case p.mayBeMisdecoded(at, line.Name) && f.digestFirst:
		line.CauseIfAbsent = errBadUTF16
	case at.crMayBeInName && f.digestFirst:
		line.CauseIfAbsent = errMixedLineEnds
	}
	if line.CauseIfAbsent != nil && ambiguity == MayBeRemark {
		line.Ambiguity = Unambiguous
	}
	if line.Kind == Entry {
		p.chooseAlgorithms(&line, f.digests, suffixAlgorithm)
	}
	if line.Kind == Damaged {
		line.Name, line.Digests = "", nil
	}
	p.emit(at, line)
}

// emit adds line, which starts at this position, to the output.
func (p *parser) emit(at position, line Line) {
	line.Number, line.Signed = at.number, at.signed
	p.output = append(p.output, line)
}
