package checklist

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// This file has the rules that find what is left of an entry that was cut short, was mistyped, or
// lost its line end. They look at an entry's name, at a comment, and at any other line.
// docs/command.md lists them for users.

// The parts of the patterns below.
const (
	hexDigit    = `[[:xdigit:]]`
	base64Digit = `[[:alnum:]+/]`
	// paddedBase64 is a digest in base64. Only SHA-384, with 64 digits, has no padding.
	paddedBase64 = `((` + base64Digit + `{27}|` + base64Digit + `{43})=|(` + base64Digit + `{22}|` + base64Digit + `{38}|` + base64Digit + `{86})==)`
	// These are 20 and 32 hex digits in groups, as gpg and certutil print them.
	groupsOf20 = `((` + hexDigit + `{2} +){9}` + hexDigit + `{2}|(` + hexDigit + `{4} +){4}` + hexDigit + `{4}|(` + hexDigit + `{8} +){2}` + hexDigit + `{8})`
	groupsOf32 = `((` + hexDigit + `{2} +){15}` + hexDigit + `{2}|(` + hexDigit + `{4} +){7}` + hexDigit + `{4}|(` + hexDigit + `{8} +){3}` + hexDigit + `{8})`
	// afterTag is the end of "TAG (name) = digest", in hex or base64.
	afterTag = `\) *= *` + base64Digit + `{20}`
	// wordAndID is a word and a commit ID with its punctuation. A word has a letter that is no hex digit.
	wordLetter = `[^[:xdigit:]\PL]`
	wordAndID  = wordLetter + `[^ =]* ["'(\x60]?` + hexDigit + `{40}["')\x60.,]*`
	// gnuMode stands between the digest and the name in a line of coreutils.
	gnuMode = `(  | \*)`
)

var (
	// digestBesideBlank matches a name that seems to include another line. A digest alone is no sign
	// of that, since files are often named after one. Some programs name files "Title 32-DIGITS.ext".
	digestBesideBlank = anyOf(
		`(`+hexDigit+`{32}|`+paddedBase64+`)[ \t]`, base64Digit+`{64}`+gnuMode,
		`[ \t](`+hexDigit+`{40}|`+paddedBase64+`|(`+hexDigit+`{32}|`+base64Digit+`{64})$)`, afterTag,
		groupsOf32, `,`+hexDigit+`{32,},`)
	// digestAfterBlank also matches "Title 32-DIGITS.ext", which is what two joined lines of "name DIGEST" look like.
	digestAfterBlank = anyOf(`[ \t](` + hexDigit + `{32}|` + base64Digit + `{64})`)

	// partOfDigest matches 20 digits or more; a PGP key ID has 16. Base64 counts only where a digest
	// would stand, since paths have the same characters, and not if it is as long as a signature.
	partOfDigest = anyOf(hexDigit+`{20}`, groupsOf20, `(^|[^[:alnum:]+/])`+base64Digit+`{20,86}=`, afterTag, base64Digit+`{64}=*`+gnuMode,
		`^\\?`+base64Digit+`{20,88}(`+gnuMode+`|$)`, `^`+base64Digit+`{64,88}[^[:alnum:]+/]`)
	// endOfBase64 matches the second half of an entry whose digest in base64 was broken across two lines.
	endOfBase64 = anyOf(`^` + base64Digit + `{7,}==?` + gnuMode)

	// joinedToTrailer matches certutil's closing line, in any language, with something in it that is too long for a word.
	joinedToTrailer = anyOf(`^` + certutilTrailer + `.*` + base64Digit + `{20}`)

	// commitID matches 40 hex digits in an address, or in a sentence: between two words, or at the end after two.
	commitID = anyOf(`(-g|://\S*[/=@])`+hexDigit+`{40}["')\x60.,]*([/ ]|$)`, wordAndID+` \(?\pL*`+wordLetter, ` \S*`+wordAndID+`$`)

	// brokenLastField matches what becomes of "name DIGEST" if it is cut short or more text is joined to it.
	brokenLastField = anyOf(`[ \t]`+hexDigit+`{20,}$`, `[ \t]`+hexDigit+`{65}`,
		`[ \t](`+hexDigit+`{20,}|`+paddedBase64+`|`+groupsOf20+`)[^[:xdigit:] \t"')\x60.,/]`)

	// joinedTag matches a word that runs into the tag of an entry. A hyphen may be part of the tag, as in HMAC-SHA256.
	joinedTag = anyOf(`([^ \t\\-]|--)\\?(?i:SHA[-/0-9t]+|MD5|FS-VERITY[-A-Z0-9]*|BITTORRENT-V2|GLACIER) *\(.*` + afterTag)

	// inBase32 matches a digest in base32, which RHash can write.
	inBase32 = anyOf(`(?i)^([a-z2-7]{26}|[a-z2-7]{32}|[a-z2-7]{39}|[a-z2-7]{45}|[a-z2-7]{52}|[a-z2-7]{77}|[a-z2-7]{103})=*$`)

	// gnuColumn matches up to two words before a mode, and endsInDigest a word that ends in a whole digest.
	gnuColumn    = anyOf(`^( *\S*( \S+)?)` + gnuMode + `\S`)
	endsInDigest = anyOf(`(` + hexDigit + `{32}|` + paddedBase64 + `|` + base64Digit + `{64})$`)
)

// anyOf returns a pattern that matches any of alternatives. It is compiled at its first use, since most runs need none.
func anyOf(alternatives ...string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(strings.Join(alternatives, "|")) })
}

