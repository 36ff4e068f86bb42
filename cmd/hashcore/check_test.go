package main

import (
	"crypto/sha512"
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"

	"github.com/hashcore/hashcore/cmd/hashcore/internal/checklist"
)

func TestNothingVerifiedNeverSucceeds(t *testing.T) {
	inFolder(t, map[string]string{"a": "1", "good": line("a", "1")})
	for _, list := range []string{
		"", "\n\n", "# only a comment\n", "\xff\xfe", "junk\n", line("gone", ""),
		"MD5 (a) = c4ca4238a0b923820dcc509a6f75849b\n",
		command("", "sum", "-z", "a", "a").stdout,
	} {
		for _, flags := range []string{"", "--status", "--quiet", "--ignore-missing", "--ignore-missing --status", "good", "good --ignore-missing"} {
			if r := command(list, strings.Fields("sum -c "+flags+" -")...); r.status != 1 {
				t.Errorf("%q with %q: %+v", list, flags, r)
			}
		}
	}
}

func TestAlgorithmFlagOverridesLength(t *testing.T) {
	inFolder(t, map[string]string{"a": "1"})
	list := fmt.Sprintf("%x  a\n", sha512.Sum512_256([]byte("1")))
	command(list, "sum", "-c").expect(t, result{"a: FAILED\n", "hashcore: WARNING: 1 computed checksum did NOT match\n", 1})
	command(list, "sum", "-c", "-a", "sha512-256").expect(t, result{stdout: "a: OK\n"})
	command(list, "sum", "-c", "-a", "sha1").expectMessage(t, 1, "", "line 1: SHA256 is not the algorithm that -a names")
}

func TestMalformedLinesAreCountedAndNumbered(t *testing.T) {
	inFolder(t, map[string]string{"a": "1", "list": "# comment\n\njunk\n" + line("a", "1") + "more junk\n"})
	const total = "hashcore: WARNING: 2 lines are improperly formatted\n"
	command("", "sum", "-c", "list").expect(t, result{"a: OK\n", total, 0})
	command("", "sum", "-c", "--strict", "list").expect(t, result{"a: OK\n", total, 1})
	command("", "sum", "-c", "-w", "list").expect(t, result{
		"a: OK\n",
		"hashcore: list: 3: improperly formatted checksum line\nhashcore: list: 5: improperly formatted checksum line\n" + total,
		0,
	})
}

func TestBlanksAfterAName(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows itself drops spaces after a name")
	}
	inFolder(t, map[string]string{"a": "1", "b": "2", "b ": "3"})
	command(line("a \t", "1")+line("b ", "3")+line("c ", "4"), "sum", "-c").expect(t, result{
		"a: OK\nb : OK\nc : FAILED open or read\n",
		"hashcore: 'c ': " + notFound() + "\nhashcore: WARNING: 1 listed file could not be read\n",
		1,
	})
}

func TestLongLineFailsTheList(t *testing.T) {
	inFolder(t, map[string]string{"a": "1", "list": line("a", "1") + line(strings.Repeat("x", checklist.MaxLine), "") + line("a", "1")})
	command("", "sum", "-c", "list").expect(t, result{"a: OK\na: OK\n", "hashcore: list: line 2: the line is longer than 64 KiB\nhashcore: WARNING: 1 line could not be checked\n", 1})
}

func TestStandardInputAsFileThenAsList(t *testing.T) {
	content := randomText(300_000)
	inFolder(t, map[string]string{"list": line("-", content)})
	command(content, "sum", "-c", "list", "-").expect(t, result{
		"-: OK\n", "hashcore: 'standard input': no properly formatted checksum lines found\n", 1,
	})
}

func TestResultsComeWhileTheListIsStillOpen(t *testing.T) {
	inFolder(t, map[string]string{"a": "1"})
	list, w := io.Pipe()
	go io.WriteString(w, line("a", "1"))
	var got string
	stdout := writerFunc(func(p []byte) (int, error) {
		got += string(p)
		return len(p), w.Close()
	})
	if status := run(&console{stdin: list, stdout: stdout}, []string{"sum", "-c"}); status != 0 || got != "a: OK\n" {
		t.Errorf("status %d, output %q", status, got)
	}
}
