package main

import (
	"crypto"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/iotest"
)

func TestSeveralAlgorithms(t *testing.T) {
	large := randomText(3 << 20)
	inFolder(t, map[string]string{"small": "1", "large": large})
	tagged := func(name, content string) string {
		return fmt.Sprintf("SHA512 (%s) = %x\nSHA1 (%[1]s) = %[3]x\n", name, sumOf(crypto.SHA512, content), sumOf(crypto.SHA1, content))
	}
	list := tagged("small", "1") + tagged("large", large)
	command(large, "sum", "-a", "sha512, sha1,sha512", "small", "large", "-").expect(t, result{stdout: list + tagged("-", large)})
	command(list, "sum", "-c", "--strict", "--quiet").expect(t, result{})
	command("", "sum", "-a", "sha1,sha512", "-a", "sha256", "small").expect(t, result{stdout: line("small", "1")})
	untagged := fmt.Sprintf("%x  small\n%x  small\n", sumOf(crypto.SHA1, "1"), sumOf(crypto.SHA512_256, "1"))
	command(untagged, "sum", "-c", "-a", "sha1,sha512-256").expect(t, result{stdout: "small: OK\nsmall: OK\n"})
}

// The digests are from fsverity-utils, libtorrent 2.0.8 and aws-sdk-go.
func TestTreeDigests(t *testing.T) {
	pattern := func(n int, at func(i int) int) string {
		b := make([]byte, n)
		for i := range b {
			b[i] = byte(at(i))
		}
		return string(b)
	}
	for _, tree := range []struct{ name, content, sum string }{
		{"fs-verity", pattern(1_000_000, func(i int) int { return i%11 + i%439 + i%1103 }), "48df0c462329cd879661bd05b39aa81b05cc16afd27a7196a559da83531d39d9"},
		{"fs-verity-sha512", "a", "829b82e4646ed8804b8481d26202f11dafed5acde87623a34e9e813fed884e86a787bb38095921f6128e2a53f116145b4528b2bfe218c6df6717a03d0be90f4b"},
		{"bittorrent-v2", pattern(81_921, func(i int) int { return i % 251 }), "3960b8795a1921af5e02e44cd951a9edf944c1170187afbb81775f8b28b62f66"},
		{"glacier", strings.Repeat("0", 5_767_168), "154e26c78fd74d0c2c9b3cc4644191619dc4f2cd539ae2a74d5fd07957a3ee6a"},
	} {
		inFolder(t, map[string]string{"f": tree.content})
		plain, tagged := tree.sum+"  f\n", strings.ToUpper(tree.name)+" (f) = "+tree.sum+"\n"
		command(tree.content, "sum", "-a", tree.name, "f", "-").expect(t, result{stdout: plain + tree.sum + "  -\n"})
		command("", "sum", "-a", tree.name+",sha256", "f").expect(t, result{stdout: tagged + "SHA256 (f) = " + hexOf(tree.content) + "\n"})
		command(tagged, "sum", "-c").expect(t, result{stdout: "f: OK\n"})
		command(plain, "sum", "-c", "-a", tree.name).expect(t, result{stdout: "f: OK\n"})
		if prefix := map[string]string{"fs-verity": "sha256:", "fs-verity-sha512": "sha512:"}[tree.name]; prefix != "" {
			command(prefix+tree.sum+" f\n", "sum", "-c", "-a", tree.name).expect(t, result{stdout: "f: OK\n"})
			command(prefix+tree.sum+" f\n", "sum", "-c").expectMessage(t, 1, "", "use -a "+tree.name+" to read it")
		}
	}
}

func TestBase64(t *testing.T) {
	inFolder(t, map[string]string{"a": "1"})
	sum := base64.StdEncoding.EncodeToString(sumOf(crypto.SHA256, "1"))
	command("", "sum", "--base64", "a").expect(t, result{stdout: sum + "  a\n"})
	command("", "sum", "--base64", "--tag", "a").expect(t, result{stdout: "SHA256 (a) = " + sum + "\n"})
	command(sum+"  a\n", "sum", "--base64", "-c").expect(t, result{stdout: "a: OK\n"})
}

func TestCheckZero(t *testing.T) {
	inFolder(t, map[string]string{"a": "1", "b": "2"})
	for _, flags := range []string{"-z", "-bz", "-z --tag"} {
		list := command("", strings.Fields("sum a b "+flags)...).stdout
		command(list, "sum", "-cz", "--strict").expect(t, result{stdout: "a: OK\nb: OK\n"})
		command(list, "sum", "-c").expectMessage(t, 1, "", "needs -c -z")
		command(line("a", "1")+list, "sum", "-c").expectMessage(t, 1, "a: OK\n", "needs -c -z")
		command(list+line("b", "1"), "sum", "-cz").expectMessage(t, 1, "a: OK\nb: OK\n", "leave out -z")
	}
}

func TestExclude(t *testing.T) {
	inFolder(t, map[string]string{"d/a": "1", "d/a,b": "", "d/e/x.tmp": "", "d/.git/x": "", "y.tmp": "2"})
	command("", "sum", "-r", "--exclude", "*.tmp", "--exclude", ".git", "--exclude", "a,b", "d", "y.tmp").
		expect(t, result{stdout: line("d/a", "1") + line("y.tmp", "2")})
}

