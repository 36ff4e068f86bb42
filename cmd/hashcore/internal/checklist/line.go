// Package checklist reads and writes checksum lists.
//
// Parsing is a pure function of a list's bytes and the Options. It never looks at the file system,
// so a list gives the same lines in every folder. It also never drops a digest: text that holds
// one becomes a Line of some Kind, unless it is a comment. Where text has two meanings, the Line
// states both, and leaves the choice to the caller.
//
// text.go cuts the bytes into lines, armor.go removes the armor around signed text, and forms.go
// takes one line apart. parse.go joins the lines that belong together and classifies the result, with
// choose.go for an entry's name and algorithm, and damage.go for text that is not an entry.
// format.go prints new lists, and extend.go adds to existing ones.
package checklist

import "github.com/hashcore/hashcore/cmd/hashcore/internal/algo"

// A Kind says what the parser made of a line.
type Kind int

const (
	// Entry is a file's name with one or more digests that can be checked.
	Entry Kind = iota
	// Unchecked is an entry in an algorithm that is not supported, or that the Options rule out.
	Unchecked
	// Damaged is text that holds something like a digest, or may hide one, and is not an entry.
	Damaged
	// Malformed is text that has no known form and holds nothing like a digest.
	Malformed
	// StartOfSignedText is the line that opens a clearsigned message.
	StartOfSignedText
	// ReadError ends a list that could not be read to its end.
	ReadError
)

// An Ambiguity says what else a line could be, if no file has its name.
type Ambiguity int

const (
	Unambiguous  Ambiguity = iota
	MayBeRemark            // such as "commit 98ea6e4f…"
	MayBeComment           // such as "# notes 98ea6e4f…"
)

// A Digest is one digest that a list gives for a file.
type Digest struct {
	Algorithm *algo.Algorithm
	Sum       []byte
}

// A Line is one item of a list. The entries of gpg and certutil span several lines of text.
type Line struct {
	Number int // of the first line of text, from 1
	Kind   Kind
	Cause  error // why the line cannot be checked; nil for an Entry and for StartOfSignedText

	Name    string   // as written; only an Entry and an Unchecked line have one
	Digests []Digest // of an Entry

	// DigestSize is the size in bytes of the line's longest digest, whatever its algorithm.
	DigestSize int
	// FileSize is the size that a hashdeep list gives for the file, if HasFileSize is set.
	FileSize    int64
	HasFileSize bool

	Ambiguity Ambiguity
	// CauseIfAbsent is set if Name looks like the result of damage to the list. Unless a file
	// really has that name, the line is damaged for this cause.
	CauseIfAbsent error
	// BesideList says that Name was made from Options.Path, because the line has only a digest.
	BesideList bool
	// Signed says that the line is part of the text of a clearsigned message.
	Signed bool

	otherName  string // a second way to divide the line into a name and the rest
	mayEndInCR bool   // the line ends in CR LF, and the CR may be the last byte of the name
	form       form
}

// NameComesFirst reports whether the line starts with the file's name.
func (l Line) NameComesFirst() bool {
	return l.Name != "" && !l.form.digestFirst && l.form.prefix == ""
}

// A cause is an error that compares equal to any other with the same text.
type cause string

func (c cause) Error() string { return string(c) }

// ErrMalformed is the Cause of every Malformed line.
const ErrMalformed cause = "improperly formatted checksum line"

const (
	errTooLong       cause = "the line is longer than 64 KiB"
	errEndless       cause = "no line end within 16 MiB; the rest was not read"
	errNUL           cause = "the line holds NUL; a list made with -z needs -c -z, and UTF-16 needs a byte-order mark at the start of the list; otherwise save the list as UTF-8"
	errNotZero       cause = "lines end in newline, not NUL; leave out -z"
	errBadUTF16      cause = "a malformed line in a UTF-16 list may hide entries in another encoding; save the list as UTF-8"
	errMixedLineEnds cause = "no file has this name, and a CR after it may be part of the name, since other lines end in LF; use one kind of line end"
	errRunTogether   cause = "two entries on one line, as when a list without a last line end is joined to another"
	errNotAnEntry    cause = "the line holds a digest or part of one, but is no entry; it may be cut short, mistyped or joined to another line"
	errNoName        cause = "a digest without a name, or a line cut short; add the name, or call the list NAME.sha256 or the like"
	errBase32        cause = "digests in base32 are not read; write them in hex or base64"
	errPowerShell    cause = `PowerShell's table is not read, since it cuts long paths short; write "HASH  PATH" lines`
	errBrokenArmor   cause = "the lines that mark the PGP signed text and its signature are damaged or incomplete"
)
