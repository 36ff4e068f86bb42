package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"math"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/hashcore/hashcore/cmd/hashcore/internal/checklist"
	"github.com/hashcore/hashcore/cmd/hashcore/internal/resolve"
	"github.com/hashcore/hashcore/internal/fileengine"
)

// Checking a list has three steps. Package checklist parses its text into lines. Package resolve finds
// each line's file. A listCheck compares the digests, prints the results and gives the list's verdict.

// runCheck verifies each list, and then audits the folders that --audit names.
func (s *sumRun) runCheck() {
	var a *audit
	if s.audit != nil {
		a = newAudit(s)
	}
	if s.runJobs(s.checkJobs(a)) && a != nil {
		a.run()
	}
}

// checkJobs returns the jobs that verify each list. They report to a, unless it is nil.
func (s *sumRun) checkJobs(a *audit) iter.Seq[fileengine.Job] {
	return func(yield func(fileengine.Job) bool) {
		hasList := false
		for path, err := range s.operands {
			hasList = true
			if err != nil && !yield(s.failureJob(err.Error())) {
				return
			}
			if err == nil && !s.yieldListJobs(&listCheck{sumRun: s, path: path, auditor: a}, yield) {
				return
			}
		}
		if !hasList {
			yield(s.failureJob(quoteList(s.filesFrom) + ": no checksum list is named"))
		}
	}
}

// yieldListJobs yields the jobs that verify one list, and reports whether to go on.
func (s *sumRun) yieldListJobs(check *listCheck, yield func(fileengine.Job) bool) bool {
	list, err := s.openList(check.path)
	if err != nil {
		return yield(s.failureJob(describe(check.path, err)))
	}
	defer list.Close()
	options := s.listOptions(check.path)
	resolver := resolve.Resolver{Base: s.base, MissingInAnyOrder: s.ignoreMissing}
	if regularFileInfo(list) != nil {
		resolver.Reread = options.Parse(io.NewSectionReader(list.(io.ReaderAt), 0, math.MaxInt64))
	}
	for line, file := range resolver.Files(options.Parse(list)) {
		if !yield(check.job(line, file)) {
			return false
		}
	}
	return yield(inOrder(check.giveVerdict))
}

var (
	errStdinTwice      = errors.New("standard input cannot be both a list and a file in it")
	errJoinedToComment = errors.New("no file has this name, but one has the part before # or ;, so a comment may have been joined to the line")
	errOutsideBase     = errors.New("with -C, a name must not be absolute or lead out of the folder")
)

// faultOf returns the cause for which line, of the list at listPath, fails whatever file holds, or nil.
func (o *sumOptions) faultOf(listPath string, line checklist.Line, file resolve.File) error {
	switch {
	case line.Kind == checklist.Damaged || line.Kind == checklist.ReadError:
		return line.Cause
	case line.Name == resolve.Stdin && (listPath == resolve.Stdin || o.filesFrom == resolve.Stdin):
		return errStdinTwice
	case file.Name != "" && !o.base.Contains(file.Name):
		return fmt.Errorf("%s: %w", quote(file.Name), errOutsideBase)
	case file.JoinedToComment:
		return fmt.Errorf("%s: %w", quote(file.Name), errJoinedToComment)
	case file.Absent != nil:
		return line.DamageIfAbsent()
	}
	return nil
}

// hintForAbsent returns what to add to the message that file is absent, or "". line is from the list at listPath.
func (o *sumOptions) hintForAbsent(listPath string, line checklist.Line, file resolve.File) string {
	if !isMissing(file.Absent) {
		return ""
	}
	dir, _ := filepath.Split(listPath)
	beside := dir + file.Name[strings.LastIndexAny(file.Name, `/\`)+1:]
	switch info, err := os.Stat(beside); {
	case err == nil && !info.IsDir(): // Publishers often leave their build path in a list.
		return "; but " + quote(beside) + " lies beside the list"
	case !utf8.ValidString(file.Name):
		return "; if the list is in another encoding, save it as UTF-8"
	case line.NameComesFirst() && !o.ignoreMissing:
		return "; if the line is a remark, it needs # and a blank before it"
	}
	return ""
}

// isMissing reports whether err says that a file does not exist, which --ignore-missing allows.
func isMissing(err error) bool { return errors.Is(err, fs.ErrNotExist) }
