package checklist

import (
	"bytes"
	"cmp"
	"crypto/md5"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/hashcore/hashcore/cmd/hashcore/internal/algo"
)

// md5Column fills the column that hashdeep's lists have by default. It is never checked.
var md5Column = &algo.Algorithm{Name: "md5", Tag: "MD5", Size: md5.Size, New: md5.New}

// An Extender adds entries to a list, in the list's own algorithms, form and encoding.
type Extender struct {
	options  Options
	list     []byte
	encoding encoding.Encoding
	lineEnd  string
	models   []model
}

// A model describes one of the lines that each new file gets: its form, and its digests' algorithms.
type model struct {
	form
	algorithms []*algo.Algorithm
}

// NewExtender returns an Extender for list. Each new file gets lines like examples, which are the
// entries that o.Parse has found for one file. There must be at least one.
func (o Options) NewExtender(list []byte, examples []Line) (*Extender, error) {
	e := &Extender{options: o, list: slices.Clip(list), encoding: encoding.Nop}
	switch {
	case bytes.HasPrefix(list, []byte(littleEndianMark)):
		e.encoding = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case bytes.HasPrefix(list, []byte(bigEndianMark)):
		e.encoding = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	text, err := e.encoding.NewDecoder().Bytes(list)
	if err != nil {
		return nil, err
	}
	e.lineEnd = o.lastLineEnd(text)
	if len(bytes.TrimPrefix(text, []byte(byteOrderMark))) > 0 && !bytes.HasSuffix(text, []byte(e.lineEnd)) {
		if err := e.appendText(e.lineEnd); err != nil {
			return nil, err
		}
	}
	for _, example := range examples {
		m, err := modelOf(example)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(e.models, func(other model) bool { return slices.Equal(other.algorithms, m.algorithms) }) {
			e.models = append(e.models, m)
		}
	}
	return e, nil
}

// Examples returns entries in the format f, for a list that has none to take as examples.
func (f Format) Examples(algorithms []*algo.Algorithm) []Line {
	var text []byte
	for _, a := range algorithms {
		// Without a tag, a later reader would take some digests for those of another algorithm.
		f.Tag = f.Tag || algo.BySize(algo.All, a.Size) != a
		text = f.AppendEntry(text, "example", Digest{a, bytes.Repeat([]byte{0xab}, a.Size)})
	}
	return slices.Collect(Options{Algorithms: algorithms, Zero: f.Zero}.Parse(bytes.NewReader(text)))
}

// lastLineEnd returns the last line end in text, or LF if there is none.
func (o Options) lastLineEnd(text []byte) string {
	text = text[:bytes.LastIndexAny(text, "\r\n")+1]
	switch {
	case o.Zero:
		return "\x00"
	case bytes.HasSuffix(text, []byte("\r\n")):
		return "\r\n"
	case bytes.HasSuffix(text, []byte("\r")) && !bytes.Contains(text, []byte("\n")):
		return "\r"
	}
	return "\n"
}

// modelOf returns the model for lines like example. A digest without a name gives tagged lines.
func modelOf(example Line) (model, error) {
	m := model{form: example.form}
	for _, d := range example.Digests {
		m.algorithms = append(m.algorithms, d.Algorithm)
	}
	if example.BesideList {
		m.form = form{layout: taggedLayout, prefix: m.algorithms[0].Tag + " (", separator: ") = "}
	}
	if m.layout == hashdeepLayout {
		m.algorithms = nil
		for _, column := range m.columns {
			a := algo.ByName(column)
			if column == md5Column.Name {
				a = md5Column
			}
			if a == nil {
				return model{}, fmt.Errorf("its column %s is not supported", column)
			}
			m.algorithms = append(m.algorithms, a)
		}
	}
	return m, nil
}

// Algorithms returns the algorithms of the digests that Add needs, in order.
func (e *Extender) Algorithms() (algorithms []*algo.Algorithm) {
	for _, m := range e.models {
		algorithms = append(algorithms, m.algorithms...)
	}
	return algorithms
}

// Add appends the lines for a file that has this name and size, and one of sums for each of
// e.Algorithms. If the list's form cannot hold the name, the file gets tagged lines with escapes.
func (e *Extender) Add(name string, size int64, sums [][]byte) error {
	isEncodable := e.encoding == encoding.Nop || utf8.ValidString(name)
	var text string
	for _, m := range e.models {
		own := sums[:len(m.algorithms)]
		sums = sums[len(own):]
		if line := e.format(m, name, size, own); isEncodable && e.readsBack(m, line, name) {
			text += line
			continue
		}
		for i, a := range m.algorithms {
			tagged := Format{Tag: true, Base64: m.base64, Zero: e.options.Zero, Terminal: !isEncodable}
			line := tagged.AppendEntry(nil, name, Digest{a, own[i]})
			if a != md5Column {
				text += string(line[:len(line)-1]) + e.lineEnd
			}
		}
	}
	return e.appendText(text)
}

// List returns the old list, byte for byte, followed by the added lines.
func (e *Extender) List() []byte { return e.list }

func (e *Extender) appendText(text string) error {
	encoded, err := e.encoding.NewEncoder().String(text)
	e.list = append(e.list, encoded...)
	return err
}

// format returns one entry in m's form, with its line end.
func (e *Extender) format(m model, name string, size int64, sums [][]byte) string {
	prefix, between := m.prefix, m.separator
	if (m.layout == gnuLayout || m.layout == taggedLayout) && !e.options.Zero && strings.ContainsAny(name, "\\\n\r") {
		prefix, name = `\`+prefix, escaper.Replace(name)
	}
	texts := make([]string, len(sums))
	for i, sum := range sums {
		texts[i] = m.formatSum(sum)
	}
	digests := strings.Join(texts, between)
	switch {
	case m.layout == hashdeepLayout:
		return fmt.Sprintf("%d,%s,%s%s", size, digests, name, e.lineEnd)
	case m.layout == certutilLayout:
		return prefix + name + ":" + e.lineEnd + digests + e.lineEnd + certutilTrailer + " command completed successfully." + e.lineEnd
	case m.digestFirst:
		return prefix + digests + between + name + e.lineEnd
	}
	return prefix + name + between + digests + e.lineEnd
}

// formatSum returns sum in the encoding, case and groups that f has.
func (f form) formatSum(sum []byte) string {
	text := Format{Base64: f.base64}.appendSum(nil, sum)
	if f.upperCase {
		text = bytes.ToUpper(text)
	}
	return string(bytes.Join(slices.Collect(slices.Chunk(text, cmp.Or(f.groupSize, len(text)))), []byte(" ")))
}

// readsBack reports whether text, which is in m's form, is read as one plain entry for name.
func (e *Extender) readsBack(m model, text, name string) bool {
	p := parser{Options: e.options, hashdeepColumns: m.columns}
	splitter := lineSplitter{parser: &p}
	terminator := e.lineEnd[len(e.lineEnd)-1:]
	for segment := range strings.SplitAfterSeq(strings.TrimSuffix(text, terminator), terminator) {
		splitter.addSegment(strings.TrimSuffix(segment, terminator)+terminator, false)
	}
	p.finish(nil)
	if len(p.output) != 1 || !e.options.Zero && m.layout != gnuLayout && m.layout != taggedLayout && strings.ContainsAny(name, "\r\n") {
		return false
	}
	line := p.output[0]
	return line.Kind == Entry && line.Name == name && line.Ambiguity != MayBeComment && line.form.layout == m.layout
}
