package main

import (
	"bytes"
	"slices"

	"github.com/hashcore/hashcore/cmd/hashcore/internal/algo"
	"github.com/hashcore/hashcore/cmd/hashcore/internal/checklist"
	"github.com/hashcore/hashcore/cmd/hashcore/internal/resolve"
	"github.com/hashcore/hashcore/cmd/hashcore/internal/walk"
	"github.com/hashcore/hashcore/internal/fileengine"
)

// An audit finds the files under some folders that no list has accounted for. The checks of the
// lists tell it which files they have read and which are missing. Its run method then walks the folders.
type audit struct {
	*sumRun

	// accounted holds the lists, our own output, and the files that have had a result.
	// A file is not in it merely because a list names it.
	accounted resolve.FileSet

	missing       []*missingFile // in the order of the lists
	missingByPath map[string]*missingFile
	missingBySum  map[string][]*missingFile // by the first digest of each
	algorithms    []*algo.Algorithm         // of all the missing files

	unlisted, moved int64
}

// A missingFile is a listed file that does not exist, with all the digests that the lists give for it.
type missingFile struct {
	name, hint string
	err        error
	digests    []checklist.Digest
	moved      bool
}

func newAudit(s *sumRun) *audit {
	a := &audit{sumRun: s, missingByPath: make(map[string]*missingFile), missingBySum: make(map[string][]*missingFile)}
	for _, info := range s.console.outputFiles() {
		a.accounted.AddOpen(info)
	}
	a.addList(s.filesFrom)
	return a
}

// addList accounts for a list itself. Its path may be empty, standard input or a link, and a may be nil.
func (a *audit) addList(path string) {
	switch {
	case a == nil || path == "":
	case path == resolve.Stdin:
		a.accounted.AddOpen(regularFileInfo(a.console.stdin))
	default:
		a.accounted.Add(path, nil)
		a.accounted.Add(resolve.RealPath(path), nil)
	}
}

// addMissing records an entry whose file does not exist.
func (a *audit) addMissing(line checklist.Line, file resolve.File, hint string) {
	m := a.missingByPath[file.Path]
	if m == nil {
		m = &missingFile{name: file.Name, hint: hint, err: file.Absent}
		firstSum := string(line.Digests[0].Sum)
		a.missing, a.missingByPath[file.Path] = append(a.missing, m), m
		a.missingBySum[firstSum] = append(a.missingBySum[firstSum], m)
	}
	m.digests = append(m.digests, line.Digests...)
	for _, d := range line.Digests {
		if !slices.Contains(a.algorithms, d.Algorithm) {
			a.algorithms = append(a.algorithms, d.Algorithm)
		}
	}
}

// run reports the files that are unlisted or have moved, and then those that are still missing.
func (a *audit) run() {
	a.engine = a.newEngine()
	if !a.runJobs(a.jobs) {
		return
	}
	var gone int64
	for _, m := range a.missing {
		if !m.moved && a.printUnreadable(m.name, m.err, m.hint) {
			gone++
		}
	}
	a.warnOfCount(gone, "listed file", "listed files", "could not be read")
	a.warnOfCount(a.moved, "listed file has", "listed files have", "moved")
	a.warnOfCount(a.unlisted, "file is", "files are", "in no list")
	a.console.failed = a.console.failed || gone+a.moved+a.unlisted > 0
}

// jobs yields a job for each file under the audited folders that is not accounted for.
// It hashes such a file only if some listed file is missing.
func (a *audit) jobs(yield func(fileengine.Job) bool) {
	hashes := algo.Constructors(a.algorithms)
	seen := a.accounted.Layer() // The folders may overlap.
	for _, root := range a.audit {
		if root == resolve.Stdin {
			root = "./" + root
		}
		for name, err := range a.filesUnder(root) {
			if (err == nil || err == walk.ErrNotRegular) && !seen.Add(a.base.Path(name), nil) {
				continue
			}
			report := func(result fileengine.Result) { a.reportUnlisted(name, result) }
			job := fileengine.Job{Report: report}
			if err != nil {
				job = inOrder(func() { a.reportSkipped(name, err) })
			} else if len(hashes) > 0 {
				job = a.hashJob(name, fileengine.ListedFile, hashes, report)
			}
			if !yield(job) {
				return
			}
		}
	}
}

// reportSkipped reports on a name that the walk skipped or could not list. A link to a folder
// fails unless that folder is audited too, since any number of unlisted files could be behind it.
func (a *audit) reportSkipped(name string, err error) {
	path := a.base.Path(name)
	isAudited := func(root string) bool { return resolve.IsUnder(path, a.base.Path(root)) }
	if err == walk.ErrNotRegular && checkIsFolder(path) == nil && !slices.ContainsFunc(a.audit, isAudited) {
		a.console.fail(quote(name) + ": it leads to a folder outside the audit; give it to --audit or to --exclude")
		return
	}
	a.reportNotHashed(name, err)
	a.console.failed = a.console.failed || a.strict
}

// reportUnlisted reports on a file that no list names. result has its digest in each of a.algorithms, if it was read.
func (a *audit) reportUnlisted(name string, result fileengine.Result) {
	if result.Err != nil {
		a.console.fail(describe(name, result.Err))
	}
	if result.Size == 0 { // All empty files have one digest, so it is no sign of a move.
		result.Sums = nil
	}
	if m := a.takeMissing(result.Sums); m != nil {
		a.moved++
		a.printResult(m.name, "MOVED to "+name)
	} else {
		a.unlisted++
		a.printResult(name, "NOT LISTED")
	}
}

// takeMissing marks as moved and returns the first missing file whose digests all agree with sums.
// It returns nil if there is none.
func (a *audit) takeMissing(sums [][]byte) *missingFile {
	differs := func(d checklist.Digest) bool {
		return !bytes.Equal(d.Sum, sums[slices.Index(a.algorithms, d.Algorithm)])
	}
	for _, sum := range sums {
		candidates := a.missingBySum[string(sum)]
		for i, m := range candidates {
			if !slices.ContainsFunc(m.digests, differs) {
				copy(candidates[1:], candidates[:i])
				a.missingBySum[string(sum)], m.moved = candidates[1:], true
				return m
			}
		}
	}
	return nil
}
