package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hashcore/hashcore/cmd/hashcore/internal/resolve"
)

// describe words an error about the file called name as coreutils does.
func describe(name string, err error) string { return quote(name) + ": " + reason(err) }

// reason returns err's text without the operation and the path. It starts with a capital letter,
// as the system's own messages do.
func reason(err error) string {
	var pathErr *fs.PathError
	var linkErr *os.LinkError
	if errors.As(err, &pathErr) {
		err = pathErr.Err
	} else if errors.As(err, &linkErr) {
		err = linkErr.Err
	}
	text := err.Error()
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + text[size:]
}

// quote makes name safe to print in a message. A list or a folder from elsewhere must not be able
// to send control characters to the terminal.
func quote(name string) string {
	isUnprintable := func(r rune) bool { return !unicode.IsPrint(r) || r == utf8.RuneError }
	switch {
	case strings.ContainsFunc(name, isUnprintable) || strings.Contains(name, "'"):
		return strconv.Quote(name)
	case name == "" || strings.ContainsAny(name, ` :"`):
		return "'" + name + "'"
	}
	return name
}

// quoteList is quote for the path of a list, which may be standard input.
func quoteList(path string) string {
	if path == resolve.Stdin {
		return quote("standard input")
	}
	return quote(path)
}

// atLine returns a message about one line of the list at path.
func atLine(path string, number int, message string) string {
	return fmt.Sprintf("%s: line %d: %s", quoteList(path), number, message)
}

// count returns n with the singular or plural that fits it, such as "1 file" or "2 files".
func count(n int64, singular, plural string) string {
	if n == 1 {
		return "1 " + singular
	}
	return fmt.Sprintf("%d %s", n, plural)
}
