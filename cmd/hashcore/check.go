package main

import (
	"io"
	"iter"

	"github.com/hashcore/hashcore/cmd/hashcore/internal/checklist"
	"github.com/hashcore/hashcore/internal/fileengine"
)

// Checking a list has three steps. Package checklist parses its text into lines. A judge, with the
// help of package resolve, finds each line's file and decides what the line requires. A listCheck
// compares the digests, prints the results and gives the list's verdict.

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
//
// The judge needs to know the whole list for some lines, so a list in a regular file is read twice.
// Any other list is checked as it arrives, up to the first such line. That line and the following
// ones wait for the end of the list.
func (s *sumRun) yieldListJobs(check *listCheck, yield func(fileengine.Job) bool) bool {
	options, judge := s.listOptions(check.path), newJudge(s.sumOptions, check.path)
	if canReadTwice(check.path) {
		list, err := s.openList(check.path)
		if err != nil {
			return yield(s.failureJob(describe(check.path, err)))
		}
		judge.learnAll(options.Parse(list))
		list.Close()
	}

	list, err := s.openList(check.path)
	if err != nil {
		return yield(s.failureJob(describe(check.path, err)))
	}
	defer list.Close()
	var waiting []checklist.Line
	more := true
	yieldWaiting := func() {
		done := 0
		for ; more && done < len(waiting); done++ {
			ruling := judge.rule(waiting[done])
			if ruling.action == waitForWholeList {
				break
			}
			more = yield(check.job(ruling))
		}
		if done == len(waiting) {
			waiting = waiting[:0]
		} else {
			waiting = waiting[done:]
		}
	}
	// Lines wait until the parser needs more bytes, so that the judge knows all that has arrived.
	for line := range options.Parse(&hookedReader{list, func() bool { yieldWaiting(); return more }}) {
		if !judge.knowsWholeList {
			judge.learn(line)
		}
		if waiting = append(waiting, line); judge.knowsWholeList || line.Kind == checklist.Damaged {
			yieldWaiting()
		}
		if !more {
			return false
		}
	}
	judge.finishLearning()
	yieldWaiting()
	return more && yield(inOrder(check.giveVerdict))
}

// A hookedReader calls beforeRead before each read, and ends early if that returns false.
type hookedReader struct {
	reader     io.Reader
	beforeRead func() bool
}

func (r *hookedReader) Read(p []byte) (int, error) {
	if !r.beforeRead() {
		return 0, io.ErrClosedPipe
	}
	return r.reader.Read(p)
}

// warnOfCount prints a total such as "WARNING: 2 lines are improperly formatted", unless n is 0.
func (s *sumRun) warnOfCount(n int64, singular, plural, what string) {
	if n > 0 && s.verbosity != printErrors {
		s.console.warn("WARNING: " + count(n, singular, plural) + " " + what)
	}
}