// DamageIfAbsent returns an error if l.Name looks like the result of damage to the list.
// Unless a file really has that name, the line fails for this cause.
func (l Line) DamageIfAbsent() error {
	hasDigest := strings.ContainsAny(l.Name, blanks+",=") && mayHoldDigest(l.Name) &&
		(digestBesideBlank().MatchString(l.Name) || l.NameComesFirst() && digestAfterBlank().MatchString(l.Name))
	if !l.BesideList && (hasDigest || strings.Contains(l.Name, hashdeepHeader)) {
		return errRunTogether
	}
	return l.damageIfAbsent
}

// mayHoldDigest reports whether text has 20 digits in a row or in groups. It spares most text the patterns, which are slow.
func mayHoldDigest(text string) bool {
	return has20InARow(text, base64Digits) || has20InARow(text, hexDigits+" ")
}

// has20InARow reports whether 20 bytes in a row of text are from set.
func has20InARow(text, set string) bool {
	run := 0
	for i := 0; i < len(text) && run < 20; i++ {
		if run++; strings.IndexByte(set, text[i]) < 0 {
			run = 0
		}
	}
	return run == 20
}

// damageInComment returns the cause for which the comment in line fails, or nil.
func (p *parser) damageInComment(line string) error {
	body, _ := cutCommentMarks(strings.TrimRight(line, blanks))
	switch {
	case p.markReplacesDigit(line):
		return errMarkForDigit
	case !mayHoldDigest(body):
	case hasJoinedDigest(body) || strings.Contains(body, "=") && joinedTag().MatchString(body):
		return errRunTogether
	case !isPlainComment(line) && !p.isDistinctive(body) && brokenLastField().MatchString(body):
		return errNotAnEntry
	}
	return nil
}

// markReplacesDigit reports whether the comment in line is an entry whose first digit, or the
// first letter of whose tag, has become the mark.
func (p *parser) markReplacesDigit(line string) bool {
	rest := strings.TrimLeft(line, byteOrderMark+blanks)[1:]
	withDigit, isEntry := splitDistinctive("0"+rest, p.hashdeepColumns)
	withLetter, isTagged := splitDistinctive("s"+rest, nil)
	return isEntry && !p.isDistinctive(rest) && withDigit.layout != taggedLayout || isTagged && isKnownTag(withLetter.digests[0].tag)
}

// hasJoinedDigest reports whether a word of a comment's body runs into the digest of "digest  name".
func hasJoinedDigest(body string) bool {
	for rest := body; strings.ContainsAny(rest, blanks); {
		end := strings.IndexAny(rest, blanks)
		word, isFirst := strings.TrimPrefix(rest[:end], `\`), len(rest) == len(body)
		hasMode := strings.HasPrefix(rest[end:], "  ") || strings.HasPrefix(rest[end:], " *")
		if rest = rest[end+1:]; len(word) <= md5Size || isFirst && isHex(word) || decodeDigest(word) != nil {
			continue // A line may have been commented out, even a damaged one.
		}
		// With only one blank after it, a commit ID or a digest after a prefix is part of the sentence.
		stem := strings.TrimRight(word, hexDigits)
		hasPrefix := strings.HasSuffix(stem, "0x") || strings.HasSuffix(stem, "-g") || stem == strings.TrimRight(stem, letters)
		isInSentence := len(word)-len(stem) <= 40 || hasPrefix && decodeDigest(word[len(stem):]) != nil
		if (hasMode || !isInSentence) && endsInDigest().MatchString(word[max(0, len(word)-maxHexDigits):]) {
			return true
		}
	}
	return false
}

// damageInOtherLine returns the cause for which line fails, which is neither an entry nor a comment.
// It returns nil if the line only deserves a warning.
func damageInOtherLine(line, lineEnd string) error {
	text := strings.Trim(line, byteOrderMark+blanks)
	tag, _, hasParenthesis := strings.Cut(strings.TrimPrefix(text, `\`), "(")
	firstWord, _, _ := strings.Cut(text, " ")
	lastWord := text[strings.LastIndexAny(text, blanks+`\`)+1:]
	isCutShort := lineEnd == "" && (isHex(lastWord[strings.LastIndexAny(lastWord, ":,=")+1:]) || isKnownTag(strings.TrimPrefix(firstWord, `\`)))
	switch {
	case isCutShort, hasParenthesis && isKnownTag(strings.TrimRight(tag, blanks)) && (lineEnd == "" || !strings.HasSuffix(text, ":")):
		return errNotAnEntry
	case joinedToTrailer().MatchString(text):
		return errRunTogether
	case inBase32().MatchString(firstWord) || inBase32().MatchString(lastWord):
		return errBase32
	case endOfBase64().MatchString(text), mayHoldDigest(text) && partOfDigest().MatchString(commitID().ReplaceAllString(text, " ")):
		return errNotAnEntry
	case hasGNULayout(strings.TrimLeft(line, byteOrderMark+`\`)):
		return errNoDigest
	}
	return nil
}

// hasGNULayout reports whether line has a column of two words at most, as wide as a digest or one byte
// wider, and then a mode and a name. rclone writes ERROR or nothing there for a file that it cannot read.
func hasGNULayout(line string) bool {
	found := gnuColumn().FindStringSubmatch(line)
	isDigestWidth := func(width int) bool { return len(found[1]) == width || len(found[1]) == width+1 }
	return found != nil && slices.ContainsFunc([]int{28, 32, 40, 44, 56, 64, 88, 96, 128}, isDigestWidth)
}
