package main

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/hashcore/hashcore"
	"github.com/hashcore/hashcore/internal/kernel"
)

// A result is all that a user sees of a run.
type result struct {
	stdout, stderr string
	status         int
}

// command runs hashcore in this process.
func command(stdin string, args ...string) result {
	var stdout, stderr bytes.Buffer
	status := run(&console{stdin: strings.NewReader(stdin), stdout: &stdout, stderr: &stderr}, args)
	return result{stdout.String(), stderr.String(), status}
}

func (r result) expect(t *testing.T, want result) {
	t.Helper()
	if r != want {
		t.Errorf("got status %d, output %.2000q, errors %.2000q\nwant status %d, output %.2000q, errors %.2000q",
			r.status, r.stdout, r.stderr, want.status, want.stdout, want.stderr)
	}
}

// expectMessage is like expect, but standard error need only include phrase.
func (r result) expectMessage(t *testing.T, status int, stdout, phrase string) {
	t.Helper()
	if r.status != status || r.stdout != stdout || !strings.Contains(r.stderr, phrase) {
		t.Errorf("got %#v\nwant status %d, output %q and %q among the errors", r, status, stdout, phrase)
	}
}

// inFolder moves the test to a new folder that holds these files.
func inFolder(t *testing.T, files map[string]string) {
	t.Helper()
	// Not t.Chdir: it goes back with fchdir, which an enclave lacks.
	before, err := os.Getwd()
	must(t, err)
	must(t, os.Chdir(t.TempDir()))
	t.Cleanup(func() { must(t, os.Chdir(before)) })
	for name, content := range files {
		writeFile(t, name, content)
	}
}

func needProcesses(t *testing.T) {
	t.Helper()
	if hashcore.Enclave {
		t.Skip("an enclave has no child processes, pipes, FIFOs or devices")
	}
}

func readFile(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(name)
	must(t, err)
	return string(content)
}

func writeFile(t *testing.T, name, content string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(name), 0o777))
	must(t, os.WriteFile(name, []byte(content), 0o666))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// line returns sha256sum's line for a file, as the standard library computes it.
func line(name, content string) string { return hexOf(content) + "  " + name + "\n" }

func hexOf(content string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(content))) }

// randomText returns n random bytes, which are the same in each run and differ for each n.
func randomText(n int) string {
	b := make([]byte, n)
	rand.NewChaCha8(sha256.Sum256(fmt.Append(nil, n))).Read(b)
	return string(b)
}

// notFound returns this system's reason for a file that does not exist.
func notFound() string {
	_, err := os.Stat("no such file")
	return reason(err)
}

func TestHelpAndVersion(t *testing.T) {
	for args, want := range map[string]string{
		"--help":          "Available Commands:",
		"help":            "Available Commands:",
		"help sum":        "--ignore-missing",
		"sum --help":      "--ignore-missing",
		"sum -h":          "sha512-256",
		"info --help":     "  hashcore info\n",
		"bench --help":    "--threads LIST",
		"completion bash": "__start_hashcore",
		"--version":       "hashcore " + version() + "\n",
		"sum --version":   "hashcore " + version() + "\n",
	} {
		r := command("", strings.Fields(args)...)
		if r.status != 0 || r.stderr != "" || !strings.Contains(r.stdout, want) {
			t.Errorf("hashcore %s: %+v, want %q", args, r, want)
		}
	}
}

func TestUsageErrors(t *testing.T) {
	for args, want := range map[string]string{
		"":                              "missing command",
		"summ":                          "unknown command summ",
		"-c list":                       "a command must come before -c",
		"info x":                        "extra operand x",
		"sum --bogus":                   "--bogus",
		"sum -test.txt":                 "unknown flag: -test.txt",
		"sum -ctest.txt":                "unknown flag: -ctest.txt",
		"sum -j 0x2":                    "invalid syntax",
		"help bogus":                    "no help for bogus",
		"help sum bogus":                "no help for bogus",
		"completion bogus":              "unknown command",
		"sum --update list":             "only with --recursive",
		"sum -c --update list":          "--update option is meaningless",
		"sum -r --update=":              "not empty",
		"sum -r --update -":             "not standard input",
		"sum --quiet":                   "--quiet option is meaningful only",
		"sum -r --exclude [[:digit:]]*": "named classes",
		"sum -a":                        "needs an argument",
		"sum -a md5":                    "unknown algorithm md5; choose from sha1, ",
		"sum --algorithm=":              "unknown algorithm ''",
		"sum -c --quiet=no":             "takes no value",
		"sum -c -r":                     "--recursive option is meaningless",
		"sum --trust-size":              "--trust-size option is meaningful only",
		"sum -r --ignore-missing":       "--ignore-missing option is meaningful only",
		"sum --strict":                  "--strict option is meaningful only",
		"sum -a sha1,":                  "unknown algorithm ''",
		"sum -a sha1,sha256 -t":         "several algorithms imply --tag",
		"sum --audit .":                 "--audit option is meaningful only",
		"sum --exclude x":               "only with --recursive or --audit",
		"sum -c --exclude x":            "only with --recursive or --audit",
		"sum -r --exclude [":            "invalid pattern for --exclude: [",
		"sum -j 0":                      "--jobs must be at least 1",
		"sum --directory=":              "not empty",
		"sum --files0-from=":            "not empty",
		"sum -c --audit=":               "not empty",
		"sum --files0-from - x":         "extra operand x",
		"sum --\x1b[8m":                 `unknown flag: --\x1b[8m`,
		"bench -n 0":                    "--iterations must be at least 1",
		"bench -t 1,0":                  "--threads must be from 1 to",
		"bench -t 1,1000000":            "--threads must be from 1 to",
		"bench -t two":                  "--threads",
	} {
		r := command("", strings.Fields(args)...)
		if r.status != 1 || r.stdout != "" || !strings.Contains(r.stderr, want) || !strings.Contains(r.stderr, " --help'") {
			t.Errorf("hashcore %s: %+v, want %q", args, r, want)
		}
	}
}

func TestInfo(t *testing.T) {
	r, table := command("", "info"), hashcore.Active()
	for _, want := range []string{
		"version: " + version(),
		"go: " + runtime.Version(),
		fmt.Sprintf("SHA-1: %v (batches: %v)", table.SHA1, table.SHA1Batch),
		fmt.Sprintf("SHA-256: %v (batches: %v)", table.SHA256, table.SHA256Batch),
		fmt.Sprintf("SHA-512: %v (batches: %v)", table.SHA512, table.SHA512Batch),
		"cpu: " + kernel.Active().CPU.String(),
		fmt.Sprintf("lanes: SHA-1 %d, SHA-256 %d, SHA-512 %d", kernel.SHA1.Plan().Lanes, kernel.SHA256.Plan().Lanes, kernel.SHA512.Plan().Lanes),
		map[bool]string{false: "costs: estimated (", true: "costs: measured ("}[kernel.Active().Measured] + kernel.Active().Row + ")",
		map[bool]string{false: "enclave: no", true: "enclave: yes"}[hashcore.Enclave],
	} {
		if r.status != 0 || !strings.Contains(r.stdout, want+"\n") {
			t.Errorf("no %q in %+v", want, r)
		}
	}
}
