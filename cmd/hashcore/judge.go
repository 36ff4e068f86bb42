package main

import (
	"errors"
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
	file   resolve.File // for compareDigests, reportAbsent and requireOtherLine
	cause  error        // for failLine
}

var (
	errNotSigned     = errors.New("the entry is outside the signed text, so anyone could have added it")
	errSeveralSigned = errors.New("the list holds more than one signed message, and gpg --verify does not vouch for them all")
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
	if !j.digestSizes[line.DigestSize] && (isCertain || j.resolver.NamesAFile(line)) {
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
	decide := func(a action) ruling { return ruling{action: a, line: line} }
	fail := func(cause error) ruling { return ruling{action: failLine, line: line, cause: cause} }

	if line.Ambiguity != checklist.Unambiguous && !j.resolver.NamesAFile(line) {
		if a, isProse := j.ruleOnProse(line); isProse {
			return decide(a)
		}
	}
	switch {
	case line.Kind == checklist.Malformed:
		return decide(countMalformed)
	case line.Kind == checklist.StartOfSignedText:
		return decide(noteSignedText)
	case line.Kind == checklist.Damaged || line.Kind == checklist.ReadError:
		return fail(line.Cause)
	case j.signedMessages > 1:
		return fail(errSeveralSigned)
	case j.signedMessages == 1 && !line.Signed:
		return fail(errNotSigned)
	case line.Name == resolve.Stdin && j.stdinIsList:
		return fail(errors.New("standard input cannot be both a list and a file in it"))
	}

	file, ok := j.resolver.Resolve(line)
	switch {
	case !ok:
		return decide(waitForWholeList)
	case file.OutsideBase:
		return fail(errors.New(quote(file.Name) + ": " + errOutsideBase.Error()))
	case file.Absent != nil && line.CauseIfAbsent != nil:
		return fail(line.CauseIfAbsent)
	case line.Kind == checklist.Unchecked:
		return ruling{action: requireOtherLine, line: line, file: file}
	case file.Absent != nil:
		return ruling{action: reportAbsent, line: line, file: file}
	}
	return ruling{action: compareDigests, line: line, file: file}
}

// ruleOnProse decides on a line that names no file and may be a comment or a remark.
// If isProse is false, the line is to be taken at its face value.
func (j *judge) ruleOnProse(line checklist.Line) (a action, isProse bool) {
	isComment := line.Ambiguity == checklist.MayBeComment
	switch {
	case j.options.ignoreMissing && isComment:
		return ignoreComment, true
	case j.options.ignoreMissing && line.Kind != checklist.Damaged && j.isSkippedAsEntry(line):
		return 0, false // It is skipped either way, so it need not wait.
	case !isComment && j.digestSizes[line.DigestSize]:
		return 0, false
	case !j.knowsWholeList:
		return waitForWholeList, true
	case isComment && !j.nameFirstSizes[line.DigestSize]:
		return ignoreComment, true
	}
	return countRemark, isComment || j.hasCertainEntry
}

// isSkippedAsEntry reports whether --ignore-missing would skip line, if it were an entry.
func (j *judge) isSkippedAsEntry(line checklist.Line) bool {
	file, ok := j.resolver.Resolve(line)
	return ok && isMissing(file.Absent) && !file.OutsideBase && line.CauseIfAbsent == nil && (line.Signed || j.signedMessages == 0)
}

// isMissing reports whether err says that a file does not exist, which --ignore-missing allows.
func isMissing(err error) bool { return errors.Is(err, fs.ErrNotExist) }
