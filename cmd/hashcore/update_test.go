package main

import (
	"crypto"
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"
)

func update(flags ...string) result {
	return command("", append([]string{"sum", "-r", "--update", "SUMS"}, flags...)...)
}

func expectList(t *testing.T, want string) {
	t.Helper()
	if got := readFile(t, "SUMS"); got != want {
		t.Errorf("the list is\n%q, want\n%q", got, want)
	}
}

func TestUpdateNeverAcceptsAChangedFile(t *testing.T) {
	inFolder(t, map[string]string{"b": "1", "d/c": "2", "gone": "3"})
	update().expect(t, result{stdout: "./b: ADDED\n./d/c: ADDED\n./gone: ADDED\n"})
	first := line("./b", "1") + line("./d/c", "2") + line("./gone", "3")
	expectList(t, first)
	update().expect(t, result{})

	writeFile(t, "d/c", "corrupt")
	writeFile(t, "d/a", "4")
	must(t, os.Remove("gone"))
	update("d", "./d/", ".").expect(t, result{stdout: "d/a: ADDED\n"})
	expectList(t, first+line("d/a", "4"))
	command("", "sum", "-c", "--quiet", "--ignore-missing", "--audit", ".", "SUMS").expectMessage(t, 1, "./d/c: FAILED\n", "did NOT match")
}

func TestUpdateKnowsAFileByEveryReading(t *testing.T) {
	list := line(`d\a`, "old") + line("50%25", "old") + "MD5 (b) = c4ca4238a0b923820dcc509a6f75849b\n"
	inFolder(t, map[string]string{"d/a": "new", "50%": "new", "b": "new", "SUMS": list})
	update().expect(t, result{})
	expectList(t, list)
}

func TestUpdateKeepsTheListsForm(t *testing.T) {
	inFolder(t, map[string]string{"d/old": "1", "d/new": "2"})
	for _, form := range listForms() {
		for _, tag := range []string{"SHA1", "SHA256"} {
			entry := func(name, content string) string {
				return strings.ReplaceAll(form.entry(tag, name, content, sumOf(standard[tag], content)), "\n      ", "")
			}
			old := strings.ReplaceAll(form.header, "<tag>", strings.ToLower(tag)) + entry("d/old", "1") + form.footer
			for _, save := range []func(string) string{
				func(s string) string { return s },
				func(s string) string { return strings.ReplaceAll(s, "\n", "\r") },
				func(s string) string { return utf16(t, strings.ReplaceAll(s, "\n", "\r\n")) },
			} {
				writeFile(t, "SUMS", save(old))
				update("d", "--quiet").expect(t, result{})
				expectList(t, save(old+entry("d/new", "2")))
			}
			writeFile(t, "SUMS", strings.TrimSuffix(old, "\n"))
			update("d", "--quiet").expect(t, result{})
			expectList(t, old+entry("d/new", "2"))
		}
	}
}

func TestUpdateKeepsTheListsAlgorithms(t *testing.T) {
	for _, c := range []struct{ create, update string }{
		{"-a sha512,sha1", ""},
		{"-a glacier --tag --base64", ""},
		{"-a fs-verity", "-a fs-verity"},
		{"-z -b", "-z"},
		{"-a sha384", "--tag"},
	} {
		inFolder(t, map[string]string{"d/a": "1"})
		print := func() string { return command("", strings.Fields("sum -r d "+c.create)...).stdout }
		writeFile(t, "SUMS", print())
		writeFile(t, "d/b", "2")
		update(strings.Fields("d "+c.update)...).expect(t, result{stdout: "d/b: ADDED\n"})
		expectList(t, print())
	}
}

func TestUpdateCreatesAListThatNamesItsAlgorithm(t *testing.T) {
	for flags, want := range map[string]string{
		"-a sha1 -b":    fmt.Sprintf("%x *a\n", sumOf(crypto.SHA1, "1")),
		"-a sha512-256": fmt.Sprintf("SHA512/256 (a) = %x\n", sumOf(crypto.SHA512_256, "1")),
		"--base64 -z":   "a4ayc/80/OGda4BO/1o/V0etpOqiLx1JwB5S3beHW0s=  a\x00",
	} {
		inFolder(t, map[string]string{"copy/a": "1"})
		update(strings.Fields("-C copy a "+flags)...).expect(t, result{stdout: "a: ADDED\n"})
		expectList(t, want)
	}
}

func TestUpdateWithAwkwardNames(t *testing.T) {
	needAnyFileName(t)
	inFolder(t, map[string]string{"files/old.bin": "1", "files/# x": ""})
	for _, name := range awkwardNames {
		writeFile(t, "files/"+name, name)
	}
	args := append([]string{"-C", "files", "--quiet", "--", "# x"}, awkwardNames...)
	for _, form := range listForms() {
		old := strings.ReplaceAll(form.header, "<tag>", "sha256") + form.entry("SHA256", "old.bin", "1", sumOf(crypto.SHA256, "1"))
		for _, list := range []string{old, utf16(t, old), strings.ReplaceAll(old, "\n", "\r")} {
			writeFile(t, "SUMS", list)
			update(args...).expect(t, result{})
			command("", "sum", "-c", "-C", "files", "--strict", "--quiet", "--audit", ".", "SUMS").expect(t, result{})
		}
	}
}

func TestUpdateRefusals(t *testing.T) {
	good := line("a", "1")
	for _, c := range []struct{ list, flags, message string }{
		{clearsign(good), "", "it is signed"},
		{good + hexOf("2")[:50], "", "line 2: the line holds a digest"},
		{strings.TrimSpace(good) + good, "", "line 1: two entries"},
		{"MD5 (a) = c4ca4238a0b923820dcc509a6f75849b\n", "", "MD5 is not supported"},
		{"%%%% size,tiger,sha256,filename\n1," + hexOf("")[:48] + "," + hexOf("1") + ",a\n", "", "column tiger"},
		{"Dear diary\n", "", "line 1: improperly formatted"},
		{good, "-a sha512", "SHA256 is not the algorithm that -a names"},
		{good, "-z", "leave out -z"},
		{good, "-", "standard input cannot be added"},
		{good, "gone", notFound()},
	} {
		inFolder(t, map[string]string{"a": "1", "b": "2", "SUMS": c.list})
		update(strings.Fields(c.flags)...).expectMessage(t, 1, "", c.message)
		expectList(t, c.list)
	}
	command("", "sum", "-r", "--update", ".").expectMessage(t, 1, "", "Not a regular file")
	command("", "sum", "-r", "--update", "none/SUMS").expectMessage(t, 1, "", notFound())
}

func TestUpdateThroughALink(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("links need a privilege on Windows")
	}
	inFolder(t, map[string]string{"a": "1", "lists/real": ""})
	if err := os.Symlink("lists/real", "SUMS"); err != nil {
		t.Skip("this file system has no links: ", err)
	}
	must(t, os.Chmod("lists/real", 0o660))
	update().expect(t, result{stdout: "./a: ADDED\n"})
	if info, err := os.Stat("lists/real"); err != nil || info.Mode().Perm() != 0o660 || readFile(t, "lists/real") != line("./a", "1") {
		t.Errorf("the list behind the link is %v, %v, and holds %q", info, err, readFile(t, "lists/real"))
	}
}
