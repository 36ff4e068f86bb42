package main

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

func TestAudit(t *testing.T) {
	inFolder(t, map[string]string{
		"d/a": "1", "d/e/b": "2", "d/e/c": "3", "d/e/c.sha256": hexOf("3"), "d/new": "", "d/e/new.tmp": "", "outside": "",
		"d/SUMS": line("./d//a", "1") + line(`d\e\b`, "2"),
	})
	whole, err := filepath.Abs("d")
	must(t, err)
	audit := func(flags ...string) result {
		return command("", append([]string{"sum", "-c", "--quiet", "d/SUMS", "d/e/c.sha256", "--audit"}, flags...)...)
	}
	both := result{"d/e/new.tmp: NOT LISTED\nd/new: NOT LISTED\n", "hashcore: WARNING: 2 files are in no list\n", 1}
	audit("d").expect(t, both)
	audit("d/e", "--audit", "d").expect(t, both)
	audit("d", "--status").expect(t, result{status: 1})
	audit(whole, "--exclude", "*.tmp").expectMessage(t, 1, whole+"/new: NOT LISTED\n", "1 file is in no list")
	audit("d", "--exclude", "new*").expect(t, result{})
	audit("gone").expect(t, result{"", "hashcore: gone: " + notFound() + "\n", 1})
	audit("outside").expectMessage(t, 1, "", "hashcore: outside: ")
	command("d/SUMS\x00", "sum", "-c", "--quiet", "--files0-from", "-", "--audit", "d", "--exclude", "new*", "--exclude", "c*").expect(t, result{})
}

func TestAuditKnowsItsOwnStreams(t *testing.T) {
	inFolder(t, map[string]string{"a": "1", "SUMS": line("a", "1")})
	in, err := os.Open("SUMS")
	must(t, err)
	defer in.Close()
	var logs [2]*os.File
	for i := range logs {
		logs[i], err = os.Create(fmt.Sprint("log", i))
		must(t, err)
		defer logs[i].Close()
	}
	if status := run(&console{stdin: in, stdout: logs[0], stderr: logs[1]}, []string{"sum", "-c", "--audit", "."}); status != 0 {
		t.Errorf("status %d", status)
	}
}

func TestAuditReportsMoves(t *testing.T) {
	inFolder(t, map[string]string{"d/a": "1", "d/b": "2", "d/c": "3", "d/twin1": "4", "d/twin2": "4"})
	for _, algorithms := range []string{"sha256", "sha1,sha512", "glacier,fs-verity"} {
		must(t, os.WriteFile(algorithms, []byte(command("", "sum", "-r", "-a", algorithms, "d").stdout), 0o666))
	}
	must(t, os.Mkdir("d/new", 0o777))
	for _, name := range []string{"b", "twin1", "twin2"} {
		must(t, os.Rename("d/"+name, "d/new/"+name))
	}
	must(t, os.Remove("d/c"))
	must(t, os.WriteFile("d/other", []byte("5"), 0o666))
	must(t, os.WriteFile("d/new/twin3", []byte("4"), 0o666))

	const found = "d/b: MOVED to d/new/b\nd/twin1: MOVED to d/new/twin1\nd/twin2: MOVED to d/new/twin2\nd/new/twin3: NOT LISTED\nd/other: NOT LISTED\n"
	const totals = "hashcore: WARNING: 3 listed files have moved\nhashcore: WARNING: 2 files are in no list\n"
	for _, lists := range [][]string{{"sha256"}, {"sha1,sha512"}, {"sha256", "glacier,fs-verity"}} {
		args := append([]string{"sum", "-c", "--quiet", "--audit", "d"}, lists...)
		command("", args...).expect(t, result{
			found + "d/c: FAILED open or read\n",
			"hashcore: d/c: " + notFound() + "\nhashcore: WARNING: 1 listed file could not be read\n" + totals,
			1,
		})
		command("", append(args, "--ignore-missing")...).expect(t, result{found, totals, 1})
	}
}

func TestAMoveAloneFailsTheAudit(t *testing.T) {
	inFolder(t, map[string]string{"a": "1", "new": "2"})
	list := line("a", "1") + line("old", "2")
	command(list, "sum", "-c", "--audit", ".").expect(t, result{"a: OK\nold: MOVED to ./new\n", "hashcore: WARNING: 1 listed file has moved\n", 1})
	command(list, "sum", "-c", "--audit", ".", "--ignore-missing", "--status").expect(t, result{status: 1})
	command(list, "sum", "-c", "--audit", ".", "--exclude", "new").expectMessage(t, 1, "a: OK\nold: FAILED open or read\n", notFound())
}

func TestEmptyFilesAreNotMoves(t *testing.T) {
	inFolder(t, map[string]string{"a": "1", "new": ""})
	command(line("a", "1")+line("old", ""), "sum", "-c", "--audit", ".").
		expectMessage(t, 1, "a: OK\n./new: NOT LISTED\nold: FAILED open or read\n", "in no list")
}

func TestAuditCountsOnlyFilesThatWereRead(t *testing.T) {
	inFolder(t, map[string]string{"a": "1", "d/new": "2"})
	good := line("a", "1")
	command(good+"MD5 (d/new) = c81e728d9d4c2f636f067f89cc14862c\n", "sum", "-c", "--audit", "d").
		expectMessage(t, 1, "a: OK\nd/new: NOT LISTED\n", "MD5 is not supported")
	command(good+line("d/new", "other"), "sum", "-c", "--audit", "d").expectMessage(t, 1, "a: OK\nd/new: FAILED\n", "did NOT match")
	if _, err := os.Stat("d/none/../new"); err == nil {
		t.Skip("this system shortens a path before it looks for the folders in it")
	}
	command(good+line("d/none/../new", "other"), "sum", "-c", "--ignore-missing", "--audit", "d").
		expectMessage(t, 1, "a: OK\nd/new: NOT LISTED\n", "in no list")
}
