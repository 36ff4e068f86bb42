package main

import (
	"crypto"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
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
	update("d", "./d/", ".").expectMessage(t, 1, "", "1 listed file is missing, such as ./gone;")
	expectList(t, first)
	update("d", "./d/", ".", "--ignore-missing").expect(t, result{stdout: "d/a: ADDED\n"})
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
		{good + ";" + line("b", "1")[1:], "--ignore-missing", "line 2: the line is an entry whose first"},
	} {
		inFolder(t, map[string]string{"a": "1", "b": "2", "SUMS": c.list})
		update(strings.Fields(c.flags)...).expectMessage(t, 1, "", c.message)
		expectList(t, c.list)
	}
	command("", "sum", "-r", "--update", ".").expectMessage(t, 1, "", "hashcore: .: ")
	command("", "sum", "-r", "--update", "none/SUMS").expectMessage(t, 1, "", notFound())
}

func TestUpdateAddsNothingWhileAFileIsMissing(t *testing.T) {
	list := line("t/old/x", "1") + line("t/old/y", "2")
	inFolder(t, map[string]string{"t/new/x": "rotten", "t/new/y": "2", "empty/.keep": "", "SUMS": list})
	for _, args := range []string{"t", "-C t .", "-C t new/y"} {
		r := update(strings.Fields(args)...)
		r.expectMessage(t, 1, "", "2 listed files are missing, such as t/old/x, t/old/y;")
		r.expectMessage(t, 1, "", "-c --audit")
	}
	update("empty", "--exclude", ".keep").expect(t, result{}) // With nothing to add, nothing can go wrong.
	expectList(t, list)
	update("t", "--ignore-missing", "--quiet", "-a", "sha256").expect(t, result{})
	expectList(t, list+line("t/new/x", "rotten")+line("t/new/y", "2"))

	writeFile(t, "SUMS", line("t/new/y", "2")+"MD5 (gone) = c4ca4238a0b923820dcc509a6f75849b\n")
	update("t").expectMessage(t, 1, "", "such as gone;")
	writeFile(t, "SUMS", line("t/new/y", "2")+line("t/new", "1")) // The file may have moved into the folder that has its name.
	update("t").expectMessage(t, 1, "", "such as t/new;")
	writeFile(t, "SUMS", line("t/new/y", "2")+line("link", "1"))
	if err := os.Symlink("t/old/x", "link"); err != nil {
		t.Skip("this file system has no links: ", err)
	}
	update("t").expectMessage(t, 1, "", "such as link;")
}

func TestUpdateDoesNotGuessTheAlgorithm(t *testing.T) {
	// Glacier and BitTorrent v2 agree with SHA-256 on all of these but the largest.
	files := map[string]string{"d/large": randomText(1<<20 + 1), "d/medium": randomText(20_000)}
	for i := range maxSmallSamples + 1 {
		files[fmt.Sprint("d/", i)] = randomText(i)
	}
	inFolder(t, files)
	lists := map[string]string{"": strings.Repeat("b2", 64) + "  d/1\n"} // as from b2sum
	for _, name := range []string{"sha512-224", "sha512-256", "fs-verity", "fs-verity-sha512", "glacier", "bittorrent-v2"} {
		lists[name] = command("", "sum", "-r", "-a", name, "d").stdout
	}
	plain := command("", "sum", "-r", "d").stdout
	writeFile(t, "d/new", "1")
	for name, list := range lists {
		writeFile(t, "SUMS", list)
		update("d").expectMessage(t, 1, "", "name its algorithm with -a")
		if expectList(t, list); name != "" {
			update("d", "-a", name).expect(t, result{stdout: "d/new: ADDED\n"})
			command("", "sum", "-c", "--quiet", "-a", name, "SUMS").expect(t, result{})
		}
	}

	// Without any listed file, nothing confirms the algorithm.
	writeFile(t, "SUMS", line("gone", "1"))
	update("d/new", "--ignore-missing").expectMessage(t, 1, "", "name its algorithm with -a")
	update("d/new", "--ignore-missing", "-a", "sha256").expect(t, result{stdout: "d/new: ADDED\n"})

	// Some changed files are no sign of another algorithm.
	for _, name := range []string{"d/0", "d/1", "d/large"} {
		writeFile(t, name, strings.Repeat("x", len(files[name])+1))
	}
	writeFile(t, "SUMS", plain)
	update("d").expect(t, result{stdout: "d/new: ADDED\n"})
}

