package main

import (
	"bytes"
	"fmt"
	"hash"
	"slices"

	"github.com/hashcore/hashcore/cmd/hashcore/internal/checklist"
	"github.com/hashcore/hashcore/cmd/hashcore/internal/resolve"
	"github.com/hashcore/hashcore/internal/fileengine"
)

// maxLineMessages keeps a file that is no list at all from filling the screen. -w lifts the limit.
const maxLineMessages = 20

// A listCheck carries out the decisions on one list, and gives its verdict.
type listCheck struct {
	*sumRun
	path    string
	auditor *audit // nil without --audit

	matched, mismatched, inDoubt, unreadable, missing int64 // entries; inDoubt only under --strict
	malformed, unchecked, failedLines                 int64 // other lines

	compared     []resolve.ID    // the files whose digests have been compared
	uncheckable  []uncheckedFile // the files that another line must verify
	causesGiven  []error
	lineMessages int
	isSigned     bool
}

// An uncheckedFile is one that a line names with a digest that cannot be checked.
type uncheckedFile struct {
	id         resolve.ID
	name       string
	lineNumber int
}

// job returns the job that carries out d.
func (c *listCheck) job(d decision) fileengine.Job {
	if d.action != compareDigests {
		job := inOrder(func() { c.report(d) })
		job.Name = d.line.Name // The engine lets fewer jobs wait if their names are long.
		return job
	}
	hashes := make([]func() hash.Hash, len(d.line.Digests))
	for i, digest := range d.line.Digests {
		hashes[i] = digest.Algorithm.New
	}
	kind := fileengine.AnyFile
	if d.file.Regular {
		kind = fileengine.RegularFile
	}
	return c.hashJob(d.file.Name, kind, hashes, func(result fileengine.Result) { c.compare(d.line, d.file, result) })
}

// report carries out a decision that needs no file to be read.
func (c *listCheck) report(d decision) {
	switch d.action {
	case countRemark:
		c.unchecked++
		if c.verbosity != printErrors {
			c.warnAtLine(d.line.Number, "taken for a remark, since it names no file")
		}
	case countMalformed:
		if c.malformed++; c.verbosity == printEveryLine { // The wording is coreutils'.
			c.console.warn(fmt.Sprintf("%s: %d: %v", quoteList(c.path), d.line.Number, d.line.Cause))
		}
	case noteSignedText:
		c.noteSignedText(d.line)
	case reportAbsent:
		c.reportAbsent(d.line, d.file, d.file.Absent)
	case requireOtherLine:
		c.requireOtherLine(d.line, d.file)
	case failLine:
		c.failedLines++
		if d.line.Kind == checklist.ReadError {
			c.console.warn(quoteList(c.path) + ": " + reason(d.cause))
		} else {
			c.warnAtLine(d.line.Number, d.cause.Error())
		}
	}
}

// warnAtLine prints message about the line with this number, unless too many lines have had one.
func (c *listCheck) warnAtLine(number int, message string) {
	if c.lineMessages++; c.lineMessages <= maxLineMessages || c.verbosity == printEveryLine {
		c.console.warn(atLine(c.path, number, message))
	}
}

// noteSignedText says that the signature is not checked. line starts a signed message.
func (c *listCheck) noteSignedText(line checklist.Line) {
	if !c.isSigned && c.verbosity != printErrors {
		c.console.warn(quoteList(c.path) + ": its PGP signature was not checked; use gpg --verify for that")
	}
	// In a list that came through a pipe, the decider could not know that this line would follow.
	switch {
	case c.isSigned:
		c.report(decision{action: failLine, line: line, cause: errSeveralSigned})
	case c.entries() > 0:
		c.failedLines++
		c.warnAtLine(line.Number, "the entries before this line are outside the signed text, so their results do not count")
	}
	c.isSigned = true
}

// requireOtherLine says why line cannot be checked, and records file for reportUnverified.
func (c *listCheck) requireOtherLine(line checklist.Line, file resolve.File) {
	if c.ignoreMissing && isMissing(file.Absent) && !c.strict {
		c.missing++
	} else {
		c.unchecked++
		c.uncheckable = append(c.uncheckable, uncheckedFile{file.ID, file.Name, line.Number})
	}
	isNew := len(c.causesGiven) < maxLineMessages && !slices.Contains(c.causesGiven, line.Cause)
	if isNew {
		c.causesGiven = append(c.causesGiven, line.Cause)
	}
	if isNew || c.verbosity == printEveryLine {
		c.warnAtLine(line.Number, line.Cause.Error())
	}
}

