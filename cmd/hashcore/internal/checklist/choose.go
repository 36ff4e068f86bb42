package checklist

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashcore/hashcore/cmd/hashcore/internal/algo"
)

// chooseName sets line's name where the fields f do not give it plainly. If the name comes from
// the list's own path, chooseName returns the algorithm that the path's suffix names, if any.
func (o Options) chooseName(line *Line, f fields) *algo.Algorithm {
	isNameFirst := f.layout == nameFirstLayout || f.layout == gpgLayout
	switch name := strings.TrimLeft(f.name, byteOrderMark+blanks); {
	case f.layout == certutilLayout && strings.HasPrefix(name, "file "):
		// Older versions of certutil say "hash of file NAME", and put a blank after each byte.
		if line.otherName = name[len("file "):]; f.groupSize > 0 {
			line.Name, line.otherName = line.otherName, name
			line.form.prefix += "file "
		}
	case name == "" || isNameFirst && name == "-": // Here "-" is a bullet, not standard input.
		if beside, a := nameBesideList(o.Path); beside != "" {
			line.Name, line.BesideList = beside, true
			return a
		}
		if line.damageIfAbsent = errNoName; isNameFirst {
			line.Name = ""
		}
	case isNameFirst && f.tag == "" && isKnownTag(name): // as in "SHA256: 98ea6e4f…"
		if beside, _ := nameBesideList(o.Path); beside != "" {
			line.Name, line.BesideList, f.digests[0].tag = beside, true, name
		} else {
			line.damageIfAbsent = errNoName
		}
	case f.layout == gpgLayout && f.groupSize == 0:
		line.otherName = f.name + ":"
	}
	return nil
}

// nameBesideList returns NAME for a list at NAME.sha256, NAME.SHA1SUM, NAME.sha512.txt and the
// like, and otherwise "". The algorithm is nil if the suffix leaves it to the digest's length.
func nameBesideList(path string) (name string, a *algo.Algorithm) {
	if ext := filepath.Ext(path); strings.EqualFold(ext, ".txt") || strings.EqualFold(ext, ".asc") {
		path = strings.TrimSuffix(path, ext)
	}
	ext := filepath.Ext(path)
	if ext == "" || ext == filepath.Base(path) {
		return "", nil
	}
	tag := strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(ext[1:]), "sums"), "sum")
	if !isKnownTag(tag) && tag != "sha" && tag != "sha2" {
		return "", nil
	}
	if name = strings.TrimSuffix(path, ext); name == "-" {
		name = "./-"
	}
	return name, algo.ByName(tag)
}

// tagInListName returns the last algorithm that the name of the list at path mentions, as SHA512SUMS,
// x.sha512 and manifest-sha512.txt do, or "". The names of trees are ordinary words, so they count only as a suffix.
func tagInListName(path string) (tag string) {
	if _, a := nameBesideList(path); a != nil {
		return a.Name
	}
	if found := algorithmInName().FindStringSubmatch(strings.ToLower(filepath.Base(path))); found != nil {
		return strings.NewReplacer("_", "-", "sums", "").Replace(found[2])
	}
	return ""
}

var algorithmInName = anyOf(`^(.*[-_. ])?(md5|sha(sums|-)?(1|224|256|384|512([-_]2(24|56))?))(sums?)?([-_. ]|$)`)

// chooseAlgorithms sets line.Digests to those of digests that can be checked.
// If none can, or one is damaged, it changes line.Kind and gives the cause.
func (o Options) chooseAlgorithms(line *Line, digests []writtenDigest, suffixAlgorithm *algo.Algorithm) {
	var unchecked error
	for _, d := range digests {
		a := algo.ByName(d.tag)
		switch {
		case d.tag != "":
		case o.Algorithms == nil && suffixAlgorithm != nil:
			a = suffixAlgorithm
		default:
			a, line.Untagged = cmp.Or(algo.BySize(o.Algorithms, len(d.sum)), algo.BySize(algo.All, len(d.sum))), true
		}
		switch {
		case a == nil && d.tag == "":
			unchecked = cause("MD5 is not supported")
		case a == nil:
			unchecked = cause(d.tag + " is not supported")
		case a.Size != len(d.sum):
			*line = Line{Kind: Damaged, Cause: cause("the digest does not have the length of " + a.Tag)}
			return
		case line.form.layout == fsverityLayout && !slices.Contains(o.Algorithms, a):
			unchecked = cause("this is a line of fsverity digest; use -a " + a.Name + " to read it")
		case o.Algorithms != nil && !slices.Contains(o.Algorithms, a):
			unchecked = cause(a.Tag + " is not the algorithm that -a names")
		default:
			line.Digests = append(line.Digests, Digest{a, d.sum})
		}
	}
	if line.Digests == nil {
		line.Kind, line.Cause = Unchecked, unchecked
	}
}
