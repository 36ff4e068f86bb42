package checklist

import (
	"encoding/binary"
	"strings"
	"testing"
	"unicode/utf8"
)

// FuzzLines checks that whatever is accepted is sound, survives being written in every format,
// and reads the same in UTF-16.
func FuzzLines(f *testing.F) {
	f.Add(digest + "  a\n# comment\n\n" + digest[:40] + " *b\r\n")
	f.Add(`\SHA512/256 (a\\b\n) = (c)) = ` + digest)
	f.Add("SHA2-224(\xff)= " + digest[:56] + "\njunk")
	f.Add(encode(binary.LittleEndian, byteOrderMark+digest+"\t😀\r\n"))
	f.Add("\xfe\xff\xd8\x3d\x00")
	f.Fuzz(func(t *testing.T, list string) {
		if len(list) > MaxLine/4 {
			list = list[:MaxLine/4] // so that escaping cannot take a line past the limit
		}
		lines, last := read(list), 0
		for _, l := range lines {
			if l.Number <= last {
				t.Fatalf("line %d follows line %d", l.Number, last)
			}
			if last = l.Number; l.Err != nil {
				continue
			}
			if len(l.Sum) != l.Algorithm.Size || l.Name == "" || strings.Contains(l.Name, "\x00") {
				t.Fatalf("accepted %+v", l)
			}
			for _, format := range []Format{{}, {Binary: true}, {Tag: true}} {
				again := string(format.Append(nil, l.Entry))
				var got []Line
				for line := range Lines(strings.NewReader(again), l.Algorithm) {
					got = append(got, line)
				}
				expect(t, again, got, Line{Number: 1, Entry: l.Entry})
			}
		}
		if utf8.ValidString(list) && !strings.Contains(list, "\x00") && !strings.HasPrefix(list, byteOrderMark) {
			expect(t, list, read(encode(binary.LittleEndian, byteOrderMark+list)), lines...)
		}
	})
}