// compare reports on a file that the engine has tried to hash.
func (c *listCheck) compare(line checklist.Line, file resolve.File, result fileengine.Result) {
	if result.Err != nil {
		c.auditor.addReported(file, result.Err)
		c.reportUnreadable(file.Name, result.Err)
		return
	}
	c.compared = append(c.compared, file.ID)
	c.auditor.addReported(file, nil)
	matches := !line.HasFileSize || line.FileSize == result.Size
	for i, d := range line.Digests {
		matches = matches && bytes.Equal(d.Sum, result.Sums[i])
	}
	isInDoubt := matches && slices.ContainsFunc(line.Digests, func(d checklist.Digest) bool {
		return d.Algorithm.LastLeafCouldBeNode(result.Size)
	})
	if isInDoubt && (c.strict || c.verbosity != printErrors) {
		c.console.warn(quote(file.Name) + ": its last leaf has exactly 64 bytes, so a longer file could have the same digest; compare the size too")
	}
	switch {
	case !matches:
		c.mismatched++
		c.printResult(file.Name, "FAILED")
	case isInDoubt && c.strict:
		c.inDoubt++
		c.printResult(file.Name, "FAILED")
	default:
		c.matched++
		if c.verbosity != printFailures {
			c.printResult(file.Name, "OK")
		}
	}
}

// reportAbsent reports on an entry whose file was not found. An audit takes that over, because the
// file may yet turn up under another name.
func (c *listCheck) reportAbsent(line checklist.Line, file resolve.File, err error) {
	if c.auditor == nil || !isMissing(err) {
		c.reportUnreadable(file.Name, err)
		return
	}
	c.missing++
	c.auditor.addMissing(line, file)
}

// reportUnreadable reports and counts a listed file that could not be read because of err.
func (c *listCheck) reportUnreadable(name string, err error) {
	if c.printUnreadable(name, err) {
		c.unreadable++
	} else {
		c.missing++
	}
}

// entries returns the number of entries that have had a result so far.
func (c *listCheck) entries() int64 {
	return c.matched + c.mismatched + c.inDoubt + c.unreadable + c.missing
}

// giveVerdict prints the list's totals, and sets the exit status if the list fails.
func (c *listCheck) giveVerdict() {
	c.auditor.addList(c.path)
	unverified := c.reportUnverified()
	failures := c.mismatched + c.inDoubt + c.unreadable + c.failedLines + unverified
	if c.strict {
		failures += c.malformed + c.unchecked
	}
	c.console.failed = c.console.failed || failures > 0 || c.matched == 0

	if c.entries() == 0 {
		if c.failedLines == 0 && c.causesGiven == nil {
			c.console.warn(quoteList(c.path) + ": no properly formatted checksum lines found")
		}
		return
	}
	c.warnOfCount(c.malformed, "line is", "lines are", "improperly formatted")
	c.warnOfCount(c.unchecked+c.failedLines, "line", "lines", "could not be checked")
	c.warnOfCount(c.unreadable, "listed file", "listed files", "could not be read")
	c.warnOfCount(c.mismatched, "computed checksum", "computed checksums", "did NOT match")
	c.warnOfCount(c.inDoubt, "file", "files", "matched, but a longer file could match too")
	if c.ignoreMissing && c.matched == 0 && c.verbosity != printErrors {
		c.console.warn(quoteList(c.path) + ": no file was verified")
	}
}

// reportUnverified names the files that only lines which cannot be checked name, and counts them.
func (c *listCheck) reportUnverified() (n int64) {
	if c.uncheckable != nil {
		slices.Sort(c.compared)
	}
	for _, file := range c.uncheckable {
		if _, found := slices.BinarySearch(c.compared, file.id); found {
			continue
		}
		if n++; c.entries() > 0 { // Otherwise the cause that was given holds for the whole list.
			c.warnAtLine(file.lineNumber, quote(file.name)+": no line that can be checked names this file")
		}
	}
	return n
}
