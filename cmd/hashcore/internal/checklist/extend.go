package checklist

import (
	"bytes"
	"cmp"
	"crypto/md5"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/hashcore/hashcore/cmd/hashcore/internal/algo"
)

// md5Column fills the column that hashdeep's lists have by default. It is never checked.
var md5Column = &algo.Algorithm{Name: "md5", Tag: "MD5", Size: md5.Size, New: md5.New}

// An Extender makes new lines for a list, in the list's own algorithms, form and encoding.
type Extender struct {
	options  Options
	encoding encoding.Encoding
	lineEnd  string
	isBagIt  bool
	models   []model
	// lacksLineEnd says that the list's last line has no line end.
	lacksLineEnd bool
}

// A model describes one of the lines that each new file gets: its form, and its digests' algorithms.
type model struct {
	form
	algorithms []*algo.Algorithm
}

// NewExtender returns an Extender for list. Each new file gets lines like examples, which are the
// entries that o.Parse has found for one file. If there are none, it gets lines in the format f.
func (o Options) NewExtender(list *io.SectionReader, examples []Line, f Format) (*Extender, error) {
	e := &Extender{options: o, encoding: encoding.Nop, isBagIt: !o.Zero && bagItManifest().MatchString(filepath.Base(o.Path))}
	_, start, err := decodeText(io.NewSectionReader(list, 0, list.Size()))
	switch start {
	case littleEndianMark:
		e.encoding = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case bigEndianMark:
		e.encoding = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	const tailSize = 4 * MaxLine // This holds a whole line in any encoding.
	tail, tailErr := io.ReadAll(e.encoding.NewDecoder().Reader(io.NewSectionReader(list, max(0, list.Size()-tailSize), tailSize)))
	if err = cmp.Or(err, tailErr); err == nil && examples == nil {
		examples, err = o.examples(f)
	}
	if err != nil {
		return nil, err
	}
	e.lineEnd = o.lastLineEnd(tail)
	e.lacksLineEnd = len(bytes.TrimPrefix(tail, []byte(byteOrderMark))) > 0 && !bytes.HasSuffix(tail, []byte(e.lineEnd))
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

var bagItManifest = anyOf(`^(tag)?manifest-[a-z0-9]+\.txt$`)

// examples returns entries in the format f, for a list that has none. They are in o.Algorithms,
// or else in the algorithm that the list's name mentions, or else in SHA-256.
func (o Options) examples(f Format) ([]Line, error) {
	if o.Algorithms == nil {
		tag := cmp.Or(tagInListName(o.Path), algo.SHA256.Name)
		if o.Algorithms = []*algo.Algorithm{algo.ByName(tag)}; o.Algorithms[0] == nil {
			return nil, fmt.Errorf("its name asks for %s, which is not supported; choose an algorithm with -a", tag)
		}
	}
	var text []byte
	for _, a := range o.Algorithms {
		// Without a tag, a later reader would take some digests for those of another algorithm.
		f.Tag = f.Tag || algo.BySize(algo.All, a.Size) != a
		text = f.AppendEntry(text, "example", Digest{a, bytes.Repeat([]byte{0xab}, a.Size)})
	}
	return slices.Collect(o.Parse(bytes.NewReader(text))), nil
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
	if example.BesideList {
		m.form = form{layout: taggedLayout, prefix: example.Digests[0].Algorithm.Tag + " (", separator: ") = "}
	}
	for _, column := range m.columns {
		a := algo.ByName(column)
		if column == md5Column.Name {
			a = md5Column
		} else if a == nil {
			return model{}, fmt.Errorf("its column %s is not supported", column)
		}
		m.algorithms = append(m.algorithms, a)
	}
	for _, d := range example.Digests {
		if m.columns == nil {
			m.algorithms = append(m.algorithms, d.Algorithm)
		}
	}
	return m, nil
}

// Algorithms returns the algorithms of the digests that Lines needs, in order.
func (e *Extender) Algorithms() (algorithms []*algo.Algorithm) {
	for _, m := range e.models {
		algorithms = append(algorithms, m.algorithms...)
	}
	return algorithms
}

// Spelling returns name as the list writes it. Only a BagIt manifest has a spelling of its own.
func (e *Extender) Spelling(name string) string {
	if e.isBagIt && name != "./-" { // "-" would be standard input.
		return bagItEncoder.Replace(strings.TrimPrefix(name, "./"))
	}
	return name
}

// Lines returns the bytes to append for a file that has this name and size, and one of sums for each
// of e.Algorithms. If the list's form cannot hold the name, the file gets tagged lines with escapes.
// The caller must append the result before it calls Lines again.
func (e *Extender) Lines(name string, size int64, sums [][]byte) ([]byte, error) {
	name = e.Spelling(name)
	isEncodable := e.encoding == encoding.Nop || utf8.ValidString(name)
	var text string
	for _, m := range e.models {
		own := sums[:len(m.algorithms)]
		sums = sums[len(own):]
		if line := e.format(m, name, size, own); isEncodable && e.readsBack(m, line, name) {
			text += line
			continue
		}
		if e.isBagIt {
			return nil, cause("a BagIt manifest cannot hold this name")
		}
		for i, a := range m.algorithms {
			tagged := Format{Tag: true, Base64: m.base64, Zero: e.options.Zero, Terminal: !isEncodable}
			line := tagged.AppendEntry(nil, name, Digest{a, own[i]})
			if a != md5Column {
				text += string(line[:len(line)-1]) + e.lineEnd
			}
		}
	}
	if e.lacksLineEnd {
		text, e.lacksLineEnd = e.lineEnd+text, false
	}
	return e.encoding.NewEncoder().Bytes([]byte(text))
}

// format returns one entry in m's form, with its line end.
func (e *Extender) format(m model, name string, size int64, sums [][]byte) string {
	prefix, between := m.prefix, m.separator
	if (m.layout == gnuLayout || m.layout == taggedLayout) && !e.options.Zero && !e.isBagIt && strings.ContainsAny(name, "\\\n\r") {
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
	var lines []Line
	p := parser{Options: e.options, hashdeepColumns: m.columns, yield: func(line Line) bool {
		lines = append(lines, line)
		return true
	}}
	terminator := e.lineEnd[len(e.lineEnd)-1:]
	for segment := range strings.SplitAfterSeq(strings.TrimSuffix(text, terminator), terminator) {
		p.addSegment(strings.TrimSuffix(segment, terminator)+terminator, false)
	}
	p.finish(nil)
	hasEscapes := m.layout == gnuLayout || m.layout == taggedLayout
	return len(lines) == 1 && lines[0].Kind == Entry && lines[0].Name == name && lines[0].form.layout == m.layout &&
		(hasEscapes || e.options.Zero || !strings.ContainsAny(name, "\r\n"))
}
