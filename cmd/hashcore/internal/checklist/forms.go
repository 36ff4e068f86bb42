package checklist

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hashcore/hashcore/cmd/hashcore/internal/algo"
)

const (
	blanks       = " \t"
	commentMarks = "#;"
	maxTagLength = 24

	hashdeepHeader  = "%%%% "
	certutilTrailer = "CertUtil: -hashfile"
)

// A layout is a family of forms.
type layout int

const (
	gnuLayout       layout = iota // digest  name
	taggedLayout                  // TAG (name) = digest
	fsverityLayout                // sha256:digest name
	hashdeepLayout                // size,digest,digest,name
	nameFirstLayout               // name digest digest
	gpgLayout                     // name: groups of digits, which may go on in the next line
	certutilLayout                // TAG hash of name: and the digest in the next line
)

// A form records how an entry is written, so that more entries can be written the same way.
type form struct {
	layout            layout
	digestFirst       bool
	prefix, separator string // the text before the first of name and digest, and between the two
	base64, upperCase bool
	groupSize         int      // hex digits between blanks, or 0 if there are no blanks
	columns           []string // of a hashdeep list: the algorithms' names
}

// A writtenDigest is a digest whose algorithm has not been chosen yet.
type writtenDigest struct {
	tag string // empty if the line has none
	sum []byte
}

// fields are the parts of an entry as it is written.
type fields struct {
	form
	name, otherName string
	digests         []writtenDigest
	fileSize        int64
	damageIfAbsent  error

	// In the layouts of gpg and certutil, digests may still be empty, and the next line may add to these.
	tag, digits string
}

// addDigest appends sum, which was decoded from text, and reports whether there is such a digest.
func (f *fields) addDigest(tag, text string, sum []byte) bool {
	if len(sum) == 0 {
		return false
	}
	f.digests = append(f.digests, writtenDigest{tag, sum})
	f.base64 = len(text) != 2*len(sum)
	f.upperCase = !f.base64 && strings.ContainsAny(text, "ABCDEF")
	return true
}

// splitLine takes line apart. It tries the forms in order, from the most distinctive to the least.
func (p *parser) splitLine(line string) (f fields, ok bool) {
	if f, ok = splitDistinctive(line, p.hashdeepColumns); ok {
		return f, true
	}
	if f, ok = splitHeading(line); ok {
		return f, true
	}
	return splitNameFirst(line)
}

