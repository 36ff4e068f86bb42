package main

import (
	"unicode/utf8"

	"github.com/hashcore/hashcore/cmd/hashcore/internal/checklist"
)

// A lineQueue holds the lines of a list that have been parsed and not yet decided, in their order.
type lineQueue struct {
	decider *decider
	lines   []checklist.Line

	isBlocked bool               // the first line waits for the end of the list, and so do all others
	skipped   map[skipClass]bool // the classes of the skipped lines that a blocked queue holds
}

// A skipClass groups the lines that --ignore-missing skips. Whatever the rest of the list holds,
// the lines of one class all stay skipped, or all fail.
type skipClass struct {
	signed     bool
	ambiguity  checklist.Ambiguity
	digestSize int
}

// add appends line to the queue. Of the lines that --ignore-missing skips, a blocked queue keeps
// only the first in each class, so that absent names take no memory.
func (q *lineQueue) add(line checklist.Line) {
	if q.isBlocked && q.isSkippedSilently(line) {
		class := skipClass{line.Signed, line.Ambiguity, line.DigestSize}
		if q.skipped[class] {
			return
		}
		q.skipped[class] = true
	}
	q.lines = append(q.lines, line)
}

// isSkippedSilently reports whether --ignore-missing skips line, and nothing else needs it. An audit
// needs it to find a move, and a name that is not UTF-8 gets a warning.
func (q *lineQueue) isSkippedSilently(line checklist.Line) bool {
	if options := q.decider.options; !options.ignoreMissing || options.audit != nil || !utf8.ValidString(line.Name) {
		return false
	}
	d := q.decider.decide(line)
	return d.action == reportAbsent && isMissing(d.file.Absent)
}

// takeDecided removes the lines up to the first one that must wait, and passes the decision on each
// to yield. If yield returns false, takeDecided stops and returns false.
func (q *lineQueue) takeDecided(yield func(decision) bool) bool {
	for i, line := range q.lines {
		d := q.decider.decide(line)
		if d.action == waitForWholeList {
			if !q.isBlocked {
				q.isBlocked, q.skipped = true, make(map[skipClass]bool)
			}
			q.lines = q.lines[i:]
			return true
		}
		if !yield(d) {
			return false
		}
	}
	q.lines, q.isBlocked = q.lines[:0], false
	return true
}
