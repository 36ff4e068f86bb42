//go:build unix

package compat

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// names are the files that the stored lists describe. Each holds its own name. The
// tests create them, because a module may not hold files with such names.
var names = []string{
	" lead", "*star", "a.txt", `back\slash`, "car\rriage", "dir/b.txt", "new\nline", "p) = q", "two words", "ünï",
}

// A command is a built hashcore, and the folder of those files in which it runs.
type command struct {
	t         *testing.T
	path, dir string
}

func newCommand(t *testing.T) command {
	c := command{t, filepath.Join(t.TempDir(), "hashcore"), t.TempDir()}
	goTool(t, *checkout, "build", "-o", c.path, "./cmd/hashcore")
	for _, name := range names {
		c.write(name, name)
	}
	return c
}

func (c command) write(name, content string) {
	name = filepath.Join(c.dir, name)
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		c.t.Fatal(err)
	}
	if err := os.WriteFile(name, []byte(content), 0o666); err != nil {
		c.t.Fatal(err)
	}
}

func (c command) run(stdin, args string) (stdout string, status int) {
	var out bytes.Buffer
	cmd := exec.Command(c.path, strings.Fields(args)...)
	cmd.Dir, cmd.Stdin, cmd.Stdout = c.dir, strings.NewReader(stdin), &out
	if err := cmd.Run(); cmd.ProcessState == nil {
		c.t.Fatal(err)
	}
	return out.String(), cmd.ProcessState.ExitCode()
}

func storedList(t *testing.T, name string) string {
	list, err := os.ReadFile("testdata/lists/" + name + ".txt")
	if err != nil {
		t.Fatal(err)
	}
	return string(list)
}

// A storedListUse says how a stored list was made and how it is checked.
type storedListUse struct {
	makeFlags, checkFlags string
	linesPerFile          int
}

// storedLists returns the stored lists by name. Commit 9653c06 wrote those with tree
// digests or base64, and commit 0640867 wrote the others.
func storedLists() map[string]storedListUse {
	lists := map[string]storedListUse{
		"sha256-binary":      {"-b", "", 1},
		"sha256-zero":        {"-z", "-z", 1},
		"several-base64-tag": {"--base64 -a sha224,sha512-256,glacier", "", 3},
	}
	for _, name := range []string{"sha1", "sha224", "sha256", "sha384", "sha512"} {
		lists[name] = storedListUse{"-a " + name, "", 1}
		lists[name+"-tag"] = storedListUse{"--tag --algorithm=" + name, "", 1}
	}
	// Without a tag these need -a, because their digests are as long as SHA-224's or SHA-256's.
	for _, name := range []string{"sha512-224", "sha512-256", "fs-verity", "bittorrent-v2", "glacier"} {
		lists[name] = storedListUse{"-a " + name, "-a " + name, 1}
		lists[name+"-tag"] = storedListUse{"--tag --algorithm=" + name, "", 1}
	}
	for _, name := range []string{"sha1", "sha256", "sha384", "sha512"} {
		lists[name+"-base64"] = storedListUse{"--base64 -a " + name, "", 1}
	}
	return lists
}

func TestStoredLists(t *testing.T) {
	if files, err := os.ReadDir("testdata/lists"); err != nil || len(files) != len(storedLists()) {
		t.Errorf("%d lists are stored and %d are tested; error: %v", len(files), len(storedLists()), err)
	}
	c := newCommand(t)
	checkAll := func(result string, wantStatus int) {
		for list, use := range storedLists() {
			out, status := c.run(storedList(t, list), "sum -c --strict "+use.checkFlags)
			if status != wantStatus || strings.Count(out, result) != use.linesPerFile*len(names) {
				t.Errorf("%s: status %d, want %d and %q for all %d files:\n%s", list, status, wantStatus, result, len(names), out)
			}
		}
	}
	checkAll(": OK\n", 0)
	for _, name := range names {
		c.write(name, "altered")
	}
	checkAll(": FAILED\n", 1)
}