func TestDirectory(t *testing.T) {
	list := line("a", "inside") + line(`e\b`, "2")
	inFolder(t, map[string]string{"a": "outside", "d/a": "inside", "d/e/b": "2", "list": list, "names": "a\x00"})
	outside, err := filepath.Abs("a")
	must(t, err)
	command("input", "sum", "-C", "d", "a", "-", outside, "-z").expect(t, result{
		stdout: strings.ReplaceAll(line("a", "inside")+line("-", "input")+line(outside, "outside"), "\n", "\x00"),
	})
	command("", "sum", "-C", "d", "-r", "e", ".").expect(t, result{stdout: line("e/b", "2") + line("./a", "inside") + line("./e/b", "2")})
	command("", "sum", "-C", "d", "--files0-from", "names").expect(t, result{stdout: line("a", "inside")})
	command("", "sum", "-C", "d", "-c", "--quiet", "list", "--audit", ".").expect(t, result{})
	command("", "sum", "-C", "d", "-r", "").expectMessage(t, 1, "", "'': ")
	command("", "sum", "-C", "gone", "-c", "list").expect(t, result{"", "hashcore: gone: " + notFound() + "\n", 1})
	command("", "sum", "-C", "a", "-").expectMessage(t, 1, "", "hashcore: a: ")
}

func TestDigestAloneUnderDirectory(t *testing.T) {
	inFolder(t, map[string]string{"d/e/a": "1", "d/e/a.sha256": hexOf("1"), "a": "2", "copy/a": "3"})
	command("", "sum", "-c", "d/e/a.sha256").expect(t, result{stdout: "d/e/a: OK\n"})
	command("", "sum", "-c", "-C", "d", "d/e/a.sha256").expect(t, result{stdout: filepath.Join("e", "a") + ": OK\n"})
	command("", "sum", "-c", "-C", "copy", "d/e/a.sha256").expectMessage(t, 1, "a: FAILED\n", "did NOT match")
}

func TestFilesFrom(t *testing.T) {
	inFolder(t, map[string]string{"a": "1", "d/b": "2", "names": "a\x00-\x00d/b", "list": line("a", "1") + line("-", "")})
	from := func(names string, flags ...string) result {
		return command(names, append([]string{"sum", "--files0-from", "-"}, flags...)...)
	}
	command("input", "sum", "--files0-from", "names").expect(t, result{stdout: line("a", "1") + line("-", "input") + line("d/b", "2")})
	command("", "sum", "--files0-from", "gone").expect(t, result{"", "hashcore: gone: " + notFound() + "\n", 1})
	command("", "sum", "--files0-from", "d").expectMessage(t, 1, "", "hashcore: d: ")
	from("").expect(t, result{})
	from("d\x00", "-r").expect(t, result{stdout: line("d/b", "2")})
	from("list\x00", "-c").expectMessage(t, 1, "a: OK\n", "line 2: standard input cannot be both")
	from("", "-c").expectMessage(t, 1, "", "no checksum list is named")
	from("\x00list\x00", "-c").expectMessage(t, 1, "a: OK\n", "1: invalid zero-length file name")
	from("a\x00\x00a\x00").expectMessage(t, 1, line("a", "1")+line("a", "1"), "2: invalid zero-length file name")
	from("-\x00a\x00").expectMessage(t, 1, line("a", "1"), "1: standard input cannot be both")
	from("a\nd/b\n").expectMessage(t, 1, "", "must end in NUL, not in newline")
	from("a\x00"+strings.Repeat("a\n", 1<<20)).expectMessage(t, 1, line("a", "1"), "2: no NUL within 64 KiB")
}

func TestJobsLimitsCores(t *testing.T) {
	inFolder(t, map[string]string{"a": "1"})
	before := runtime.GOMAXPROCS(0)
	for jobs, want := range map[string]int{"1": 1, "100000": cores()} {
		got := 0
		// A message comes during the run. Output may wait until after it.
		run(&console{stdout: io.Discard, stderr: writerFunc(func(p []byte) (int, error) {
			got = runtime.GOMAXPROCS(0)
			return len(p), nil
		})}, []string{"sum", "-j", jobs, "a", "gone"})
		if got != want || runtime.GOMAXPROCS(0) != before {
			t.Errorf("-j %s ran on %d cores, want %d", jobs, got, want)
		}
	}
}

func TestFlagValuesAreAnyText(t *testing.T) {
	inFolder(t, map[string]string{"latest.d/a": "1", "latest.d/-test.log": "", "latest.d/--": "", "-test.d/a": "1"})
	for _, args := range []string{
		"-Clatest.d a", "-bt -C -test.d a", "--directory -test.d a", "-C latest.d -j 08 a", "-C latest.d -j09 a",
		"-rClatest.d --exclude -test.log --exclude -- a",
	} {
		command("", strings.Fields("sum "+args)...).expect(t, result{stdout: line("a", "1")})
	}
	command("", strings.Fields("sum -rClatest.d --exclude -- --exclude -test.log")...).expect(t, result{stdout: line("./a", "1")})
	command("", strings.Fields("sum -r --exclude -- -test.log")...).expectMessage(t, 1, "", "unknown flag: -test.log")
	if r := command("", "bench", "-t", "01", "-n", "010"); !strings.Contains(r.stdout, "for 10 chained hashes") {
		t.Errorf("-n 010: %+v", r)
	}
}

func TestFilesFromAListThatEndsBadly(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("no name holds a newline on Windows")
	}
	inFolder(t, map[string]string{"a": "1", "b\n": "2"})
	command("b\n", "sum", "-z", "--files0-from", "-").expect(t, result{stdout: hexOf("2") + "  b\n\x00"})

	var stdout, stderr strings.Builder
	cut := io.MultiReader(strings.NewReader("a\x00a"), iotest.ErrReader(errors.New("broken")))
	status := run(&console{stdin: cut, stdout: &stdout, stderr: &stderr}, []string{"sum", "--files0-from", "-"})
	result{stdout.String(), stderr.String(), status}.expectMessage(t, 1, line("a", "1"), "Broken")
}
