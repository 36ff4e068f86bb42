package checklist

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// This file finds digests in places where no entry has one: in a malformed line, in a file's name
// and in a comment. Such a digest is what remains of an entry that was cut short, was mistyped, or
// lost its line end.

const (
	// minFragment is the fewest digits that count as part of a digest. A PGP key ID has 16.
	minFragment = 20
	// minPaddedBase64 is the length of the shortest digest in base64, MD5, without its padding.
	minPaddedBase64 = 22
)

// A fragment is a stretch of text that looks like a digest or like part of one.
type fragment struct {
	before, text, after string // the whole line, in three parts
	digits              string // text without the blanks between groups
}

// fragments yields the runs of hex digits and of base64 in line, and then the runs of groups.
func fragments(line string) iter.Seq[fragment] {
	return func(yield func(fragment) bool) {
		found := func(start, end int) bool {
			text := line[start:end]
			return yield(fragment{line[:start], text, line[end:], strings.Join(strings.Fields(text), "")})
		}
		for start, end := range runs(line, base64Digits) {
			word := line[start:end]
			afterHex := word // Base64 may have been joined to a name that is in hex.
			for hexStart, hexEnd := range runs(word, hexDigits) {
				if hexEnd-hexStart >= minFragment {
					if afterHex = word[hexEnd:]; !found(start+hexStart, start+hexEnd) {
						return
					}
				}
			}
			padding := min(2, len(line[end:])-len(strings.TrimLeft(line[end:], "=")))
			isBase64 := len(afterHex) >= minFragment && (looksRandom(afterHex) || padding > 0 && len(afterHex) >= minPaddedBase64)
			if isBase64 && !found(start, end+padding) {
				return
			}
		}
		for start, end := range groupRuns(line) {
			if !found(start, end) {
				return
			}
		}
	}
}

// runs yields the start and end of each longest stretch of text that has only bytes from set.
func runs(text, set string) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for start := 0; start < len(text); start++ {
			end := start
			for end < len(text) && strings.IndexByte(set, text[end]) >= 0 {
				end++
			}
			if end > start && !yield(start, end) {
				return
			}
			start = end
		}
	}
}

// groupRuns yields the start and end of each stretch of line in which at least minFragment hex
// digits stand in groups of one size, as gpg and certutil print them.
func groupRuns(line string) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		var runStart, runEnd, groupSize, digits int
		for start, end := range runs(line, hexDigits) {
			if end-start != groupSize || strings.Trim(line[runEnd:start], " ") != "" {
				if digits >= minFragment && !yield(runStart, runEnd) {
					return
				}
				runStart, groupSize, digits = start, end-start, 0
			}
			if runEnd = end; groupSize == 2 || groupSize == 4 || groupSize == maxGroupSize {
				digits += groupSize
			}
		}
		if digits >= minFragment {
			yield(runStart, runEnd)
		}
	}
}

// looksRandom reports whether word mixes its characters as base64 does. There, 41% are capitals,
// and 63% differ in case or kind from the one before. Words and paths stay far below both.
func looksRandom(word string) bool {
	changes, capitals := 0, 0
	for i := 1; i < len(word); i++ {
		this, last := rune(word[i]), rune(word[i-1])
		if unicode.IsUpper(this) != unicode.IsUpper(last) || unicode.IsLower(this) != unicode.IsLower(last) {
			changes++
		}
		if unicode.IsUpper(this) {
			capitals++
		}
	}
	return 100*changes >= 35*len(word) && 100*capitals >= 15*len(word) && word != strings.ToUpper(word)
}

// holdsDigest reports whether anything in text looks like a digest or like part of one.
func holdsDigest(text string) bool {
	for range fragments(text) {
		return true
	}
	return false
}

