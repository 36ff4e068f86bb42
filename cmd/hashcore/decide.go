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
	waitForWholeList action = iota // the decider cannot tell yet
	ignoreComment
	countRemark      // a warning, or a failure under --strict
	countMalformed   // the same
	noteSignedText   // the list is clearsigned
	compareDigests   // hash the file
	reportAbsent     // no file has the name
	requireOtherLine // this line cannot be checked, so another line must verify its file
	failLine
)

// A decision says what one line requires, and of which file.
type decision struct {
	action action
	line   checklist.Line
	file   resolve.File // if the line has a name
	cause  error        // for failLine
}

var (
	errNotSigned       = errors.New("the entry is outside the signed text, so anyone could have added it")
	errSeveralSigned   = errors.New("the list holds more than one signed message, and gpg --verify does not vouch for them all")
	errStdinTwice      = errors.New("standard input cannot be both a list and a file in it")
	errJoinedToComment = errors.New("no file has this name, but an unlisted one has its start; a comment may have been joined to the line")
	errOutsideBase     = errors.New("with -C, a name must not be absolute or lead out of the folder")
)

// A decider decides what each line of one list requires. It prints nothing and reads no listed file.
//
// Every line that holds a digest leads to a comparison or to a failure, with three exceptions: a
// comment, a remark whose digest is not of one of the list's algorithms, and a line that cannot be
// checked if another line verifies its file.
type decider struct {
	options     *sumOptions
	stdinIsList bool
	resolver    *resolve.Resolver

	// These fields describe the lines so far. They identify an algorithm by the size of its digests,
	// because a remark has no tag.
	knowsWholeList  bool
	signedMessages  int
	hasCertainEntry bool         // some entry cannot be a remark
	digestSizes     map[int]bool // of the list's algorithms
	nameFirstSizes  map[int]bool // of its entries that start with a name
}

// newDecider returns a decider for the list at path.
func newDecider(options *sumOptions, path string) *decider {
	d := &decider{
		options:        options,
		stdinIsList:    path == resolve.Stdin || options.filesFrom == resolve.Stdin,
		resolver:       resolve.NewResolver(options.base),
		digestSizes:    make(map[int]bool),
		nameFirstSizes: make(map[int]bool),
	}
	for _, a := range options.algorithms {
		d.digestSizes[a.Size], d.hasCertainEntry = true, true
	}
	return d
}

// learnAll calls learn for each of lines, which must be the whole list.
func (d *decider) learnAll(lines iter.Seq[checklist.Line]) {
	for line := range lines {
		d.learn(line)
	}
	d.finishLearning()
}

// learn records what the next line of the list means for the decisions on other lines.
func (d *decider) learn(line checklist.Line) {
	if line.Kind == checklist.StartOfSignedText {
		d.signedMessages++
	}
	if line.Name == "" {
		return
	}
	d.resolver.Learn(line)
	isCertain := line.Ambiguity == checklist.Unambiguous
	d.hasCertainEntry = d.hasCertainEntry || isCertain
	if !d.digestSizes[line.DigestSize] && (isCertain || d.resolver.MayNameAFile(line)) {
		d.digestSizes[line.DigestSize] = true
	}
	if line.NameComesFirst() && line.Ambiguity != checklist.MayBeComment {
		d.nameFirstSizes[line.DigestSize] = true
	}
}

// finishLearning records that learn has seen every line. From then on, decide never asks to wait.
func (d *decider) finishLearning() {
	d.resolver.FinishLearning()
	d.knowsWholeList = true
}

// decide returns the decision on line.
func (d *decider) decide(line checklist.Line) decision {
	result := decision{line: line}
	if line.Name != "" {
		var ok bool
		if result.file, ok = d.resolver.Resolve(line); !ok {
			return decision{action: waitForWholeList}
		}
	}
	result.action, result.cause = d.decideAsEntry(line, result.file)
	if line.Ambiguity == checklist.Unambiguous || result.file.MayBeMeant {
		return result
	}

	// The line names no file, and may be a comment or a remark. It stays an entry if it could be
	// one of this list's: the cases without a body keep the action.
	isComment := line.Ambiguity == checklist.MayBeComment
	switch {
	case isComment && d.options.ignoreMissing:
		result.action = ignoreComment
	case result.action == reportAbsent && d.options.ignoreMissing && isMissing(result.file.Absent): // It is skipped either way.
	case !isComment && d.digestSizes[line.DigestSize]:
	case !d.knowsWholeList:
		result.action = waitForWholeList
	case isComment && !d.nameFirstSizes[line.DigestSize]:
		result.action = ignoreComment
	case isComment || d.hasCertainEntry:
		result.action = countRemark
	}
	return result
}

// decideAsEntry returns what line requires if it is not prose. file is the file that it names.
// The error is the cause for failLine.
func (d *decider) decideAsEntry(line checklist.Line, file resolve.File) (action, error) {
	switch {
	case line.Kind == checklist.Malformed:
		return countMalformed, nil
	case line.Kind == checklist.StartOfSignedText:
		return noteSignedText, nil
	case line.Kind == checklist.Damaged || line.Kind == checklist.ReadError:
		return failLine, line.Cause
	case d.signedMessages > 1:
		return failLine, errSeveralSigned
	case d.signedMessages == 1 && !line.Signed:
		return failLine, errNotSigned
	case line.Name == resolve.Stdin && d.stdinIsList:
		return failLine, errStdinTwice
	case file.OutsideBase:
		return failLine, fmt.Errorf("%s: %w", quote(file.Name), errOutsideBase)
	case file.Absent != nil && line.CauseIfAbsent != nil:
		return failLine, line.CauseIfAbsent
	case file.JoinedToComment:
		return failLine, fmt.Errorf("%s: %w", quote(file.Name), errJoinedToComment)
	case line.Kind == checklist.Unchecked:
		return requireOtherLine, nil
	case file.Absent != nil:
		return reportAbsent, nil
	}
	return compareDigests, nil
}

// isMissing reports whether err says that a file does not exist, which --ignore-missing allows.
func isMissing(err error) bool { return errors.Is(err, fs.ErrNotExist) }
