package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/hashcore/hashcore/cmd/hashcore/internal/algo"
	"github.com/hashcore/hashcore/cmd/hashcore/internal/checklist"
	"github.com/hashcore/hashcore/cmd/hashcore/internal/listfile"
	"github.com/hashcore/hashcore/cmd/hashcore/internal/resolve"
	"github.com/hashcore/hashcore/internal/fileengine"
)

// A listUpdate appends lines to a list for the files that it lacks.
type listUpdate struct {
	*sumRun
	list     *listfile.File
	extender *checklist.Extender

	known                    resolve.FileSet // the files that the list names, and the list itself
	hasAbsolute, hasRelative bool            // the kinds of name that the list has
	missing                  int64
	missingNames             []string                           // of the first few, quoted
	samples                  map[*algo.Algorithm]algorithmCheck // for the algorithms that only a digest's length suggests
	refusal                  func() error                       // calls findRefusal once
}

// runUpdate carries out --update. It appends each file's lines as soon as they are known, so that
// an interrupted run keeps its finished work.
func (s *sumRun) runUpdate() {
	list, err := listfile.Open(s.update, func() { s.console.warn(quote(s.update) + ": waiting for another update of this list") })
	if err != nil {
		s.console.fail(describe(s.update, err))
		return
	}
	u := &listUpdate{sumRun: s, list: list, samples: make(map[*algo.Algorithm]algorithmCheck)}
	u.refusal = sync.OnceValue(u.findRefusal)
	if err := u.readList(); err != nil {
		s.console.fail(err.Error() + "; the list was not updated")
	} else {
		u.known.AddOpen(list.Info)
		s.runJobs(u.jobs)
	}
	if err := list.Close(s.console.failed); err != nil {
		s.console.fail(describe(s.update, err))
	}
}

// readList fills u's fields from the list. The error is a whole message.
//
// It refuses a list with a line that would fail a check whatever the files hold. Such a line may be
// what is left of a file's entry, and a new entry would accept that file even if it has changed.
func (u *listUpdate) readList() error {
	options := u.listOptions(u.update)
	lines := func(yield func(checklist.Line) bool) { options.Parse(u.list.Content())(yield) }
	lastByAlgorithm, lastName := make(map[*algo.Algorithm]checklist.Line), ""
	var firstUnusable error
	for line, file := range (&resolve.Resolver{Base: u.base, Reread: lines}).Files(lines) {
		switch fault := u.faultOf(u.update, line, file); {
		case fault != nil:
			return errors.New(atLine(u.update, line.Number, fault.Error()))
		case line.Kind == checklist.StartOfSignedText:
			return errors.New(quote(u.update) + ": it is signed, and the signature would not cover new lines")
		case line.Kind == checklist.Entry:
			lastByAlgorithm[line.Digests[0].Algorithm], lastName = line, line.Name
		case firstUnusable == nil:
			firstUnusable = errors.New(atLine(u.update, line.Number, line.Cause.Error()))
		}
		if line.Name != "" && line.Name != resolve.Stdin {
			u.addListed(line, file)
		}
	}
	if lastName == "" && firstUnusable != nil {
		return firstUnusable
	}
	// New lines imitate those of the list's last file, one in each algorithm.
	maps.DeleteFunc(lastByAlgorithm, func(_ *algo.Algorithm, line checklist.Line) bool { return line.Name != lastName })
	examples := slices.SortedFunc(maps.Values(lastByAlgorithm), func(a, b checklist.Line) int { return a.Number - b.Number })
	var err error
	if u.extender, err = options.NewExtender(u.list.Content(), examples, u.format); err != nil {
		return errors.New(describe(u.update, err))
	}
	return nil
}

