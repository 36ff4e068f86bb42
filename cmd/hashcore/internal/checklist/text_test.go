package checklist

import (
	"encoding/binary"
	"errors"
	"io"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

func TestJoinedLists(t *testing.T) {
	list := fill("\uFEFF<h>  a\r\n\uFEFF# comment\n\uFEFF<h> b\uFEFF<h>   c \n")
	expect(t, list, read(list), entry(1, "a"), suspect(3, fill("b\uFEFF<h>   c "), errRunTogether))
}

// Lists in one encoding can be joined. In any other case, no entry may be lost in silence.
func TestTwoEncodingsJoined(t *testing.T) {
	all := maps.Clone(encodings)
	all["unmarked UTF-16LE"] = func(s string) string { return encode(binary.LittleEndian, s) }
	all["unmarked UTF-16BE"] = func(s string) string { return encode(binary.BigEndian, s) }
	for first, saveFirst := range all {
		for second, saveSecond := range all {
			for _, form := range []string{"<h>  N", "SHA256 (N) = <b>", "N <h>", "N: <g> <g>"} {
				for _, end := range []string{"\n", "\r\n", "\r"} {
					text := func(name string) string { return strings.ReplaceAll(fill(form), "N", name) + end }
					var names []string
					refused := false
					for _, l := range read(saveFirst(text("a")) + saveSecond(text("b"))) {
						if refused = refused || l.Cause == errNUL || l.Cause == errBadUTF16; l.Kind == Entry {
							names = append(names, strings.TrimPrefix(l.Name, byteOrderMark))
						}
					}
					mustRead := encodings[first] != nil && first == second || strings.HasSuffix(first, "UTF-8") && strings.HasSuffix(second, "UTF-8")
					if !slices.Equal(names, []string{"a", "b"}) && (mustRead || !refused) {
						t.Errorf("%q in %s and then %s: read %q, refused: %v", form+end, first, second, names, refused)
					}
				}
			}
		}
	}
}

func TestUTF16(t *testing.T) {
	const halfPair = "\x3d\xd8"
	text := func(s string) string { return encode(binary.LittleEndian, fill(s)) }
	for list, want := range map[string][]Line{
		text("\uFEFF<h>  \u0a15\u4e00\n"):                          {entry(1, "\u0a15\u4e00")}, // These two hold the bytes of an LF.
		text("\uFEFF<h>  a") + halfPair + text("\n<h>  b") + "c":   {entry(1, "a\uFFFD"), suspect(2, "b\uFFFD", errBadUTF16)},
		text("\uFEFF<h>  a\njunk\n"):                               {entry(1, "a"), damaged(2, errBadUTF16)},
		text("<h>  a"):                                             {damaged(1, errNUL)},
		fill("<h>  a\xff\xfeb\n"):                                  {entry(1, "a\xff\xfeb")},
		strings.Repeat(littleEndianMark+bigEndianMark, MaxLine/16): {damaged(1, errBadUTF16)},
	} {
		expect(t, list, read(list), want...)
	}
}

func TestCarriageReturnInAName(t *testing.T) {
	for list, want := range map[string][]Line{
		"<h>  a\rb\n":           {entry(1, "a\rb")},
		"SHA256 (a\r) = <h>\n":  {entry(1, "a\r")},
		"a\rb <h>\n":            {entry(1, "a\rb")},
		"<h>  a\n<h>  b\rc":     {entry(1, "a"), entry(2, "b\rc")},
		"<h>  a\r<h>  b\n":      {entry(1, "a"), entry(2, "b")},
		"<h>  a\rjunk":          {entry(1, "a"), malformed(2)},
		"# comment\rname <h>\n": {entry(2, "name")},
	} {
		expect(t, list, read(fill(list)), want...)
	}
}

func TestLongListWithOnlyCarriageReturns(t *testing.T) {
	for name, save := range encodings {
		lines := read(save(strings.Repeat(digest+"  name\r", 5000)))
		if len(lines) != 5000 || slices.ContainsFunc(lines, func(l Line) bool { return l.Name != "name" }) {
			t.Errorf("%s: %d lines, or a wrong one", name, len(lines))
		}
	}
}

func TestLinesThatEndInNUL(t *testing.T) {
	o := Options{Zero: true}
	expect(t, "-z", o.read(fill("<h>  a\\n\nb\r\x00SHA256 (\n) = <h>\x00<h>  c")), entry(1, "a\\n\nb\r"), entry(2, "\n"), entry(3, "c"))
	expect(t, "not -z", o.read(fill("<h>  a\n<h>  b\n")), damaged(1, errNotZero))
}

func TestLineLimit(t *testing.T) {
	name := strings.Repeat("x", MaxLine-len(digest+"  "))
	next := "\r\n" + digest + "  a"
	expect(t, "at the limit", read(byteOrderMark+digest+"  "+name+next), entry(1, name), entry(2, "a"))
	for _, over := range []int{1, 3, 4, 5, 6, 10 * MaxLine} {
		list, tooLong := digest+"  "+name+strings.Repeat("x", over), damaged(1, errTooLong)
		expect(t, "last", read(list), tooLong)
		expect(t, "first", read(list+next), tooLong, entry(2, "a"))
		expect(t, "UTF-16", read(encodings["UTF-16LE"](list+next)), tooLong, entry(2, "a"))
	}
	expect(t, "CR", read(strings.Repeat("x", MaxLine+100)+fill("\r<h>  a\n")), damaged(1, errTooLong), entry(2, "a"))
}

// An endlessReader gives one line without an end, and counts its bytes.
type endlessReader struct{ n int }

func (e *endlessReader) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = 'x'
	}
	e.n += len(p)
	return len(p), nil
}

func TestEndlessLineIsRefusedAtOnceAndThenGivenUp(t *testing.T) {
	var r endlessReader
	var got []Line
	for l := range (Options{}).Parse(&r) {
		if got = append(got, l); len(got) == 1 && r.n > 2*MaxLine {
			t.Errorf("refused only after %d bytes", r.n)
		}
	}
	expect(t, "endless", got, damaged(1, errTooLong), damaged(1, errEndless))
}

func TestReadErrorDropsThePartialLine(t *testing.T) {
	broken := errors.New("broken")
	r := io.MultiReader(strings.NewReader(digest+"  a\n"+digest+"  cut"), iotest.ErrReader(broken))
	expect(t, "broken", Options{}.collect(r), entry(1, "a"), Line{Number: 2, Kind: ReadError, Cause: broken})
	expect(t, "at once", Options{}.collect(iotest.ErrReader(broken)), Line{Number: 1, Kind: ReadError, Cause: broken})
}
