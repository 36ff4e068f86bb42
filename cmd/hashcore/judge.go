package main

import (
	"errors"
	"fmt"
	"io/fs"
	"iter"

	"github.com/hashcore/hashcore/cmd/hashcore/internal/checklist"
	"github.com/hashcore/hashcore/cmd/hashcore/internal/resolve"
)

// An action is what one line of a list requires.
type action int

const (
	waitForWholeList action = iota // the judge cannot tell yet
	ignoreComment
	countRemark      // a warning, or a failure under --strict
	countMalformed   // the same
	noteSignedText   // the list is clearsigned
	compareDigests   // hash the file
	reportAbsent     // no file has the name
	requireOtherLine // this line cannot be checked, so another line must verify its file
	failLine
)

// A ruling is a judge's decision on one line.
type ruling struct {
	action action
	line   checklist.Line
	file   resolve.File // if the line has a name
	cause  error        // for failLine
}

var (
	errNotSigned     = errors.New("the entry is outside the signed text, so anyone could have added it")
	errSeveralSigned = errors.New("the list holds more than one signed message, and gpg --verify does not vouch for them all")
	errStdinTwice    = errors.New("standard input cannot be both a list and a file in it")
	errOutsideBase   = errors.New("with -C, a name must not be absolute or lead out of the folder")
)

// A judge decides what each line of one list requires. It prints nothing and reads no listed file.
//
// Every line that holds a digest leads to a comparison or to a failure, with three exceptions: a
// comment, a remark whose digest is not of one of the list's algorithms, and a line that cannot be
// checked if another line verifies its file.
type judge struct {
	options     *sumOptions
	stdinIsList bool
	resolver    *resolve.Resolver

	// What the judge has learned of the list. Algorithms go by their digest sizes, since that is
	// all that a remark shows.
	knowsWholeList  bool
	signedMessages  int
	hasCertainEntry bool         // some entry cannot be a remark
	digestSizes     map[int]bool // of the list's algorithms
	nameFirstSizes  map[int]bool // of its entries that start with a name
}

// newJudge returns a judge for the list at path.
func newJudge(options *sumOptions, path string) *judge {
	j := &judge{
		options:        options,
		stdinIsList:    path == resolve.Stdin || options.filesFrom == resolve.Stdin,
		resolver:       resolve.NewResolver(options.base),
		digestSizes:    make(map[int]bool),
		nameFirstSizes: make(map[int]bool),
	}
	for _, a := range options.algorithms {
		j.digestSizes[a.Size], j.hasCertainEntry = true, true
	}
	return j
}

// learnAll learns the whole list.
func (j *judge) learnAll(lines iter.Seq[checklist.Line]) {
	for line := range lines {
		j.learn(line)
	}
	j.finishLearning()
}

// learn takes note of the next line of the list.
func (j *judge) learn(line checklist.Line) {
	if line.Kind == checklist.StartOfSignedText {
		j.signedMessages++
	}
	if line.Name == "" {
		return
	}
	j.resolver.Learn(line)
	isCertain := line.Ambiguity == checklist.Unambiguous
	j.hasCertainEntry = j.hasCertainEntry || isCertain
	if !j.digestSizes[line.DigestSize] && (isCertain || j.resolver.MayNameAFile(line)) {
		j.digestSizes[line.DigestSize] = true
	}
	if line.NameComesFirst() && line.Ambiguity != checklist.MayBeComment {
		j.nameFirstSizes[line.DigestSize] = true
	}
}

func (j *judge) finishLearning() {
	j.resolver.FinishLearning()
	j.knowsWholeList = true
}

// rule returns the decision on line.
func (j *judge) rule(line checklist.Line) ruling {
	r := ruling{line: line}
	if line.Name != "" {
		var ok bool
		if r.file, ok = j.resolver.Resolve(line); !ok {
			return ruling{action: waitForWholeList}
		}
	}
	r.action, r.cause = j.ruleAtFaceValue(line, r.file)
	if line.Ambiguity == checklist.Unambiguous || r.file.MayBeMeant {
		return r
	}

	// The line names no file, and may be a comment or a remark.
	isComment := line.Ambiguity == checklist.MayBeComment
	switch {
	case isComment && j.options.ignoreMissing:
		r.action = ignoreComment
	case r.action == reportAbsent && j.options.ignoreMissing && isMissing(r.file.Absent): // It is skipped either way.
	case !isComment && j.digestSizes[line.DigestSize]:
	case !j.knowsWholeList:
		r.action = waitForWholeList
	case isComment && !j.nameFirstSizes[line.DigestSize]:
		r.action = ignoreComment
	case isComment || j.hasCertainEntry:
		r.action = countRemark
	}
	return r
}

// ruleAtFaceValue returns what line requires if it is not prose. file is the file that it names.
// The error is the cause for failLine.
func (j *judge) ruleAtFaceValue(line checklist.Line, file resolve.File) (action, error) {
	switch {
	case line.Kind == checklist.Malformed:
		return countMalformed, nil
	case line.Kind == checklist.StartOfSignedText:
		return noteSignedText, nil
	case line.Kind == checklist.Damaged || line.Kind == checklist.ReadError:
		return failLine, line.Cause
	case j.signedMessages > 1:
		return failLine, errSeveralSigned
	case j.signedMessages == 1 && !line.Signed:
		return failLine, errNotSigned
	case line.Name == resolve.Stdin && j.stdinIsList:
		return failLine, errStdinTwice
	case file.OutsideBase:
		return failLine, fmt.Errorf("%s: %w", quote(file.Name), errOutsideBase)
	case file.Absent != nil && line.CauseIfAbsent != nil:
		return failLine, line.CauseIfAbsent
	case line.Kind == checklist.Unchecked:
		return requireOtherLine, nil
	case file.Absent != nil:
		return reportAbsent, nil
	}
	return compareDigests, nil
}

// isMissing reports whether err says that a file does not exist, which --ignore-missing allows.
func isMissing(err error) bool { return errors.Is(err, fs.ErrNotExist) }
