package walk

import (
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"
)

// maxAlternatives bounds the globs that the braces of one pattern may stand for.
const maxAlternatives = 1024

var (
	errSyntax      = errors.New("it is empty, or a bracket, brace or backslash is not complete")
	errNamedClass  = errors.New("named classes such as [:digit:] are not supported; write a range such as [0-9]")
	errBadRange    = errors.New("a range in brackets must ascend, and brackets cannot match a slash")
	errBraces      = errors.New(`braces must hold a comma; write [{] for a brace itself`)
	errParent      = errors.New(`".." cannot follow a folder's name`)
	errTooManyAlts = errors.New("its braces have more than 1,024 combinations")
)

// A Pattern selects files and folders to leave out. It means what it means to a shell, except that
// a wildcard also matches a dot at the start of a name.
type Pattern []glob // one for each combination of the alternatives in braces

// A glob is a pattern without braces.
type glob struct {
	text       string
	anyDepth   bool // it matches a name in any folder, rather than a path
	folderOnly bool
}

// NewPattern parses text. A pattern without a slash matches a name at any depth, and any other
// matches a path. A slash at the end does not count for that, and limits the pattern to folders.
// NewPattern refuses the syntax to which package doublestar gives another meaning than a shell does.
func NewPattern(text string) (Pattern, error) {
	text = normalize(filepath.ToSlash(text)) // On Windows a backslash is a separator, as it is for filepath.Match.
	if !doublestar.ValidatePattern(text) {
		return nil, errSyntax
	}
	alternatives, err := expand(text)
	if err != nil {
		return nil, err
	}
	var p Pattern
	for _, text := range alternatives {
		folderOnly := strings.HasSuffix(text, "/")
		text = strings.TrimRight(text, "/")
		if text == "" {
			return nil, errSyntax
		}
		// Where ".." leads after a folder's name depends on links, so it cannot be decided by comparing names.
		elements := strings.Split(text, "/")
		if i := slices.IndexFunc(elements, func(e string) bool { return e != "" && e != "." && e != ".." }); i >= 0 && slices.Contains(elements[i:], "..") {
			return nil, errParent
		}
		// The paths that it is compared with are clean too.
		p = append(p, glob{path.Clean(text), !strings.Contains(text, "/"), folderOnly})
	}
	return p, nil
}

// expand returns the globs that the valid pattern text stands for, with their brackets checked.
func expand(text string) (globs []string, err error) {
	var marks []int // the positions of the innermost opening brace, and of its commas
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '[':
			length, err := checkBrackets(text[i:])
			if err != nil {
				return nil, err
			}
			i += length - 1
		case c == '{':
			marks = []int{i}
		case c == ',' && marks != nil:
			marks = append(marks, i)
		case c == '}' && len(marks) == 1:
			return nil, errBraces // A shell takes {a} literally, and {1..3} for a sequence.
		case c == '}' && marks != nil:
			return expandBraces(text, append(marks, i))
		}
	}
	return []string{text}, nil
}

// expandBraces is expand for a text in which marks are the positions of two braces and their commas.
func expandBraces(text string, marks []int) (globs []string, err error) {
	before, after := text[:marks[0]], text[marks[len(marks)-1]+1:]
	for i := range len(marks) - 1 {
		more, err := expand(before + text[marks[i]+1:marks[i+1]] + after)
		if err != nil {
			return nil, err
		}
		if globs = append(globs, more...); len(globs) > maxAlternatives {
			return nil, errTooManyAlts
		}
	}
	return globs, nil
}

// checkBrackets returns the length of the bracket expression at the start of text.
func checkBrackets(text string) (length int, err error) {
	var last rune
	for length = 1; length < len(text) && text[length] != ']'; {
		rest := text[length:]
		if slices.Contains([]string{"[:", "[=", "[."}, rest[:min(2, len(rest))]) {
			return 0, errNamedClass
		}
		isRange := rest[0] == '-' && last != 0 && len(rest) > 1 && rest[1] != ']'
		if isRange {
			rest = rest[1:]
		}
		rest = strings.TrimPrefix(rest, `\`)
		r, size := utf8.DecodeRuneInString(rest)
		if r == '/' || isRange && r < last {
			return 0, errBadRange
		}
		if last = r; isRange || length == 1 && (text[1] == '!' || text[1] == '^') {
			last = 0
		}
		length = len(text) - len(rest) + size
	}
	return length + 1, nil
}

// normalize returns s in NFC, with a private character in place of each byte that is not UTF-8.
// Package doublestar would read all such bytes as the same character.
func normalize(s string) string {
	const privateRange = 0x10fe00
	if !utf8.ValidString(s) {
		var valid []rune
		for i, r := range s {
			if r == utf8.RuneError && !strings.HasPrefix(s[i:], string(utf8.RuneError)) {
				r = privateRange + rune(s[i])
			}
			valid = append(valid, r)
		}
		s = string(valid)
	}
	return norm.NFC.String(s)
}

// matches reports whether p selects a file or folder. It takes the path both as it is printed and
// from the root of the walk, because people write patterns for either.
func (p Pattern) matches(printed, fromRoot string, isFolder bool) bool {
	fromRoot = normalize(fromRoot)
	return slices.ContainsFunc(p, func(g glob) bool {
		switch {
		case g.folderOnly && !isFolder:
			return false
		case g.anyDepth:
			return g.matches(path.Base(fromRoot), isFolder)
		case g.text[0] == '/' && g.matches("/"+fromRoot, isFolder):
			return true
		}
		return g.matches(fromRoot, isFolder) || g.matches(normalize(path.Clean(filepath.ToSlash(printed))), isFolder)
	})
}

// matches reports whether g matches the path name. It compares one element at a time, so that only
// "**" crosses a slash.
func (g glob) matches(name string, isFolder bool) bool {
	globs, names := strings.Split(g.text, "/"), strings.Split(name, "/")
	// matched[i] says whether the globs so far match names[:i].
	matched := make([]bool, len(names)+1)
	matched[0] = true
	for position, glob := range globs {
		// To a shell, "build/**" is the folder build and all in it, but not a file called build.
		if glob == "**" && (isFolder || position < len(globs)-1) {
			for i := range names {
				matched[i+1] = matched[i+1] || matched[i]
			}
			continue
		}
		if glob == "**" {
			return slices.Contains(matched[:len(names)], true)
		}
		for i := len(names); i > 0; i-- {
			matched[i] = matched[i-1] && doublestar.MatchUnvalidated(glob, names[i-1])
		}
		matched[0] = false
	}
	return matched[len(names)]
}
