package main

import (
	"io"
	"iter"

	"github.com/hashcore/hashcore/cmd/hashcore/internal/checklist"
	"github.com/hashcore/hashcore/internal/fileengine"
)

// Checking a list has three steps. Package checklist parses its text into lines. A decider, with the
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
// The decider needs to know the whole list for some lines, so a list in a regular file is read twice.
// Any other list is checked as it arrives, up to the first such line. That line and the following
// ones wait for the end of the list.
func (s *sumRun) yieldListJobs(check *listCheck, yield func(fileengine.Job) bool) bool {
	options, decider := s.listOptions(check.path), newDecider(s.sumOptions, check.path)
	if canReadTwice(check.path) {
		list, err := s.openList(check.path)
		if err != nil {
			return yield(s.failureJob(describe(check.path, err)))
		}
		decider.learnAll(options.Parse(list))
		list.Close()
	}

	list, err := s.openList(check.path)
	if err != nil {
		return yield(s.failureJob(describe(check.path, err)))
	}
	defer list.Close()
	queue, more := lineQueue{decider: decider}, true
	yieldDecided := func() bool {
		more = more && queue.takeDecided(func(d decision) bool { return yield(check.job(d)) })
		return more
	}
	// Lines wait until the parser needs more bytes, so that the decider knows all that has arrived.
	for line := range options.Parse(&hookedReader{list, yieldDecided}) {
		if !decider.knowsWholeList {
			decider.learn(line)
		}
		queue.add(line)
		if decider.knowsWholeList || line.Kind == checklist.Damaged {
			yieldDecided()
		}
		if !more {
			return false
		}
	}
	decider.finishLearning()
	return yieldDecided() && yield(inOrder(check.giveVerdict))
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