// classifyNonEntry returns the Line for text that has none of the forms of an entry.
func classifyNonEntry(text, lineEnd string) Line {
	damaged := Line{Kind: Damaged, Cause: errNotAnEntry}
	tag, _, hasParenthesis := strings.Cut(strings.TrimPrefix(text, `\`), "(")
	firstWord, _, _ := strings.Cut(strings.TrimPrefix(text, `\`), " ")
	lastWord := text[strings.LastIndexAny(text, blanks)+1:]
	switch {
	case hasParenthesis && isKnownTag(strings.TrimRight(tag, " ")) && !strings.HasSuffix(text, ":"):
		return damaged
	case lineEnd == "" && isHex(lastWord) && (lastWord == text || len(lastWord) >= maxGroupSize):
		return damaged // The list ends in the middle of a digest.
	case isBase32(firstWord) || isBase32(lastWord):
		return Line{Kind: Damaged, Cause: errBase32}
	case !isHex(text) && len(decode(text)) > maxHexDigits/2:
		return Line{Kind: Malformed, Cause: ErrMalformed} // It is a signature, such as signify's.
	}

	remark := Line{Kind: Damaged, Cause: errNotAnEntry, Ambiguity: MayBeRemark}
	for f := range fragments(text) {
		size := len(decodeDigest(f.digits))
		if !f.isWordInProse() || remark.DigestSize != 0 && remark.DigestSize != size {
			return damaged
		}
		remark.DigestSize = size
	}
	if remark.DigestSize == 0 {
		return Line{Kind: Malformed, Cause: ErrMalformed}
	}
	return remark
}

// isBase32 reports whether word is a digest in base32, and not one in hex that could pass for it.
func isBase32(word string) bool { return !isHex(word) && decodeBase32(word) != nil }

// isWordInProse reports whether f could be a commit ID, a fingerprint or the like in a sentence.
// Longer digests do not count, because two entries that have run together look like one of those.
func (f fragment) isWordInProse() bool {
	if n := len(f.digits); !isHex(f.digits) || n != 32 && n != 40 && n != 64 {
		return false
	}
	return f.before != "" && strings.ContainsAny(f.before[len(f.before)-1:], blanks+"(['\"`:=@/") &&
		(f.after == "" || strings.ContainsAny(f.after[:1], blanks+")]'\"`.,/"))
}

// nameHidesEntry reports whether name seems to include another line. A digest alone is no sign of
// that, since files are often named after one. A digest next to a separator is.
func nameHidesEntry(name string) bool {
	const separators = blanks + ","
	if !strings.ContainsAny(name, separators+"=") {
		return false
	}
	if strings.Contains(name, hashdeepHeader) || strings.Contains(name, certutilTrailer) {
		return true
	}
	for f := range fragments(name) {
		separatorBefore := strings.TrimRight(f.before, separators) != f.before || strings.HasSuffix(f.before, ")=")
		separatorAfter := strings.TrimLeft(f.after, separators) != f.after
		var isDigest bool
		switch n := len(f.digits); {
		case !isHex(f.digits):
			isDigest = n >= 64 || strings.HasSuffix(f.text, "=") || strings.HasSuffix(strings.TrimRight(f.before, blanks), "=")
		case f.text != f.digits:
			return true // Groups of digits have separators among them.
		case n < 40: // Some programs name files "Title 32-DIGIT-ID.ext".
			isDigest = n >= 2*md5Size && (f.after == "" || !strings.ContainsAny(f.after[:1], `._/\`))
		default:
			isDigest = true
		}
		if isDigest && (separatorBefore || separatorAfter) {
			return true
		}
	}
	return false
}

// commentHidesEntry reports whether an entry is joined to the end of a comment's last word.
// body is the comment without its marks, so an entry that was commented out stands at its start.
func commentHidesEntry(body string) bool {
	for f := range fragments(body) {
		before := strings.TrimSuffix(f.before, `\`)
		last, _ := utf8.DecodeLastRuneInString(before)
		followsWord := before != "" && !strings.ContainsRune(blanks+"([<'\"`:=@/,_-", last)
		// A word's last letters may have been taken for digits, which makes the run too long.
		tooLong := len(f.digits) > 2*md5Size && decodeDigest(f.digits) == nil && before != ""
		hasName := strings.HasPrefix(f.after, "  ") || strings.HasPrefix(f.after, " *") ||
			isHex(f.text) && strings.TrimLeft(f.after, blanks) != f.after
		if (followsWord || tooLong) && hasName {
			return true
		}
		if strings.HasSuffix(strings.TrimRight(f.before, blanks), "=") && holdsTagJoinedToWord(f.before) {
			return true
		}
	}
	return false
}

// holdsDigestJoinedToWord reports whether a digest in text follows a blank, as it does in a line
// that starts with a name, and is directly followed by the start of another line.
func holdsDigestJoinedToWord(text string) bool {
	for f := range fragments(text) {
		followsBlank := strings.TrimRight(f.before, blanks) != f.before
		if followsBlank && f.after != "" && !strings.ContainsAny(f.after[:1], blanks+")]'\"`.,/") {
			return true
		}
	}
	return false
}

// mayHoldJoinedDigests reports whether a run of digits in text is long enough to be the digest that
// ends one line followed by the digest that starts the next, and has a name after it.
func mayHoldJoinedDigests(text string) bool {
	const sha256Digits = 64
	for f := range fragments(text) {
		if len(f.digits) > sha256Digits && isHex(f.text) && f.after != "" {
			return true
		}
	}
	return false
}

// holdsTagJoinedToWord reports whether text has something like "wordSHA256 (" before its first parenthesis.
func holdsTagJoinedToWord(text string) bool {
	before, _, _ := strings.Cut(text, "(")
	words := strings.Fields(before)
	if len(words) == 0 {
		return false
	}
	word := strings.TrimPrefix(words[len(words)-1], `\`)
	for i := max(1, len(word)-maxTagLength); i < len(word); i++ {
		if isKnownTag(word[i:]) && word[i-1] != '-' {
			return !isKnownTag(word)
		}
	}
	return false
}
