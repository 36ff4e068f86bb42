package checklist

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"io"
	"reflect"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/hashcore/hashcore/cmd/hashcore/internal/algo"
)

// Nearly every list in these tests has this one digest.
var (
	sum    = bytes.Repeat([]byte{0xab, 0x01}, 16)
	digest = hex.EncodeToString(sum)
)

// fill writes the digest into a form: in hex, in upper case, in base64, and half of it in gpg's groups.
var fill = strings.NewReplacer(
	"<h>", digest, "<H>", strings.ToUpper(digest), "<b>", base64.StdEncoding.EncodeToString(sum),
	"<g>", "AB01AB01 AB01AB01 AB01AB01 AB01AB01", "<md5>", digest[:32], "<id>", digest[:40],
).Replace

// collect parses a list, and keeps of each line the fields that most tests compare.
func (o Options) collect(r io.Reader) (lines []Line) {
	for l := range o.Parse(r) {
		lines = append(lines, Line{
			Number: l.Number, Kind: l.Kind, Cause: l.Cause, Name: l.Name, Digests: l.Digests,
			damageIfAbsent: l.DamageIfAbsent(), BesideList: l.BesideList,
		})
	}
	return lines
}

func (o Options) read(list string) []Line { return o.collect(strings.NewReader(list)) }

func read(list string) []Line { return Options{}.read(list) }

func encode(order binary.AppendByteOrder, s string) string {
	var b []byte
	for _, unit := range utf16.Encode([]rune(s)) {
		b = order.AppendUint16(b, unit)
	}
	return string(b)
}

// encodings are the ways in which a list can be saved and read.
var encodings = map[string]func(string) string{
	"UTF-8":        func(s string) string { return s },
	"marked UTF-8": func(s string) string { return byteOrderMark + s },
	"UTF-16LE":     func(s string) string { return encode(binary.LittleEndian, byteOrderMark+s) },
	"UTF-16BE":     func(s string) string { return encode(binary.BigEndian, byteOrderMark+s) },
}

func entry(number int, name string) Line {
	return Line{Number: number, Name: name, Digests: []Digest{{algo.SHA256, sum}}}
}

// suspect returns an entry that counts as damaged for this cause, unless its file exists.
func suspect(number int, name string, cause error) Line {
	l := entry(number, name)
	l.damageIfAbsent = cause
	return l
}

func damaged(number int, cause error) Line { return Line{Number: number, Kind: Damaged, Cause: cause} }

func malformed(number int) Line { return Line{Number: number, Kind: Malformed, Cause: errMalformed} }

func expect(t *testing.T, what string, got []Line, want ...Line) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%.200q:\n got %.600s\nwant %.600s", what, show(got), show(want))
	}
}

func show(lines []Line) (s string) {
	for _, l := range lines {
		s += fmt.Sprintf("{line %d, kind %d, %.80q, %d digests, %v, %v} ", l.Number, l.Kind, l.Name, len(l.Digests), l.Cause, l.DamageIfAbsent())
	}
	return s
}
