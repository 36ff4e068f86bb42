// Package checklist reads and writes checksum lists.
//
// Parsing is a pure function of a list's bytes and the Options. It never looks at the file system,
// and no line's kind depends on a later line.
//
// text.go cuts the bytes into lines, frame.go removes the frame around signed text, and forms.go
// takes one line apart. parse.go joins the lines that belong together and classifies the result, with
// choose.go for an entry's name and algorithm, and damage.go for the remains of entries.
// format.go prints new lists, and extend.go adds to existing ones.
package checklist

import "github.com/hashcore/hashcore/cmd/hashcore/internal/algo"

// A Kind says what the parser made of a line.
type Kind int

const (
	Entry             Kind = iota // a file's name with one or more digests that can be checked
	Unchecked                     // an entry in an algorithm that is not supported, or that the Options rule out
	Damaged                       // text that makes the list fail: the remains of an entry, or an entry that is not signed
	Malformed                     // any other text that is not a comment
	StartOfSignedText             // the line that opens a clearsigned message
	ReadError                     // the end of a list that could not be read to its end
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

	// FileSize is the size that a hashdeep list gives for the file, if HasFileSize is set.
	FileSize    int64
	HasFileSize bool

	// BesideList says that Name was made from Options.Path, because the line has only a digest.
	BesideList bool
	// Untagged says that nothing in the list names the algorithm.
	Untagged bool

	damageIfAbsent error  // see DamageIfAbsent
	otherName      string // a second way to divide the line into a name and the rest
	mayEndInCR     bool   // the line ends in CR LF, and the CR may be the last byte of the name
	form           form
}

// NameComesFirst reports whether the line starts with the file's name, as a remark such as "commit 98ea6e4f…" does.
func (l Line) NameComesFirst() bool {
	return !l.BesideList && !l.form.digestFirst && l.form.prefix == ""
}

// A cause is an error that compares equal to any other with the same text.
type cause string

func (c cause) Error() string { return string(c) }

const (
	errMalformed      cause = "improperly formatted checksum line"
	errTooLong        cause = "the line is longer than 64 KiB"
	errEndless        cause = "no line end within 16 MiB; the rest was not read"
	errNUL            cause = "the line holds NUL; a list made with -z needs -c -z, and UTF-16 needs a byte-order mark at the start of the list; otherwise save the list as UTF-8"
	errNotZero        cause = "lines end in newline, not NUL; leave out -z"
	errBadUTF16       cause = "a malformed line in a UTF-16 list may hide entries in another encoding; save the list as UTF-8"
	errRunTogether    cause = "two entries on one line, as when a list without a last line end is joined to another"
	errNotAnEntry     cause = "the line holds a digest or part of one, but is not an entry; it may be cut short, mistyped or joined to another line, and a remark needs # and a blank before it"
	errNoDigest       cause = "the line has the layout of an entry, with something else in place of the digest"
	errMarkForDigit   cause = "the line is an entry whose first character has become a comment mark"
	errNoName         cause = "a digest without a name, or a line cut short; add the name, or call the list NAME.sha256 or the like"
	errBase32         cause = "digests in base32 are not read; write them in hex or base64"
	errPowerShell     cause = `PowerShell's table is not read, since it cuts long paths short; write "HASH  PATH" lines`
	errBrokenFrame    cause = "the frame around the PGP signed text is damaged, incomplete or repeated, so gpg may see other lines as signed; check the output of gpg --decrypt"
	errNotSigned      cause = "the entry is outside the signed text, so anyone could have added it"
	errNotSignedAbove cause = "the entries before this line are outside the signed text, so their results do not count"
)
