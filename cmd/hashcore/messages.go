package main

import (
	"errors"
	"fmt"
	"io/fs"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hashcore/hashcore/cmd/hashcore/internal/resolve"
	"github.com/hashcore/hashcore/cmd/hashcore/internal/walk"
	"github.com/hashcore/hashcore/internal/fileengine"
)

// describe words an error about the file called name as coreutils does.
func describe(name string, err error) string { return quote(name) + ": " + reason(err) }

// reason returns err's text without the operation and the path. It starts with a capital letter,
// as the system's own messages do.
func reason(err error) string {
	var pathErr *fs.PathError
	if errors.As(err, &pathErr) {
		err = pathErr.Err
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

// printResult prints a line such as "name: OK", unless --status was given.
func (s *sumRun) printResult(name, result string) {
	if s.verbosity != printErrors {
		var buffer [256]byte
		s.console.Write(s.format.AppendResult(buffer[:0], name, result))
	}
}

// reportNotHashed says why the file called name has no line.
func (s *sumRun) reportNotHashed(name string, err error) {
	if err == walk.ErrNotRegular || errors.Is(err, fileengine.ErrSkipped) {
		s.console.warn(describe(name, err))
	} else {
		s.console.fail(describe(name, err))
	}
}

// printUnreadable reports that the listed file called name could not be read because of err.
// hint is from hintForAbsent, or empty. It returns false if --ignore-missing excuses the file.
func (s *sumRun) printUnreadable(name string, err error, hint string) (isFailure bool) {
	isFailure = !s.ignoreMissing || !isMissing(err)
	if isFailure || hint != "" && s.verbosity != printErrors { // With a hint, the file may well be there under another name.
		s.console.warn(describe(name, err) + hint)
	}
	if isFailure {
		s.printResult(name, "FAILED open or read")
	}
	return isFailure
}

// warnOfCount prints a total such as "WARNING: 2 lines are improperly formatted", unless n is 0.
func (s *sumRun) warnOfCount(n int64, singular, plural, what string) {
	if n > 0 && s.verbosity != printErrors {
		s.console.warn("WARNING: " + count(n, singular, plural) + " " + what)
	}
}