func TestNewListTakesTheAlgorithmInItsName(t *testing.T) {
	inFolder(t, map[string]string{"d/a": "1"})
	for args, flags := range map[string]string{
		"SHA512SUMS": "-a sha512", "x.sha512": "-a sha512", "manifest-sha512.txt": "-a sha512", "sha1sum.txt": "-a sha1",
		"app_1.0_SHA384SUMS": "-a sha384", "sha1-tool.sha224": "-a sha224", "SHA512-256SUMS": "-a sha512-256 --tag", "x.fs-verity": "-a fs-verity --tag",
		"SHASUMS512.txt": "-a sha512", "glacier.txt": "", "misha1": "", "sha12": "", "SHA1SUMS -a sha512": "-a sha512",
	} {
		command("", strings.Fields("sum -r --quiet d --update "+args)...).expect(t, result{})
		if got, want := readFile(t, strings.Fields(args)[0]), command("", strings.Fields("sum d/a "+flags)...).stdout; got != want {
			t.Errorf("%s holds %q, want %q", args, got, want)
		}
	}
	command("", "sum", "-r", "d", "--update", "MD5SUMS").expectMessage(t, 1, "", "md5, which is not supported")
	if _, err := os.Stat("MD5SUMS"); err == nil {
		t.Error("a failed update has left an empty list")
	}
}

func TestUpdateKeepsNamesRelativeOrAbsolute(t *testing.T) {
	inFolder(t, map[string]string{"d/a": "1", "d/b": "2"})
	absolute, err := filepath.Abs("d")
	must(t, err)
	for _, c := range []struct{ listed, other, message string }{{"d", absolute, "are relative"}, {absolute, "d", "are absolute"}} {
		list := command("", "sum", c.listed+"/a").stdout
		writeFile(t, "SUMS", list)
		update(c.other).expectMessage(t, 1, "", c.message)
		expectList(t, list)
		update(c.listed).expect(t, result{stdout: c.listed + "/b: ADDED\n"})
	}
}

func TestUpdateOfABagItManifest(t *testing.T) {
	needAnyFileName(t)
	const manifest = "manifest-sha256.txt"
	inFolder(t, map[string]string{"data/a": "1", "data/50%": "2", `data/b\c`: "3", "data/d\r\ne": "4", manifest: line("data/a", "1")})
	want := line("data/a", "1") + line("data/50%25", "2") + line(`data/b\c`, "3") + line("data/d%0D%0Ae", "4")
	for range 2 {
		command("", "sum", "-r", "--quiet", "--update", manifest, "./data").expect(t, result{})
	}
	command("", "sum", "-c", "--quiet", "--strict", "--audit", "data", manifest).expect(t, result{})
	writeFile(t, "data/x%", "")
	writeFile(t, "data/x%25", "")
	command("", "sum", "-r", "--update", manifest, "data").expectMessage(t, 1, "", "the name of another file")
	if got := readFile(t, manifest); got != want {
		t.Errorf("the manifest is %q, want %q", got, want)
	}
}

func TestUpdateDoesNotPrintIntoTheList(t *testing.T) {
	inFolder(t, map[string]string{"d/a": "1", "d/b": "2", "SUMS": line("d/a", "1")})
	list, err := os.OpenFile("SUMS", os.O_WRONLY|os.O_APPEND, 0) // as for >>, and closed by run
	must(t, err)
	var stderr strings.Builder
	status := run(&console{stdout: list, stderr: &stderr}, strings.Fields("sum -r --update SUMS d"))
	result{stderr: stderr.String(), status: status}.expectMessage(t, 1, "", "the output goes to the list")
	expectList(t, line("d/a", "1"))
}

func TestUpdateKeepsTheListTheSameFile(t *testing.T) {
	inFolder(t, map[string]string{"a": "1", "b": "2", "SUMS": line("./a", "1")})
	if err := errors.Join(os.Link("SUMS", "hard"), os.Symlink("SUMS", "soft")); err != nil {
		t.Skip("this file system has no links: ", err)
	}
	update().expect(t, result{stdout: "./b: ADDED\n"})
	if got := readFile(t, "hard"); got != line("./a", "1")+line("./b", "2") {
		t.Errorf("the list's other name holds %q", got)
	}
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

func TestFileThatChangesWhileItIsRead(t *testing.T) {
	inFolder(t, map[string]string{"log": randomText(8 << 20)})
	log, err := os.OpenFile("log", os.O_WRONLY|os.O_APPEND, 0)
	must(t, err)
	var writer sync.WaitGroup
	defer writer.Wait()
	defer log.Close() // This ends the writer.
	writer.Go(func() {
		for _, err := log.WriteString("x"); err == nil; _, err = log.WriteString("x") {
		}
	})
	for _, args := range []string{"sum log", "sum -r --update SUMS log"} {
		var r result
		for tries := 0; tries < 200 && r.status == 0; tries++ { // The writer may not get to run during one read.
			writeFile(t, "SUMS", "")
			r = command("", strings.Fields(args)...)
		}
		r.expectMessage(t, 1, "", "log: File changed while it was being read")
		expectList(t, "")
	}
}
