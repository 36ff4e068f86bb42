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

// A listCheck checks the lines of one list, and gives its verdict.
type listCheck struct {
	*sumRun
	path    string
	auditor *audit // nil without --audit

	matched, mismatched, needTrustSize, unreadable, missing int64 // entries
	malformed, unchecked, failedLines                       int64 // other lines

	compared     []resolve.ID    // the files whose digests have been compared
	uncheckable  []uncheckedFile // the files that another line must verify
	causesGiven  []error
	lineMessages int
}

// An uncheckedFile is one that a line names with a digest that cannot be checked.
type uncheckedFile struct {
	id         resolve.ID
	name, hint string
	lineNumber int
}

// job returns the job that checks line, which names file.
func (c *listCheck) job(line checklist.Line, file resolve.File) fileengine.Job {
	if fault := c.faultOf(c.path, line, file); fault != nil || line.Kind != checklist.Entry || file.Absent != nil {
		job := inOrder(func() { c.report(line, file, fault) })
		job.Name = line.Name // The engine lets fewer jobs wait if their names are long.
		return job
	}
	hashes := make([]func() hash.Hash, len(line.Digests))
	for i, digest := range line.Digests {
		hashes[i] = digest.Algorithm.New
	}
	kind := fileengine.AnyFile
	if file.Info != nil && file.Info.Mode().IsRegular() {
		kind = fileengine.ListedFile
	}
	return c.hashJob(file.Name, kind, hashes, func(result fileengine.Result) { c.compare(line, file, result) })
}

// report reports on a line for which no file is read. fault is the result of faultOf.
func (c *listCheck) report(line checklist.Line, file resolve.File, fault error) {
	switch {
	case line.Kind == checklist.ReadError:
		c.failedLines++
		c.console.warn(quoteList(c.path) + ": " + reason(fault))
	case fault != nil:
		c.failedLines++
		c.warnAtLine(line.Number, fault.Error())
	case line.Kind == checklist.Malformed:
		if c.malformed++; c.verbosity == printEveryLine { // The wording is coreutils'.
			c.console.warn(fmt.Sprintf("%s: %d: %v", quoteList(c.path), line.Number, line.Cause))
		}
	case line.Kind == checklist.StartOfSignedText:
		if c.verbosity != printErrors {
			c.console.warn(quoteList(c.path) + ": its PGP signature was not checked; check the output of gpg --decrypt for that")
		}
	case line.Kind == checklist.Unchecked:
		c.requireOtherLine(line, file)
	case c.auditor != nil && isMissing(file.Absent): // The file may yet turn up under another name.
		c.missing++
		c.auditor.addMissing(line, file, c.hintForAbsent(c.path, line, file))
	default:
		c.reportUnreadable(file.Name, file.Absent, c.hintForAbsent(c.path, line, file))
	}
}

// warnAtLine prints message about the line with this number, unless too many lines have had one.
func (c *listCheck) warnAtLine(number int, message string) {
	if c.lineMessages++; c.lineMessages <= maxLineMessages || c.verbosity == printEveryLine {
		c.console.warn(atLine(c.path, number, message))
	}
}

// requireOtherLine says why line cannot be checked, and records file for reportUnverified.
func (c *listCheck) requireOtherLine(line checklist.Line, file resolve.File) {
	if c.ignoreMissing && isMissing(file.Absent) && !c.strict {
		c.missing++
	} else {
		c.unchecked++
		c.uncheckable = append(c.uncheckable, uncheckedFile{file.ID, file.Name, c.hintForAbsent(c.path, line, file), line.Number})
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
	if c.auditor != nil && file.Name != resolve.Stdin && !isMissing(result.Err) {
		// If the file cannot be read or does not match, the check has failed already, and to call it unlisted would mislead.
		c.auditor.accounted.Add(file.Path, file.Info)
	}
	if result.Err != nil {
		c.reportUnreadable(file.Name, result.Err, "")
		return
	}
	c.compared = append(c.compared, file.ID)
	matches := !line.HasFileSize || line.FileSize == result.Size
	for i, d := range line.Digests {
		matches = matches && bytes.Equal(d.Sum, result.Sums[i])
	}
	needsSize := func(d checklist.Digest) bool { return d.Algorithm.LastLeafCouldBeNode(result.Size) }
	switch {
	case !matches:
		c.mismatched++
		c.printResult(file.Name, "FAILED")
	case !c.trustSize && !line.HasFileSize && slices.ContainsFunc(line.Digests, needsSize):
		c.needTrustSize++
		c.console.warn(fmt.Sprintf("%s: its last leaf has exactly 64 bytes, so a longer file could have the same digest; "+
			"if its size should be %d, give --trust-size", quote(file.Name), result.Size))
		c.printResult(file.Name, "FAILED")
	default:
		c.matched++
		if c.verbosity != printFailures {
			c.printResult(file.Name, "OK")
		}
	}
}

// reportUnreadable reports and counts a listed file that could not be read. The parameters are those of printUnreadable.
func (c *listCheck) reportUnreadable(name string, err error, hint string) {
	if c.printUnreadable(name, err, hint) {
		c.unreadable++
	} else {
		c.missing++
	}
}

// entries returns the number of entries that have had a result so far.
func (c *listCheck) entries() int64 {
	return c.matched + c.mismatched + c.needTrustSize + c.unreadable + c.missing
}

// giveVerdict prints the list's totals, and sets the exit status if the list fails.
func (c *listCheck) giveVerdict() {
	c.auditor.addList(c.path)
	unverified := c.reportUnverified()
	failures := c.mismatched + c.needTrustSize + c.unreadable + c.failedLines + unverified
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
	c.warnOfCount(c.needTrustSize, "file", "files", "matched, but a longer file could match too")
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
			c.warnAtLine(file.lineNumber, quote(file.name)+": no line that can be checked names this file"+file.hint)
		}
	}
	return n
}
