package checklist

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// escaper escapes a name as coreutils does.
var escaper = strings.NewReplacer(`\`, `\\`, "\n", `\n`, "\r", `\r`)

// EscapeControls returns s with \xHH in place of each byte that could act on a terminal. Those are
// the bytes of control characters and of the marks that reorder text, and the bytes that are not
// UTF-8, since the 8-bit control characters are among them.
func EscapeControls(s string) string {
	var b strings.Builder
	for s != "" {
		r, size := utf8.DecodeRuneInString(s)
		if r == utf8.RuneError && size == 1 || unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			for i := range size {
				fmt.Fprintf(&b, `\x%02x`, s[i])
			}
		} else {
			b.WriteString(s[:size])
		}
		s = s[size:]
	}
	return b.String()
}

// unescape undoes the work of escaper and EscapeControls. It refuses any other escape sequence, and NUL.
func unescape(s string) (name string, ok bool) {
	var b []byte
	for {
		before, after, found := strings.Cut(s, `\`)
		if b = append(b, before...); !found {
			return string(b), true
		}
		c, _, rest, err := strconv.UnquoteChar(s[len(before):], 0)
		if err != nil || c == 0 || !strings.Contains(`\nrx`, after[:1]) {
			return "", false
		}
		b, s = append(b, byte(c)), rest
	}
}

// A BagIt manifest has only three escapes (RFC 8493, section 2.1.3).
var (
	bagItEncoder = strings.NewReplacer("%", "%25", "\n", "%0A", "\r", "%0D")
	bagItDecoder = strings.NewReplacer("%25", "%", "%0A", "\n", "%0a", "\n", "%0D", "\r", "%0d", "\r")
)

// OtherReadings returns the names other than l.Name that the line may have meant, the most likely
// first. They undo what tools, editors and other systems do to a name: blanks or a star at its
// edges, backslashes as separators, BagIt's escapes, and the other Unicode normal form.
func (l Line) OtherReadings() []string {
	names := []string{l.Name}
	add := func(name string) {
		// Only a "-" that is written so stands for standard input.
		if name != "" && name != "-" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	unindented := strings.TrimLeft(l.Name, byteOrderMark+blanks)
	unstarred := strings.TrimPrefix(unindented, "*")
	for _, name := range []string{l.Name, l.otherName, unindented, unstarred, strings.TrimLeft(unstarred, blanks)} {
		add(name)
		add(strings.TrimRight(name, blanks))
		add(strings.TrimRight(name, blanks+"*"))
	}
	if l.mayEndInCR {
		add(l.Name + "\r")
	}
	for _, name := range names {
		add(strings.ReplaceAll(name, `\`, "/"))
	}
	for _, name := range names {
		if strings.Contains(name, "%") {
			add(bagItDecoder.Replace(name))
		}
	}
	for _, name := range names {
		add(norm.NFC.String(name))
		add(norm.NFD.String(name))
	}
	return names[1:]
}

// NamesBeforeComment returns what l.Name could have been, in every reading, if a comment has been joined to
// its end. That happens when a list without a last line end is followed by one that starts with a comment.
func (l Line) NamesBeforeComment() (names []string) {
	const maxNames = 64 // This bounds the work for a name that is nothing but comment marks.
	for i := 1; l.form.digestFirst && i < len(l.Name) && len(names) < maxNames; i++ {
		if strings.IndexByte(commentMarks, l.Name[i]) >= 0 {
			shorter := Line{Name: strings.TrimSuffix(l.Name[:i], byteOrderMark)}
			names = append(append(names, shorter.Name), shorter.OtherReadings()...)
		}
	}
	return names
}