// splitDistinctive takes apart the forms that prose does not have by chance.
func splitDistinctive(line string, hashdeepColumns []string) (f fields, ok bool) {
	line = strings.TrimLeft(line, byteOrderMark+blanks)
	if f, ok = splitHashdeep(line, hashdeepColumns); ok {
		return f, true
	}
	if f, ok = splitFSVerity(line); ok {
		return f, true
	}
	line, escaped := strings.CutPrefix(line, `\`)
	if f, ok = splitGNU(line); !ok {
		f, ok = splitTagged(line)
	}
	if ok && escaped {
		f.name, ok = unescape(f.name)
		f.otherName, _ = unescape(f.otherName)
	}
	return f, ok && f.name != ""
}

// isDistinctive reports whether splitDistinctive can take line apart.
func (p *parser) isDistinctive(line string) bool {
	_, ok := splitDistinctive(line, p.hashdeepColumns)
	return ok
}

// splitGNU splits "digest  name". One blank follows the digest, and then perhaps a space for text
// mode or a star for binary mode. Any further blanks belong to the name.
func splitGNU(line string) (f fields, ok bool) {
	end := strings.IndexAny(line, blanks)
	if end < 0 || !f.addDigest("", line[:end], decodeDigest(line[:end])) {
		return fields{}, false
	}
	f.layout, f.digestFirst, f.name = gnuLayout, true, line[end+1:]
	if len(f.name) > 1 && (f.name[0] == ' ' || f.name[0] == '*') {
		f.name, f.otherName = f.name[1:], f.name // Some tools print no mode.
	}
	f.separator = line[end : len(line)-len(f.name)]
	return f, true
}

// splitTagged splits BSD's "TAG (name) = digest" and OpenSSL's "TAG(name)= digest".
// The name may hold parentheses, so it runs from the first to the last.
func splitTagged(line string) (f fields, ok bool) {
	start, end := strings.IndexByte(line, '('), strings.LastIndexByte(line, ')')
	if start < 0 || end < start {
		return fields{}, false
	}
	tag := strings.TrimRight(line[:start], blanks)
	digest, hasEquals := strings.CutPrefix(strings.TrimLeft(line[end+1:], blanks), "=")
	if !isTag(tag) || !hasEquals {
		return fields{}, false
	}
	digest = strings.TrimLeft(digest, blanks)
	f.layout, f.prefix, f.name, f.separator = taggedLayout, line[:start+1], line[start+1:end], line[end:len(line)-len(digest)]
	digest = strings.TrimRight(digest, blanks)
	sum := decode(digest)
	if sum == nil && !isHex(digest) { // The padding of base64 may have been left out.
		sum = decode(digest + strings.Repeat("=", (4-len(digest)%4)%4))
	}
	if sum == nil && algo.ByName(tag) == nil && inBase32().MatchString(digest) {
		sum = []byte(digest) // It is never checked.
	}
	ok = f.addDigest(tag, digest, sum)
	return f, ok
}

// splitFSVerity splits "sha256:digest name", as "fsverity digest" prints it.
func splitFSVerity(line string) (f fields, ok bool) {
	hash, rest, _ := strings.Cut(line, ":")
	if hash != "sha256" && hash != "sha512" {
		return fields{}, false
	}
	if f, ok = splitGNU(rest); ok {
		f.layout, f.prefix, f.digests[0].tag = fsverityLayout, hash+":", algo.FSVerity.Tag
		if hash == "sha512" {
			f.digests[0].tag = algo.FSVeritySHA512.Tag
		}
	}
	return f, f.name != ""
}

// splitHashdeepHeader returns the algorithms that a line such as "%%%% size,md5,sha256,filename" names.
func splitHashdeepHeader(line string) (columns []string, ok bool) {
	line, hasSize := strings.CutPrefix(line, hashdeepHeader+"size,")
	line, hasName := strings.CutSuffix(line, ",filename")
	columns = strings.Split(line, ",")
	return columns, hasSize && hasName && !slices.ContainsFunc(columns, func(column string) bool { return !isTag(column) })
}

// splitHashdeep splits "size,digest,digest,name", with a digest for each of columns.
// The name comes last, so it may hold commas.
func splitHashdeep(line string, columns []string) (f fields, ok bool) {
	if columns == nil {
		return fields{}, false
	}
	values := strings.SplitN(line, ",", len(columns)+2)
	size, err := strconv.ParseUint(values[0], 10, 63)
	if err != nil || len(values) != len(columns)+2 {
		return fields{}, false
	}
	for i, column := range columns {
		if digest := values[i+1]; !isHex(digest) || !f.addDigest(column, digest, decode(digest)) {
			return fields{}, false
		}
	}
	f.layout, f.digestFirst, f.separator, f.columns = hashdeepLayout, true, ",", columns
	f.name, f.fileSize = values[len(values)-1], int64(size)
	return f, f.name != ""
}

// splitHeading splits gpg's "name: digest" and "name: TAG = digest", and certutil's "TAG hash of
// name:". The digest may go on, or even start, in the next line. The name may be missing.
func splitHeading(line string) (f fields, ok bool) {
	f.layout, f.separator = gpgLayout, ": "
	rest := strings.TrimLeft(line, byteOrderMark)
	if colon := strings.LastIndexByte(line, ':'); colon >= 0 {
		f.name, rest = line[:colon], line[colon+1:]
	}
	if tag, name, found := strings.Cut(strings.TrimLeft(f.name, byteOrderMark+blanks), " hash of "); found && isKnownTag(tag) {
		f.layout, f.prefix, f.tag, f.name = certutilLayout, tag+" hash of ", tag, name
	}
	rest = strings.Trim(rest, blanks)
	ok = rest == "" || f.continueWith(rest)
	return f, ok
}

// continueWith takes text as the digest of a gpg or certutil entry, or as more of its groups of
// digits. gpg may put "TAG =" before the digest. continueWith reports whether text fits.
func (f *fields) continueWith(text string) bool {
	if tag, rest, found := strings.Cut(text, "="); found && f.digits == "" && f.tag == "" {
		if tag = strings.TrimRight(tag, blanks); isKnownTag(tag) {
			tagged := *f
			tagged.tag, tagged.separator = tag, f.separator+tag+" = "
			if rest = strings.TrimLeft(rest, blanks); rest != "" && !tagged.continueWith(rest) {
				return false
			}
			*f = tagged
			return true
		}
	}
	if f.digits == "" && f.addDigest(f.tag, text, decodeDigest(text)) {
		return true
	}
	groups := strings.Fields(text)
	digits := strings.Join(groups, "")
	if !isHex(digits) || len(f.digits)+len(digits) > maxHexDigits || slices.ContainsFunc(groups, func(g string) bool { return len(g) > maxGroupSize }) {
		return false
	}
	if f.digits == "" {
		f.groupSize = len(groups[0])
	}
	f.digits += digits
	return true
}

// splitNameFirst splits "name digest". RHash puts several digests after one name.
func splitNameFirst(line string) (f fields, ok bool) {
	const maxDigests = 32 // No tool has more algorithms.
	f.layout, f.name = nameFirstLayout, strings.TrimRight(line, blanks)
	for len(f.digests) < maxDigests {
		start := strings.LastIndexAny(f.name, blanks) + 1
		name, digest := strings.TrimRight(f.name[:start], blanks), f.name[start:]
		if name == "" || !f.addDigest("", digest, decodeDigest(digest)) {
			break
		}
		if len(f.digests) == 2 {
			f.otherName = f.name // The name itself may end in a digest.
		}
		f.name, f.separator = name, f.name[len(name):start]
	}
	slices.Reverse(f.digests)
	// What is left of a tagged line that did not parse is no name.
	tag, _, hasParenthesis := strings.Cut(f.name, "(")
	isTagged := strings.HasSuffix(f.name, "=") || hasParenthesis && isKnownTag(strings.Trim(tag, blanks+`\`))
	return f, f.digests != nil && !isTagged
}

// isTag reports whether s could name an algorithm, ours or not. If so, it is safe to print.
func isTag(s string) bool { return len(s) <= maxTagLength && consistsOf(s, base64Digits+"-_") }

// isKnownTag reports whether s names an algorithm of ours, or another that gpg or certutil print.
func isKnownTag(s string) bool {
	return isTag(s) && (algo.ByName(s) != nil || slices.Contains([]string{"MD2", "MD4", "MD5", "RMD160"}, strings.ToUpper(s)))
}

// cutCommentMarks returns line without the marks and blanks that start a comment, if it has them.
func cutCommentMarks(line string) (body string, ok bool) {
	line = strings.TrimLeft(line, byteOrderMark+blanks)
	body = strings.TrimLeft(line, commentMarks)
	return strings.TrimLeft(body, blanks), body != line
}

// isPlainComment reports whether line starts with comment marks and a blank, as few names do.
func isPlainComment(line string) bool {
	body, ok := cutCommentMarks(line)
	return ok && (body == "" || strings.ContainsAny(line[len(line)-len(body)-1:][:1], blanks))
}

// powerShellLine matches a line of Get-FileHash, shown as a table, a list or CSV.
var powerShellLine = anyOf(`^"?((Algorithm|Hash|Path)[ \t",]+(:|Hash|Path)([ \t",]|$)|(SHA\d+|MD5)[ \t",]+<hex>{32}[^ \t",]*[ \t",]+[^ \t",])`)
