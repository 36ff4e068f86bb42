package main

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"strings"

	"github.com/hashcore/hashcore/cmd/hashcore/internal/checklist"
	"github.com/hashcore/hashcore/cmd/hashcore/internal/filehash"
)

// checkJobs returns the jobs that verify each of o's lists.
func checkJobs(c *console, o *sumOptions) iter.Seq[filehash.Job] {
	return func(yield func(filehash.Job) bool) {
		for _, path := range o.files {
			if l := (&listCheck{c: c, o: o, path: path}); !l.jobs(yield) {
				return
			}
		}
	}
}

// A listCheck verifies one list. Its jobs method runs ahead on another goroutine, so it leaves
// all counting and printing to the jobs' reports.
type listCheck struct {
	c    *console
	o    *sumOptions
	path string

	malformed, matched, mismatched, unreadable, missing int64
	readFailed                                          bool
}

// jobs yields the list's jobs, and reports whether to go on.
func (l *listCheck) jobs(yield func(filehash.Job) bool) bool {
	inTurn := func(do func()) bool { return yield(filehash.Job{Report: func([]byte, error) { do() }}) }

	list := l.c.stdin
	if l.path != filehash.Stdin {
		f, err := os.Open(l.path)
		if err != nil {
			return inTurn(func() { l.c.fail(describe(l.path, err)) })
		}
		defer f.Close()
		list = f
	}
	for line := range checklist.Lines(list, l.o.algorithm) {
		// Standard input cannot be both the list and a file in it.
		if line.Name == filehash.Stdin && l.path == filehash.Stdin {
			line.Err = checklist.ErrMalformed
		}
		var more bool
		if line.Err != nil {
			more = inTurn(func() { l.badLine(line.Number, line.Err) })
		} else {
			line.Name = withoutStrayBlanks(line.Name)
			report := func(sum []byte, err error) { l.compare(line.Entry, sum, err) }
			more = yield(filehash.Job{Path: line.Name, Algorithm: line.Algorithm, Report: report})
		}
		if !more {
			return false
		}
	}
	return inTurn(l.summarize)
}

// withoutStrayBlanks drops the blanks that copying from a page leaves after a name. They can be
// part of a name, so it does that only if no file has the name with them and one has it without.
func withoutStrayBlanks(name string) string {
	trimmed := strings.TrimRight(name, " \t")
	if trimmed == name || trimmed == filehash.Stdin {
		return name
	}
	_, errWith := os.Lstat(name)
	_, errWithout := os.Lstat(trimmed)
	if errors.Is(errWith, fs.ErrNotExist) && errWithout == nil {
		return trimmed
	}
	return name
}

func (l *listCheck) name() string {
	if l.path == filehash.Stdin {
		return quote("standard input")
	}
	return quote(l.path)
}

func (l *listCheck) badLine(number int, err error) {
	atLine := func() string { return fmt.Sprintf("%s: %d: %v", l.name(), number, err) }
	switch err {
	case checklist.ErrMalformed:
		l.malformed++
		if l.o.verbosity == warn {
			l.c.warn(atLine())
		}
	case checklist.ErrTooLong, checklist.ErrEndless:
		// Not a mere warning: the line may have named a file, which now goes unchecked.
		l.c.fail(atLine())
	default:
		l.readFailed = true
		l.c.fail(l.name() + ": " + reason(err))
	}
}

func (l *listCheck) compare(e checklist.Entry, sum []byte, err error) {
	verdict := "OK"
	switch {
	case l.o.ignoreMissing && errors.Is(err, fs.ErrNotExist):
		l.missing++
		return
	case err != nil:
		l.unreadable++
		l.c.warn(describe(e.Name, err))
		verdict = "FAILED open or read"
	case !bytes.Equal(sum, e.Sum):
		l.mismatched++
		verdict = "FAILED"
	default:
		l.matched++
		if l.o.verbosity == quiet {
			return
		}
	}
	if l.o.verbosity != status {
		l.c.Write(checklist.AppendVerdict(nil, e.Name, verdict))
	}
}

func (l *listCheck) summarize() {
	if l.matched == 0 || l.mismatched > 0 || l.unreadable > 0 || l.o.strict && l.malformed > 0 {
		l.c.failed = true
	}
	if l.matched+l.mismatched+l.unreadable+l.missing == 0 {
		if !l.readFailed {
			l.c.warn(l.name() + ": no properly formatted checksum lines found")
		}
		return
	}
	if l.o.verbosity == status {
		return
	}
	warning := func(n int64, one, many, what string) {
		if n > 0 {
			l.c.warn("WARNING: " + count(n, one, many) + " " + what)
		}
	}
	warning(l.malformed, "line is", "lines are", "improperly formatted")
	warning(l.unreadable, "listed file", "listed files", "could not be read")
	warning(l.mismatched, "computed checksum", "computed checksums", "did NOT match")
	if l.o.ignoreMissing && l.matched == 0 {
		l.c.warn(l.name() + ": no file was verified")
	}
}
