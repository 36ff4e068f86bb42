//go:build unix

package main

import (
	"maps"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// coreutils runs one of GNU's checksum programs.
func coreutils(t *testing.T, program, stdin string, args ...string) result {
	t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Env = append(os.Environ(), "LC_ALL=C")
	cmd.Stdin = strings.NewReader(stdin)
	return finish(t, cmd)
}

// needCoreutils reports whether the installed version is 9.1, which we follow where versions differ.
func needCoreutils(t *testing.T) (isReference bool) {
	t.Helper()
	needProcesses(t)
	out, _ := exec.Command("sha256sum", "--version").Output()
	version, _, _ := strings.Cut(string(out), "\n")
	// Version 9 began to escape carriage returns.
	if !strings.Contains(version, "(GNU coreutils) ") || strings.Contains(version, ") 8.") {
		if os.Getenv("CI") == "true" {
			t.Fatalf("CI needs GNU coreutils 9 or later, and has %q", version)
		}
		t.Skip("GNU coreutils 9 or later is not installed")
	}
	return strings.HasSuffix(version, ") 9.1")
}

// compare checks our output and status against coreutils', and that both or neither complain.
func compare(t *testing.T, algorithm, stdin string, args ...string) {
	t.Helper()
	want := coreutils(t, algorithm+"sum", stdin, args...)
	got := command(stdin, append([]string{"sum", "-a", algorithm}, args...)...)
	if got.stdout != want.stdout || got.status != want.status ||
		strings.Count(got.stderr, "\n") != strings.Count(want.stderr, "\n") {
		t.Errorf("%ssum %q with input %.200q:\n got %#v\nwant %#v", algorithm, args, stdin, got, want)
	}
}

// awkwardFiles makes files with awkward names, and returns the names.
func awkwardFiles(t *testing.T) []string {
	names := []string{
		"plain", "two words", " leading", "trailing ", "*star", "tab\there", `back\slash`, `ends\`, `\n`,
		"new\nline", "both\\\n", "return\r", "#hash", "-dash", "--tag", "(a) = b", "SHA256 (x) = y", "it's",
		"größe 日本", "a: OK", strings.Repeat("n", 255),
	}
	if runtime.GOOS == "linux" { // others may insist on UTF-8
		names = append(names, "latin\xe9")
	}
	files := make(map[string]string)
	for i, name := range names {
		files[name] = randomText(i * i * i * 20)
	}
	inFolder(t, files)
	return slices.Sorted(maps.Keys(files))
}

func TestPrintingMatchesCoreutils(t *testing.T) {
	isReference := needCoreutils(t)
	names := append(awkwardFiles(t), "-", "gone", ".", "", "-", "plain")
	for _, algorithm := range []string{"sha1", "sha224", "sha256", "sha384", "sha512"} {
		for _, flags := range []string{"", "--tag", "-b", "-t", "-z", "-bz", "--tag -z", "-b -t", "-t -b", "--tag -t -b"} {
			compare(t, algorithm, "input", append(strings.Fields(flags+" --"), names...)...)
		}
	}
	for _, args := range []string{
		"", "-", "--", "plain -b", "--binary plain", "--text --zero plain", "plain -- -dash", "-dash", "--bogus",
		"--tag -t", "-c --tag", "-c -b", "-c -t", "--quiet", "--status", "--strict", "-w", "--ignore-missing",
	} {
		compare(t, "sha256", "input", strings.Fields(args)...)
	}
	if isReference { // 9.11 refuses this order too
		compare(t, "sha256", "input", "-t", "--tag")
	}
}

func TestCheckingAwkwardNamesMatchesCoreutils(t *testing.T) {
	isReference := needCoreutils(t)
	names := awkwardFiles(t)
	for _, flags := range []string{"", "-b", "--tag"} {
		list := coreutils(t, "sha256sum", "", append(strings.Fields(flags+" --"), names...)...).stdout
		if r := command(list, "sum", "-c", "--strict"); r.status != 0 || strings.Count(r.stdout, ": OK\n") != len(names) {
			t.Errorf("list made with %q: %+v", flags, r)
		}
		if isReference { // 9.11 quotes the names in its verdicts as a shell would
			compare(t, "sha256", list, "-c")
		}
	}
}

func TestCheckingMatchesCoreutils(t *testing.T) {
	needCoreutils(t)
	good, wrong, gone, folder := line("a", "1"), line("a", "2"), line("gone", ""), line("dir", "")
	lists := map[string]string{
		"good":      good + "\n# comment\n" + good,
		"wrong":     good + wrong + wrong,
		"onlywrong": wrong,
		"missing":   good + gone,
		"onlygone":  gone,
		"folder":    folder + good + line("a/x", ""),
		"malformed": "junk\n" + good + "more junk\n",
		"mixed":     wrong + "junk\n" + gone + folder + good,
		"onlyjunk":  "junk\n",
		"empty":     "",
		"stdin":     line("-", "input") + good,
	}
	files := map[string]string{"a": "1", "dir/x": ""}
	maps.Copy(files, lists)
	inFolder(t, files)
	for _, flags := range []string{
		"", "--quiet", "--status", "--strict", "-w", "--ignore-missing", "--ignore-missing --status",
		"--ignore-missing --quiet --strict", "--status -w", "-w --status", "--status --quiet", "--quiet --warn",
	} {
		for name := range lists {
			compare(t, "sha256", "input", strings.Fields("-c "+flags+" "+name)...)
		}
		compare(t, "sha256", lists["mixed"], strings.Fields("--check "+flags)...)
		compare(t, "sha256", good, strings.Fields("-c "+flags+" good nolist dir - mixed good")...)
	}
}
