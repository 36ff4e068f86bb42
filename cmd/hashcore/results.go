package main

import (
	"errors"
	"unicode/utf8"

	"github.com/hashcore/hashcore/cmd/hashcore/internal/walk"
	"github.com/hashcore/hashcore/internal/fileengine"
)

// This file prints the results that several modes of sum have in common.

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
// It returns false if --ignore-missing excuses that.
func (s *sumRun) printUnreadable(name string, err error) (isFailure bool) {
	isFailure = !s.ignoreMissing || !isMissing(err)
	if isMissing(err) && !utf8.ValidString(name) { // The file may well be there, under the name that was meant.
		s.console.warn(describe(name, err) + "; if the list is in another encoding, save it as UTF-8")
	} else if isFailure {
		s.console.warn(describe(name, err))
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