// addListed records that line names file.
func (u *listUpdate) addListed(line checklist.Line, file resolve.File) {
	isAbsolute := resolve.IsAbsolute(file.Name)
	if !line.BesideList {
		u.hasAbsolute, u.hasRelative = u.hasAbsolute || isAbsolute, u.hasRelative || !isAbsolute
	}
	info, err := file.Info, file.Absent
	if err == nil {
		u.known.Add(file.Path, info)
	}
	if info != nil && info.Mode().Type() == fs.ModeSymlink {
		info, err = os.Stat(file.Path)
	}
	isGone := err != nil && !errors.Is(err, fs.ErrPermission) || info != nil && info.IsDir()
	if isGone && !u.ignoreMissing {
		if u.missing++; u.missing <= maxLineMessages {
			u.missingNames = append(u.missingNames, quote(file.Name))
		}
	}
	for _, d := range line.Digests {
		if line.Untagged && u.algorithms == nil {
			u.samples[d.Algorithm] = u.samples[d.Algorithm].withFile(file.Path, info, d.Sum)
		}
	}
}

// findRefusal returns an error if nothing may be added to the list.
func (u *listUpdate) findRefusal() error {
	if slices.ContainsFunc(u.console.outputFiles(), func(output fs.FileInfo) bool { return os.SameFile(output, u.list.Info) }) {
		return errors.New("nothing was added, because the output goes to the list too; leave out > and >>")
	}
	if u.missing > 0 { // A file that seems new may be a listed one that has moved, and has been corrupted too.
		return fmt.Errorf("nothing was added, because %s missing, such as %s; check the working folder and -C, find moved files with -c --audit, "+
			"or go on with --ignore-missing", count(u.missing, "listed file is", "listed files are"), strings.Join(u.missingNames, ", "))
	}
	for _, a := range u.extender.Algorithms() {
		if check, isGuessed := u.samples[a]; isGuessed && !check.confirms(a) {
			return fmt.Errorf("nothing was added, because its lines have no tag, and a sample of its files does not confirm %s; name its algorithm with -a", a.Name)
		}
	}
	return nil
}

// checkName returns an error if the list cannot take name.
func (u *listUpdate) checkName(name string) (err error) {
	switch isAbsolute, spelling := resolve.IsAbsolute(name), u.extender.Spelling(name); {
	case !u.base.Contains(name):
		err = errOutsideBase
	case isAbsolute && u.hasRelative && !u.hasAbsolute:
		err = errors.New("the list's names are relative, so give a relative path")
	case !isAbsolute && u.hasAbsolute && !u.hasRelative:
		err = errors.New("the list's names are absolute, so give an absolute path")
	case spelling != name && "./"+spelling != name && u.base.Exists(spelling):
		err = errors.New("a BagIt manifest would give it the name of another file, " + quote(spelling))
	default:
		return nil
	}
	return fmt.Errorf("the update stopped at %s: %w", quote(name), err)
}

// jobs yields a job for each file that the list lacks. It stops at the first that may not be added.
func (u *listUpdate) jobs(yield func(fileengine.Job) bool) {
	hashes := algo.Constructors(u.extender.Algorithms())
	seen := u.known.Layer() // The folders may overlap.
	u.forEachFile(yield, func(name string, kind fileengine.Kind) bool {
		if name == resolve.Stdin {
			return yield(u.failureJob("standard input cannot be added to a list"))
		}
		if !seen.Add(u.base.Path(name), nil) {
			return true
		}
		if err := cmp.Or(u.refusal(), u.checkName(name)); err != nil {
			yield(u.failureJob(quote(u.update) + ": " + err.Error()))
			return false
		}
		return yield(u.hashJob(name, kind, hashes, func(result fileengine.Result) { u.add(name, result) }))
	})
}

// add appends the lines for the file called name, if it was hashed.
func (u *listUpdate) add(name string, result fileengine.Result) {
	var lines []byte
	err := result.Err
	if err == nil {
		lines, err = u.extender.Lines(name, result.Size, result.Sums)
	}
	if err != nil {
		u.reportNotHashed(name, err)
	} else if err := u.list.Append(lines); err != nil {
		u.console.fail(describe(u.update, err) + "; the update stopped at " + quote(name))
		u.stop()
	} else if u.verbosity != printFailures {
		u.printResult(name, "ADDED")
	}
}
