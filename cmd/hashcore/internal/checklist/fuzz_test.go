package checklist

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/hashcore/hashcore/cmd/hashcore/internal/algo"
)

// FuzzLines checks that every entry is sound and survives being written in every format, that no
// text hides a later entry, and that a list has the same entries in UTF-16.
func FuzzLines(f *testing.F) {
	f.Add(digest + "  a\n# comment\n\n" + digest[:40] + " *b\r\n")
	f.Add(`\SHA512/256 (a\\b\n) = (c)) = ` + digest)
	f.Add("SHA2-224(\xff)= " + digest[:56] + "\njunk")
	f.Add(encodings["UTF-16LE"](digest + "\t😀\r\n"))
	f.Add("\xfe\xff\xd8\x3d\x00")
	for _, form := range forms {
		f.Add(fill(form + "\r" + form))
	}
	f.Add(fill("-----BEGIN PGP SIGNED MESSAGE-----\nHash: SHA1\n\n- <h>  \x1b\n-----BEGIN PGP SIGNATURE-----\n"))
	f.Add(fill("%%%% HASHDEEP-1.0\n%%%% size,md5,sha256,filename\n1,<md5>,<h>,a,b\n"))
	f.Fuzz(func(t *testing.T, list string) {
		list = list[:min(len(list), MaxLine/8)] // Escaping must not take a line past the limit.
		last := 0
		for l := range (Options{}).Parse(strings.NewReader(list)) {
			if l.Number < last {
				t.Fatalf("line %d follows line %d", l.Number, last)
			}
			if last = l.Number; l.Kind == Entry {
				checkEntry(t, l)
			}
		}

		more := read(list + "\n" + digest + "  last\n")
		if !slices.ContainsFunc(more, func(l Line) bool { return l.Name == "last" || l.Kind == Damaged || l.DamageIfAbsent() != nil }) {
			t.Fatalf("an entry after %q is lost: %s", list, show(more))
		}
		if utf8.ValidString(list) && !strings.HasPrefix(list, byteOrderMark) && !strings.Contains(list, beginMessage) { // gpg reads no UTF-16.
			entries := func(list string) []Line {
				return slices.DeleteFunc(read(list), func(l Line) bool { return l.Kind != Entry })
			}
			if in8, in16 := show(entries(list+"\n")), show(entries(encodings["UTF-16LE"](list+"\n"))); in8 != in16 {
				t.Fatalf("%q has %s in UTF-8, and %s in UTF-16", list, in8, in16)
			}
		}
	})
}

func checkEntry(t *testing.T, l Line) {
	if l.Digests == nil || l.Name == "" || strings.Contains(l.Name, "\x00") || slices.Contains(l.OtherReadings(), "-") {
		t.Fatalf("accepted %+v", l)
	}
	for _, d := range l.Digests {
		if len(d.Sum) != d.Algorithm.Size {
			t.Fatalf("accepted %+v", l)
		}
		for _, format := range []Format{{}, {Binary: true}, {Tag: true}, {Base64: true}, {Terminal: true}, {Zero: true}} {
			text := string(format.AppendEntry(nil, l.Name, d))
			got := Options{Algorithms: []*algo.Algorithm{d.Algorithm}, Zero: format.Zero}.read(text)
			for i := range got {
				got[i].damageIfAbsent = nil
			}
			expect(t, text, got, Line{Number: 1, Name: l.Name, Digests: []Digest{d}})
		}
	}
}
