package checklist

import (
	"encoding/base64"
	"encoding/hex"
	"strings"
)

// A Format is a way to print entries and results. The zero value is sha256sum's default.
type Format struct {
	Tag      bool // print "SHA256 (name) = digest"
	Binary   bool // print a star before the name, unless Tag is set
	Base64   bool
	Zero     bool // end lines with NUL, which no name holds, so that nothing needs escaping
	Terminal bool // escape whatever a terminal would act on
}

// AppendEntry appends to dst the line that gives d as the digest of the file called name.
func (f Format) AppendEntry(dst []byte, name string, d Digest) []byte {
	special, lineEnd := "\\\n\r", byte('\n')
	if f.Zero {
		special, lineEnd = "", 0
	}
	dst, name = f.escape(dst, name, special)
	switch {
	case f.Tag:
		dst = append(append(dst, d.Algorithm.Tag...), " ("...)
		dst = append(append(dst, name...), ") = "...)
		dst = f.appendSum(dst, d.Sum)
	case f.Binary:
		dst = append(append(f.appendSum(dst, d.Sum), " *"...), name...)
	default:
		dst = append(append(f.appendSum(dst, d.Sum), "  "...), name...)
	}
	return append(dst, lineEnd)
}

// AppendResult appends to dst the line that reports on a file, such as "name: OK". The result may
// hold a second name. As in coreutils 9.1, only a newline causes escaping here, unless f.Terminal is set.
func (f Format) AppendResult(dst []byte, name, result string) []byte {
	dst, text := f.escape(dst, name+": "+result, "\n")
	return append(append(dst, text...), '\n')
}

// escape returns dst and text unchanged unless text needs escaping. If it does, escape returns it
// escaped, and appends to dst the backslash that starts such a line.
func (f Format) escape(dst []byte, text, special string) ([]byte, string) {
	if !strings.ContainsAny(text, special) && (!f.Terminal || EscapeControls(text) == text) {
		return dst, text
	}
	if text = escaper.Replace(text); f.Terminal {
		text = EscapeControls(text)
	}
	return append(dst, '\\'), text
}

func (f Format) appendSum(dst, sum []byte) []byte {
	if f.Base64 {
		return base64.StdEncoding.AppendEncode(dst, sum)
	}
	return hex.AppendEncode(dst, sum)
}