func TestReleasedFlags(t *testing.T) {
	c := newCommand(t)
	lists := map[string]string{
		"-r": "sha256", "--recursive": "sha256", "-rt": "sha256", "-r --text": "sha256",
		"-rb": "sha256-binary", "-r --binary": "sha256-binary", "-rz": "sha256-zero", "-r --zero": "sha256-zero",
	}
	for list, use := range storedLists() {
		lists["-r "+use.makeFlags] = list
	}
	for args, list := range lists {
		if out, status := c.run("", "sum "+args); status != 0 || out != storedList(t, list) {
			t.Errorf("sum %s: status %d, and not the list %s:\n%s", args, status, list, out)
		}
	}

	const digest = "cfc7b4885384957ae445bc14914d4588f607651c"
	const good, missing, malformed = digest + "  a.txt\n", digest + "  gone\n", "malformed\n"
	for _, tt := range []struct {
		args, stdin string
		status      int
		stdout      string
	}{
		{"sum -a sha1 a.txt", "", 0, good},
		{"sum -a sha1", "a.txt", 0, digest + "  -\n"},
		{"sum -a sha1 -", "a.txt", 0, digest + "  -\n"},
		{"sum --check", good + malformed, 0, "a.txt: OK\n"},
		{"sum -c -w", good + malformed, 0, "a.txt: OK\n"},
		{"sum -c --warn", good + malformed, 0, "a.txt: OK\n"},
		{"sum -c --strict", good + malformed, 1, "a.txt: OK\n"},
		{"sum -c --ignore-missing", good + missing, 0, "a.txt: OK\n"},
		{"sum -c --quiet", good + missing, 1, "gone: FAILED open or read\n"},
		{"sum -c --status", good + missing, 1, ""},
	} {
		if out, status := c.run(tt.stdin, tt.args); status != tt.status || out != tt.stdout {
			t.Errorf("%s: got %d, %q; want %d, %q", tt.args, status, out, tt.status, tt.stdout)
		}
	}

	// What these print is not promised word for word.
	for _, args := range []string{
		"-h", "--help", "--version", "info", "info -h", "info --version", "sum -h", "sum --help", "sum --version",
		"bench -t 1,2 -n 1", "bench --threads 1 --iterations 1", "bench --help", "bench --version",
	} {
		if out, status := c.run("", args); status != 0 || out == "" {
			t.Errorf("%s: status %d, output %q", args, status, out)
		}
	}
}

// Commit 4a3d30f wrote these lists with --update. Those whose names start with "new" it made from
// nothing, and each of the others from one entry in another tool's form, encoding or line end.
func TestStoredUpdatedLists(t *testing.T) {
	linesPerFile := map[string]int{"new": 1, "new-tagged": 2, "utf16": 1, "cr": 1, "name-first": 1, "gpg": 1, "certutil": 1, "hashdeep": 1}
	all := append([]string{"#hash", "# note", ";semi", "commit"}, names...)
	c := newCommand(t)
	for name, lines := range linesPerFile {
		stored, err := os.ReadFile("testdata/updated/" + name + ".txt")
		if err != nil {
			t.Fatal(err)
		}
		c.write("SUMS", string(stored))
		expect := func(args, result string, want, wantStatus int) {
			if out, status := c.run("", args); status != wantStatus || strings.Count(out, result) != want {
				t.Errorf("%s, %s: status %d, want %d and %q %d times:\n%s", name, args, status, wantStatus, result, want, out)
			}
		}
		for _, file := range all {
			c.write(file, file)
		}
		expect("sum -c --strict SUMS", ": OK\n", lines*len(all), 0)
		c.write("added", "")
		expect("sum -r --update SUMS", ": ADDED\n", 1, 0)
		expect("sum -c --strict --audit . SUMS", ": OK\n", lines*(len(all)+1), 0)
		for _, file := range all {
			c.write(file, "altered")
		}
		expect("sum -c SUMS", ": FAILED\n", lines*len(all), 1)
	}
}
