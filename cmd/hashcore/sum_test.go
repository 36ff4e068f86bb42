package main

import (
	"crypto"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
)

func TestEveryAlgorithm(t *testing.T) {
	content := randomText(200_000)
	inFolder(t, map[string]string{"f": content})
	var tagged string
	for _, a := range []struct {
		name, tag string
		std       crypto.Hash
	}{
		{"sha1", "SHA1", crypto.SHA1},
		{"sha224", "SHA224", crypto.SHA224},
		{"sha256", "SHA256", crypto.SHA256},
		{"sha384", "SHA384", crypto.SHA384},
		{"sha512", "SHA512", crypto.SHA512},
		{"sha512-224", "SHA512/224", crypto.SHA512_224},
		{"sha512-256", "SHA512/256", crypto.SHA512_256},
	} {
		h := a.std.New()
		io.WriteString(h, content)
		sum := fmt.Sprintf("%x", h.Sum(nil))
		command(content, "sum", "-a", a.name, "f", "-").expect(t, result{stdout: sum + "  f\n" + sum + "  -\n"})
		command("", "sum", "--tag", "-a", a.std.String(), "f").expect(t, result{stdout: a.tag + " (f) = " + sum + "\n"})
		command(sum+"  f\n", "sum", "-c", "-a", a.name).expect(t, result{stdout: "f: OK\n"})
		tagged += a.tag + " (f) = " + sum + "\n"
	}
	command(tagged, "sum", "-c").expect(t, result{stdout: strings.Repeat("f: OK\n", 7)})
	command(tagged, "sum", "-c", "-a", "sha1").expectMessage(t, 0, "f: OK\n", "6 lines could not be checked")
}

func TestBadFilesDoNotStopTheOthers(t *testing.T) {
	inFolder(t, map[string]string{"a": "1", "dir/x": "", "b": "2"})
	command("", "sum", "a", "gone", "dir", "b").expect(t, result{
		line("a", "1") + line("b", "2"),
		"hashcore: gone: " + notFound() + "\nhashcore: dir: Is a directory\n",
		1,
	})
}

func TestMessagesKeepTheirPlace(t *testing.T) {
	inFolder(t, map[string]string{"a": "1"})
	var both strings.Builder
	run(&console{stdout: &both, stderr: &both}, []string{"sum", "a", "gone", "a"})
	if want := line("a", "1") + "hashcore: gone: " + notFound() + "\n" + line("a", "1"); both.String() != want {
		t.Errorf("got %q, want %q", &both, want)
	}
}

func TestRecursive(t *testing.T) {
	inFolder(t, map[string]string{"d/b": "1", "d/a/z": "2", "d/a.txt": "3", "d/B": "1", "f": "4"})
	must(t, os.Mkdir("d/empty", 0o777))
	under := func(dir string) string {
		return line(dir+"B", "1") + line(dir+"a.txt", "3") + line(dir+"a/z", "2") + line(dir+"b", "1")
	}
	if entries, _ := os.ReadDir("d"); len(entries) != 5 {
		t.Skip("this file system does not tell b from B")
	}
	command("in", "sum", "-r", "f", "d", "-", "gone", "d/").expect(t, result{
		line("f", "4") + under("d/") + line("-", "in") + under("d/"),
		"hashcore: gone: " + notFound() + "\n",
		1,
	})
	command("", "sum", "-r").expect(t, result{stdout: under("./d/") + line("./f", "4")})
}

func TestItsOwnOutputIsSkipped(t *testing.T) {
	inFolder(t, map[string]string{"a": "1"})
	for args, prefix := range map[string]string{"sum -r": "./", "sum SUMS a": ""} {
		out, err := os.Create("SUMS")
		must(t, err)
		var stderr strings.Builder
		status := run(&console{stdout: out, stderr: &stderr}, strings.Fields(args))
		result{readFile(t, "SUMS"), stderr.String(), status}.expect(t, result{
			line(prefix+"a", "1"), "hashcore: " + prefix + "SUMS: Skipped: the output is being written to it\n", 0,
		})
	}
}

// A failingCloser accepts every write, and reports the failure when it is closed, as NFS may.
type failingCloser struct{ io.Writer }

func (failingCloser) Close() error { return errors.New("disk quota exceeded") }

func TestLateWriteError(t *testing.T) {
	var stderr strings.Builder
	status := run(&console{stdin: strings.NewReader(""), stdout: failingCloser{io.Discard}, stderr: &stderr}, []string{"sum"})
	result{"", stderr.String(), status}.expect(t, result{"", "hashcore: write error: Disk quota exceeded\n", 1})
}

type writerFunc func(p []byte) (int, error)

func (w writerFunc) Write(p []byte) (int, error) { return w(p) }

func TestOutputIsWrittenInWholeLines(t *testing.T) {
	inFolder(t, map[string]string{"a": "1"})
	lines := 0
	run(&console{stdout: writerFunc(func(p []byte) (int, error) {
		if len(p) > maxAtomicWrite || p[len(p)-1] != '\n' {
			t.Errorf("a write of %d bytes ends in %q", len(p), p[len(p)-1])
		}
		lines += strings.Count(string(p), "\n")
		return len(p), nil
	})}, strings.Fields("sum"+strings.Repeat(" a", 500)))
	if lines != 500 {
		t.Errorf("%d lines, want 500", lines)
	}
}

func TestWriteErrorEndsTheRun(t *testing.T) {
	inFolder(t, map[string]string{"a": "1"})
	full := writerFunc(func([]byte) (int, error) { return 0, errors.New("disk full") })
	neverEnds, w := io.Pipe()
	defer w.Close()
	for _, args := range []string{"sum a", "sum a -", "sum" + strings.Repeat(" a", 10_000), "info", "bench", "--help"} {
		var stderr strings.Builder
		status := run(&console{stdin: neverEnds, stdout: full, stderr: &stderr}, strings.Fields(args))
		result{"", stderr.String(), status}.expect(t, result{"", "hashcore: write error: Disk full\n", 1})
	}
}

func TestQuote(t *testing.T) {
	for name, want := range map[string]string{
		"a/b.txt": "a/b.txt", "größe": "größe", "": "''", "a b": "'a b'", "it's": `"it's"`,
		"\x1b[2J": `"\x1b[2J"`, "a\nb": `"a\nb"`, "\x9b": `"\x9b"`,
	} {
		if got := quote(name); got != want {
			t.Errorf("quote(%q) = %s, want %s", name, got, want)
		}
	}
}
