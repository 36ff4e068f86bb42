package checklist

import (
	"encoding/hex"
	"strings"

	"github.com/hashcore/hashcore/cmd/hashcore/internal/algo"
)

const blanks = " \t"

// parse reads a line that has lost its indentation and its line end.
// A nil untagged leaves the choice of algorithm to the digest's length.
func parse(line string, untagged *algo.Algorithm) (e Entry, ok bool) {
	line, escaped := strings.CutPrefix(line, `\`)

	a := untagged
	digest, name, ok := splitPlain(line)
	sum, err := hex.DecodeString(digest)
	if !ok || err != nil {
		if a, digest, name, ok = splitTagged(line); !ok {
			return Entry{}, false
		}
		sum, err = hex.DecodeString(digest)
	}
	if a == nil {
		a = algo.BySize(len(sum))
	}
	if escaped {
		name, ok = unescape(name)
	}
	// A NUL means a list written with -z, of which only the first entry would be seen.
	if !ok || err != nil || a == nil || len(sum) != a.Size || name == "" || strings.Contains(name, "\x00") {
		return Entry{}, false
	}
	return Entry{a, sum, name}, true
}

// splitPlain splits "digest  name". One blank follows the digest, and then perhaps a mark for
// text or binary mode. Any further blanks belong to the name.
func splitPlain(line string) (digest, name string, ok bool) {
	i := strings.IndexAny(line, blanks)
	if i < 0 {
		return "", "", false
	}
	digest, name = line[:i], line[i+1:]
	if len(name) > 1 && (name[0] == ' ' || name[0] == '*') {
		name = name[1:]
	}
	return digest, name, true
}

// splitTagged splits BSD's "TAG (name) = digest" and OpenSSL's "TAG(name)= digest".
// The name may hold parentheses, so it runs from the first to the last.
func splitTagged(line string) (a *algo.Algorithm, digest, name string, ok bool) {
	tag, rest, _ := strings.Cut(line, "(")
	end := strings.LastIndexByte(rest, ')')
	if a = algo.ByName(strings.TrimRight(tag, blanks)); a == nil || end < 0 {
		return nil, "", "", false
	}
	digest, ok = strings.CutPrefix(strings.TrimLeft(rest[end+1:], blanks), "=")
	return a, strings.Trim(digest, blanks), rest[:end], ok
}

// unescape undoes escaper, and refuses any sequence that escaper does not write.
func unescape(s string) (name string, ok bool) {
	var b strings.Builder
	for {
		before, after, found := strings.Cut(s, `\`)
		b.WriteString(before)
		if !found {
			return b.String(), true
		}
		if after == "" {
			return "", false
		}
		i := strings.IndexByte(`\nr`, after[0])
		if i < 0 {
			return "", false
		}
		b.WriteByte("\\\n\r"[i])
		s = after[1:]
	}
}
