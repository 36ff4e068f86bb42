package checklist

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// This file finds what is left of an entry that was cut short, was mistyped, or lost its line end.
// It follows the three rules in docs/command.md: for an entry's name, a comment, and any other line.

// anyOf returns a pattern that matches any of alternatives, which may use the names in angle
// brackets below. It is compiled at its first use, since most runs need none.
func anyOf(alternatives ...string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp {
		names := strings.NewReplacer(
			"<hex>", `[[:xdigit:]]`, "<b64>", `[[:alnum:]+/]`, // one digit
			"<padded>", `((<b64>{27}|<b64>{43})=|(<b64>{22}|<b64>{38}|<b64>{86})==)`, // a digest in base64, except SHA-384, which has 64 digits
			"<20 in groups>", `((<hex>{2} +){9}<hex>{2}|(<hex>{4} +){4}<hex>{4}|(<hex>{8} +){2}<hex>{8})`, // as gpg and certutil print digits
			"<32 in groups>", `((<hex>{2} +){15}<hex>{2}|(<hex>{4} +){7}<hex>{4}|(<hex>{8} +){3}<hex>{8})`,
			"<mode>", `(  | \*)`, // what stands between the digest and the name in GNU's layout
			"<end of tagged>", `\) *= *<b64>{20}`, // the end of "TAG (name) = digest", in hex or base64
			"<letter>", `[^[:xdigit:]\PL]`, // a letter that is no hex digit, and so belongs to a word
			"<commit>", `<hex>{40}["')\x60.,]*`) // a commit ID with the punctuation that closes it
		return regexp.MustCompile(names.Replace(names.Replace(strings.Join(alternatives, "|")))) // Some names use others.
	})
}

// Rule 1: digestBesideBlank matches a name that seems to include another line. A digest alone is no
// sign of that, since files are often named after one. Some programs name files "Title 32-DIGITS.ext".
var digestBesideBlank = anyOf(
	`(<hex>{32}|<padded>)[ \t]`, `<b64>{64}<mode>`, // "digest  name"
	`[ \t](<hex>{40}|<padded>|(<hex>{32}|<b64>{64})$)`, // "name digest"
	`<end of tagged>`, `<32 in groups>`, `,<hex>{32,},`) // the lines of BSD, gpg and hashdeep

// digestAfterBlank also matches "Title 32-DIGITS.ext", which is what two joined lines of "name DIGEST" look like.
var digestAfterBlank = anyOf(`[ \t](<hex>{32}|<b64>{64})`)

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

// Rule 2: these patterns find an entry in a comment.
var (
	// joinedTag matches a word that runs into the tag of an entry. A hyphen may be part of the tag, as in HMAC-SHA256.
	joinedTag    = anyOf(`([^ \t\\-]|--)\\?(?i:SHA[-/0-9t]+|MD5|FS-VERITY[-A-Z0-9]*|BITTORRENT-V2|GLACIER) *\(.*<end of tagged>`)
	endsInDigest = anyOf(`(<hex>{32}|<padded>|<b64>{64})$`)
	// brokenLastField matches what damage makes of the digest in ";name DIGEST".
	brokenLastField = anyOf(
		`[ \t]<hex>{20,}$`, `[ \t]<hex>{65}`, // It is cut short, or another digest is joined to it.
		`[ \t](<hex>{20,}|<padded>|<20 in groups>)[^[:xdigit:] \t"')\x60.,/]`) // Other text is joined to it.
)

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

// Rule 3: these patterns find the remains of an entry in any other line.
var (
	// partOfDigest matches 20 digits or more; a PGP key ID has 16. Base64 counts only where a digest
	// would stand, since paths have the same characters, and not if it is as long as a signature.
	partOfDigest = anyOf(
		`<hex>{20}`, `<20 in groups>`, // hex, anywhere
		`(^|[^[:alnum:]+/])<b64>{20,86}=`,      // base64 with its padding
		`<end of tagged>`, `<b64>{64}=*<mode>`, // base64 in its place in an entry
		`^\\?<b64>{20,88}(<mode>|$)`, `^<b64>{64,88}[^[:alnum:]+/]`) // base64 that starts the line
	// commitID matches the 40 hex digits that partOfDigest is not to see.
	commitID = anyOf(
		`(-g|://\S*[/=@])<commit>([/ ]|$)`,                  // in an address, or as "git describe" prints them
		`<letter>[^ =]* ["'(\x60]?<commit> \(?\pL*<letter>`, // between two words
		` \S*<letter>[^ =]* ["'(\x60]?<commit>$`)            // at the end, after two words
	endOfBase64     = anyOf(`^<b64>{7,}==?<mode>`)                 // the rest of an entry that has a line end in its digest
	joinedToTrailer = anyOf(`^` + certutilTrailer + `.*<b64>{20}`) // certutil's last line, with something too long for a word
	gnuColumn       = anyOf(`^( *\S*( \S+)?)<mode>\S`)             // up to two words where a digest would stand
	// inBase32 matches a digest in base32, which RHash can write.
	inBase32 = anyOf(`(?i)^([a-z2-7]{26}|[a-z2-7]{32}|[a-z2-7]{39}|[a-z2-7]{45}|[a-z2-7]{52}|[a-z2-7]{77}|[a-z2-7]{103})=*$`)
)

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
