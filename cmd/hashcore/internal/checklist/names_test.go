package checklist

import (
	"slices"
	"strings"
	"testing"
)

func TestReadings(t *testing.T) {
	for text, want := range map[string][]string{
		" a":               {"a"},
		"  a":              {"a", " a"},
		" *a":              {"a", "*a"},
		"   a":             {" a", "  a", "a"},
		"  *a":             {"*a", " *a", "a"},
		" * a":             {" a", "* a", "a"},
		" a \t":            {"a \t", "a"},
		" a* ":             {"a* ", "a*", "a"},
		` d\e\a`:           {`d\e\a`, "d/e/a"},
		" \u00e9":          {"\u00e9", "e\u0301"},
		" e\u0301":         {"e\u0301", "\u00e9"},
		" d\\\u00e9 ":      {"d\\\u00e9 ", "d\\\u00e9", "d/\u00e9 ", "d/\u00e9", "d\\e\u0301 ", "d\\e\u0301", "d/e\u0301 ", "d/e\u0301"},
		" 5%2525%0a%0D%41": {"5%2525%0a%0D%41", "5%25\n\r%41"},
		" a\r\n":           {"a", "a\r"},
		" - ":              {"- "},
		" latin-1 \xe9\\":  {"latin-1 \xe9\\", "latin-1 \xe9/"},
	} {
		var got []string
		for l := range (Options{}).Parse(strings.NewReader(digest + text)) {
			got = append(append(got, l.Name), l.OtherReadings()...)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestEscapeControls(t *testing.T) {
	for s, want := range map[string]string{
		"größe 日本 \\ \uFFFD": "größe 日本 \\ \uFFFD",
		"\x00\t\n\x1b\x7f":   `\x00\x09\x0a\x1b\x7f`,
		"\x9b\u009b":         `\x9b\xc2\x9b`,
		"\u202e\u2028":       `\xe2\x80\xae\xe2\x80\xa8`,
	} {
		if got := EscapeControls(s); got != want {
			t.Errorf("EscapeControls(%q) = %q, want %q", s, got, want)
		}
	}
}
