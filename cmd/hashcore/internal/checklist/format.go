// Package checklist writes and reads checksum lists.
package checklist

import (
	"encoding/hex"
	"strings"

	"github.com/hashcore/hashcore/cmd/hashcore/internal/algo"
)

// An Entry is what one line of a list says.
type Entry struct {
	Algorithm *algo.Algorithm
	Sum       []byte
	Name      string
}

// A Format is a way to write entries. The zero value is sha256sum's default.
type Format struct {
	Tag    bool // "SHA256 (name) = digest"
	Binary bool // an asterisk before the name, unless Tag is set
	Zero   bool // end with NUL, which no name holds, so that nothing needs escaping
}

var escaper = strings.NewReplacer(`\`, `\\`, "\n", `\n`, "\r", `\r`)

// Append appends e's line to dst.
func (f Format) Append(dst []byte, e Entry) []byte {
	name := e.Name
	if !f.Zero && strings.ContainsAny(name, "\\\n\r") {
		dst, name = append(dst, '\\'), escaper.Replace(name)
	}
	switch {
	case f.Tag:
		dst = append(dst, e.Algorithm.Tag+" ("+name+") = "...)
		dst = hex.AppendEncode(dst, e.Sum)
	case f.Binary:
		dst = append(append(hex.AppendEncode(dst, e.Sum), " *"...), name...)
	default:
		dst = append(append(hex.AppendEncode(dst, e.Sum), "  "...), name...)
	}
	if f.Zero {
		return append(dst, 0)
	}
	return append(dst, '\n')
}

// AppendVerdict appends the line that reports on a checked file, such as "name: OK".
// As in coreutils 9.1, only a newline in the name causes escaping here.
func AppendVerdict(dst []byte, name, verdict string) []byte {
	if strings.Contains(name, "\n") {
		dst, name = append(dst, '\\'), escaper.Replace(name)
	}
	return append(dst, name+": "+verdict+"\n"...)
}
