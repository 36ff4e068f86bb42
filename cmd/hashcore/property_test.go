package main

import (
	"crypto/md5"
	"encoding/base64"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
)

var (
	randomLists = flag.Int("lists", 100, "how many random lists TestAChangedFileAlwaysFails makes")
	firstSeed   = flag.Uint64("seed", 0, "the seed of its first list")
)

// awkwardNames holds names that resemble comments, other lines, or other readings of each other.
var awkwardNames = []string{
	"a", "a ", " a", "*a", "a*", "a\t", "b.bin", "two words", "d/e", `d\e`, "\u00e9", "e\u0301", "50%", "50%25", "x\ny", "x%0Ay",
	"#hash", ";semi", "#", "Icon", "Icon\r", "cr\rin", "x\uFEFFy", "p) = q", "(r)", "s: t", "u,v", "commit", "SHA256", "- w", "cafe", "1234",
	"latin\xe9", strings.Repeat("0f", 32), strings.Repeat("0f", 32) + "  z",
}

// A listForm writes lists as one tool does.
type listForm struct {
	name           string
	header, footer string
	entry          func(tag, name, content string, sum []byte) string
	// canHold reports whether the form can write name without ambiguity. Nil means any name.
	canHold func(name string) bool
}

func listForms() []listForm {
	escaped := func(name string, format func(name string) string) string {
		if !strings.ContainsAny(name, "\\\n\r") {
			return format(name)
		}
		return `\` + format(strings.NewReplacer(`\`, `\\`, "\n", `\n`, "\r", `\r`).Replace(name))
	}
	gnu := func(separator string, encode func([]byte) string) func(_, name, _ string, sum []byte) string {
		return func(_, name, _ string, sum []byte) string {
			return escaped(name, func(name string) string { return encode(sum) + separator + name + "\n" })
		}
	}
	hex, toBase64 := func(sum []byte) string { return fmt.Sprintf("%x", sum) }, base64.StdEncoding.EncodeToString
	noNewline := func(name string) bool { return !strings.Contains(name, "\n") }
	endsLine := func(name string) bool { return noNewline(name) && !strings.HasSuffix(name, "\r") }
	noMode := func(name string) bool { return !strings.ContainsAny(name[:1], " *") }
	startsLine := func(name string) bool {
		return noNewline(name) && !strings.HasPrefix(name, "0f0f") && strings.TrimRight(name, " \t\r") == name && name != "#"
	}
	return []listForm{
		{name: "GNU", entry: gnu("  ", hex)},
		{name: "GNU binary", entry: gnu(" *", hex), header: "# made on Monday\n", footer: "# the end\n"},
		{name: "GNU base64", entry: gnu("  ", toBase64)},
		{name: "one space", entry: gnu(" ", hex), canHold: noMode},
		{name: "unescaped", canHold: endsLine, entry: func(_, name, _ string, sum []byte) string { return hex(sum) + "  " + name + "\n" }},
		{name: "BSD", canHold: noNewline, entry: func(tag, name, _ string, sum []byte) string {
			return fmt.Sprintf("%s (%s) = %x\n", tag, name, sum)
		}},
		{name: "OpenSSL base64", entry: func(tag, name, _ string, sum []byte) string {
			return escaped(name, func(name string) string { return tag + "(" + name + ")= " + toBase64(sum) + "\n" })
		}},
		{name: "name first", canHold: startsLine, entry: func(_, name, _ string, sum []byte) string { return name + " " + hex(sum) + "\n" }},
		{name: "gpg", canHold: startsLine, entry: func(_, name, _ string, sum []byte) string { return name + ":" + gpgGroups(sum, 6) + "\n" }},
		{name: "certutil", canHold: func(name string) bool { return !strings.ContainsAny(name, "\r\n") }, entry: func(tag, name, _ string, sum []byte) string {
			return fmt.Sprintf("%s hash of %s:\n%x\nCertUtil: -hashfile command completed successfully.\n", tag, name, sum)
		}},
		{name: "hashdeep", canHold: endsLine, header: "%%%% HASHDEEP-1.0\n%%%% size,md5,<tag>,filename\n##\n", entry: func(_, name, content string, sum []byte) string {
			return fmt.Sprintf("%d,%x,%x,%s\n", len(content), md5.Sum([]byte(content)), sum, name)
		}},
	}
}

// A randomList is some lists joined with cat, and the files that they name.
type randomList struct {
	text  string
	files map[string]string
	names []string
	// isWhole says that no line end was lost, so the list must pass while its files are unchanged.
	isWhole bool
}

func newRandomList(t *testing.T, random *rand.Rand) randomList {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	list := randomList{files: make(map[string]string), isWhole: true}
	unused := slices.Clone(awkwardNames)
	random.Shuffle(len(unused), func(i, j int) { unused[i], unused[j] = unused[j], unused[i] })
	forms, parts := listForms(), 1+random.IntN(3)
	tag := pick("SHA1", "SHA224", "SHA256", "SHA384", "SHA512")
	for part := range parts {
		form := forms[random.IntN(len(forms))]
		tag := tag
		if part > 0 && random.IntN(2) == 0 {
			tag = pick("SHA1", "SHA256", "SHA512")
		}
		text := strings.ReplaceAll(form.header, "<tag>", strings.ToLower(tag))
		for entries := 1 + random.IntN(6); entries > 0 && len(unused) > 0; unused = unused[1:] {
			name, content := unused[0], pick("same", "same", "other") // Files with similar names mostly have the same content.
			if form.canHold == nil || form.canHold(name) {
				list.files[name], list.names = content, append(list.names, name)
				text += form.entry(tag, name, content, sumOf(standard[tag], content))
				entries--
			}
		}
		text += form.footer
		if !strings.Contains(text, "\r") && random.IntN(3) == 0 {
			text = strings.ReplaceAll(text, "\n", "\r\n")
		}
		if random.IntN(3) == 0 {
			text = strings.TrimSuffix(strings.TrimSuffix(text, "\n"), "\r")
			list.isWhole = list.isWhole && part == parts-1
			// A name that is joined to a comment becomes part of the comment, and no reader can tell.
			if form.footer != "" {
				text += "\n"
			}
		}
		list.text += text
	}
	// Without any LF, a CR in a name cannot be told from a line end.
	if !strings.Contains(list.text, "\n") && strings.Contains(list.text, "\r") {
		list.isWhole = false
	}
	if _, hasLatin1 := list.files["latin\xe9"]; !hasLatin1 && random.IntN(5) == 0 {
		list.text = utf16(t, list.text)
	}
	return list
}

// The status of a check is 1 whenever a listed file has changed or is gone, whatever the list's
// forms and names, and even if joining lists has damaged it.
func TestAChangedFileAlwaysFails(t *testing.T) {
	needAnyFileName(t)
	inFolder(t, nil)
	count, whole := *randomLists, 0
	if testing.Short() {
		count /= 4
	}
	for seed := *firstSeed; seed < *firstSeed+uint64(count); seed++ {
		random := rand.New(rand.NewPCG(seed, 0))
		list := newRandomList(t, random)
		for name, content := range list.files {
			writeFile(t, "files/"+name, content)
		}
		writeFile(t, "list", list.text)
		check := func(state string, wantStatus int, flags ...string) {
			t.Helper()
			args := append([]string{"sum", "-c", "-C", "files", []string{"list", "-"}[random.IntN(2)]}, flags...)
			r := command(list.text, args...)
			if r.status != wantStatus || wantStatus == 0 && strings.Count(r.stdout, ": OK\n") != len(list.files) {
				t.Errorf("seed %d, %s, %q\nlist %q\ngot %#v", seed, state, args, list.text, r)
			}
		}
		if list.isWhole {
			whole++
			check("nothing changed", 0, "--strict")
		}
		for _, name := range list.names {
			content := list.files[name]
			writeFile(t, "files/"+name, strings.ToUpper(content))
			check(fmt.Sprintf("%q changed", name), 1)
			check(fmt.Sprintf("%q changed", name), 1, "--ignore-missing")
			must(t, os.Remove("files/"+name))
			check(fmt.Sprintf("%q removed", name), 1)
			writeFile(t, "files/"+name, content)
		}
		must(t, os.RemoveAll("files"))
	}
	if whole < count/2 || whole == count {
		t.Errorf("%d of %d lists were whole; the test needs both kinds", whole, count)
	}
}
