package main

import (
	"bytes"
	"errors"
	"slices"

	"github.com/hashcore/hashcore/cmd/hashcore/internal/algo"
	"github.com/hashcore/hashcore/cmd/hashcore/internal/checklist"
	"github.com/hashcore/hashcore/cmd/hashcore/internal/resolve"
	"github.com/hashcore/hashcore/cmd/hashcore/internal/safefile"
	"github.com/hashcore/hashcore/internal/fileengine"
)

// A listUpdate adds lines to a list for the files that it lacks.
type listUpdate struct {
	*sumRun
	known    resolve.FileSet // the files that the list names, and the list itself
	extender *checklist.Extender
	added    []string
}

// runUpdate carries out --update. It writes the list only after the last file has been hashed, and
// replaces it in one step, so that an interrupted run leaves the list as it was.
func (s *sumRun) runUpdate() {
	u := &listUpdate{sumRun: s}
	old, err := safefile.Read(s.update)
	if err != nil {
		s.console.fail(describe(s.update, err))
		return
	}
	if err := u.readList(old.Content); err != nil {
		s.console.fail(err.Error() + "; the list was not updated")
		return
	}
	u.known.AddWithTarget(s.update)
	if !s.runJobs(u.jobs) || u.added == nil && (old.Exists() || s.console.failed) {
		return
	}
	if err := old.Replace(u.extender.List()); err != nil {
		s.console.fail(describe(s.update, err) + "; the list was not updated")
		return
	}
	if s.verbosity != printFailures {
		for _, name := range u.added {
			s.printResult(name, "ADDED")
		}
	}
}

// readList sets u.known and u.extender from the list's text. The error is a whole message.
//
// It refuses a list with a line that would fail a check whatever the files hold. Such a line may be
// what is left of a file's entry, and a new entry would accept that file even if it has changed.
func (u *listUpdate) readList(text []byte) error {
	options, decider := u.listOptions(u.update), newDecider(u.sumOptions, u.update)
	decider.learnAll(options.Parse(bytes.NewReader(text)))
	if decider.signedMessages > 0 {
		return errors.New(quote(u.update) + ": it is signed, and the signature would not cover new lines")
	}
	var examples exampleFinder
	var firstUnusable *checklist.Line
	for line := range options.Parse(bytes.NewReader(text)) {
		d := decider.decide(line)
		switch d.action {
		case failLine:
			return errors.New(atLine(u.update, line.Number, d.cause.Error()))
		case compareDigests, reportAbsent:
			u.known.Add(d.file.Path)
			examples.add(line)
		case requireOtherLine:
			u.known.Add(d.file.Path)
		}
		if firstUnusable == nil && line.Cause != nil {
			firstUnusable = &line
		}
	}
	if examples.lines == nil && firstUnusable != nil {
		return errors.New(atLine(u.update, firstUnusable.Number, firstUnusable.Cause.Error()))
	}
	if examples.lines == nil {
		examples.lines = u.format.Examples(u.algorithmsOrDefault())
	}
	var err error
	if u.extender, err = options.NewExtender(text, examples.lines); err != nil {
		return errors.New(describe(u.update, err))
	}
	return nil
}

// An exampleFinder finds the entries that new lines will imitate: those of the list's last file,
// one in each algorithm.
type exampleFinder struct {
	lastByAlgorithm map[*algo.Algorithm]checklist.Line
	lines           []checklist.Line // the examples so far
}

// add takes the next entry of the list.
func (f *exampleFinder) add(line checklist.Line) {
	if f.lastByAlgorithm == nil {
		f.lastByAlgorithm = make(map[*algo.Algorithm]checklist.Line)
	}
	f.lastByAlgorithm[line.Digests[0].Algorithm] = line
	f.lines = f.lines[:0]
	for _, other := range f.lastByAlgorithm {
		if other.Name == line.Name {
			f.lines = append(f.lines, other)
		}
	}
	slices.SortFunc(f.lines, func(a, b checklist.Line) int { return a.Number - b.Number })
}

// jobs yields a job for each file that the list lacks.
func (u *listUpdate) jobs(yield func(fileengine.Job) bool) {
	hashes := algo.Constructors(u.extender.Algorithms())
	seen := u.known.Layer() // The folders may overlap.
	u.forEachFile(yield, func(name string, kind fileengine.Kind) bool {
		if name == resolve.Stdin {
			return yield(u.failureJob("standard input cannot be added to a list"))
		}
		if !u.base.Contains(name) {
			return yield(u.failureJob(quote(name) + ": " + errOutsideBase.Error()))
		}
		path := u.base.Path(name)
		if seen.Contains(path) {
			return true
		}
		seen.Add(path)
		return yield(u.hashJob(name, kind, hashes, func(result fileengine.Result) {
			err := result.Err
			if err == nil {
				err = u.extender.Add(name, result.Size, result.Sums)
			}
			if err != nil {
				u.reportNotHashed(name, err)
				return
			}
			u.added = append(u.added, name)
		}))
	})
}
