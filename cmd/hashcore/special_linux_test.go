package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"golang.org/x/sys/unix"
)

func TestFIFOsAreReadInTurn(t *testing.T) {
	cmd := child(t, "sum", "a", "p", "a", "q", "p")
	inFolder(t, map[string]string{"a": "1"})
	must(t, errors.Join(unix.Mkfifo("p", 0o666), unix.Mkfifo("q", 0o666)))
	pipe, err := cmd.StdoutPipe()
	must(t, err)
	start(t, cmd)
	// Each FIFO gets its writer only once the lines before it have come.
	stdout := bufio.NewReader(pipe)
	for i, name := range cmd.Args[2:] {
		content := "1"
		if name != "a" {
			content = randomText(100_000 + i)
			go os.WriteFile(name, []byte(content), 0)
		}
		if got, _ := stdout.ReadString('\n'); got != line(name, content) {
			t.Fatalf("got %q, want %q", got, line(name, content))
		}
	}
	must(t, cmd.Wait())
}

func TestRecursiveSkipsSpecialFiles(t *testing.T) {
	needProcesses(t)
	inFolder(t, map[string]string{"a": "1", "z": "2"})
	must(t, errors.Join(unix.Mkfifo("fifo", 0o666), os.Symlink("a", "link"), os.Symlink(".", "loop"), os.Symlink("gone", "stale")))
	const skipped = ": Skipped: not a regular file\n"
	command("", "sum", "-r", "loop").expect(t, result{
		line("loop/a", "1") + line("loop/link", "1") + line("loop/z", "2"),
		"hashcore: loop/fifo" + skipped + "hashcore: loop/loop" + skipped + "hashcore: loop/stale" + skipped,
		0,
	})
}

func TestOnlyLinksThatDangleOrLoopAreSkipped(t *testing.T) {
	needProcesses(t)
	inFolder(t, map[string]string{"a": "1", "d/a": "1"})
	must(t, errors.Join(os.Symlink("self", "d/self"), os.Symlink("a/x", "d/through"), os.Symlink("a", "0")))
	const skipped = ": Skipped: not a regular file\n"
	command("", "sum", "-r", "d").expect(t, result{line("d/a", "1"), "hashcore: d/self" + skipped + "hashcore: d/through" + skipped, 0})

	// More links than Linux follows, and a file at their end.
	for i := range 50 {
		must(t, os.Symlink(fmt.Sprint(i), fmt.Sprint(i+1)))
	}
	must(t, os.Symlink("../50", "d/chain"))
	command("", "sum", "-r", "d").expectMessage(t, 1, line("d/a", "1"), "d/chain: Too many levels")

	// The folder's path is within the limit of 4,096 bytes, and the link's is not.
	must(t, errors.Join(os.Mkdir("e", 0o777), os.Symlink("../a", "e/"+strings.Repeat("n", 200))))
	command("", "sum", "-r", strings.Repeat("./", 2000)+"e").expectMessage(t, 1, "", "File name too long")
}

func TestFilesThatMisstateTheirSizeOrCannotBeRead(t *testing.T) {
	needProcesses(t)
	version, err := os.ReadFile("/proc/version")
	must(t, err)
	// Nothing is mapped at address 0, so this file opens, even for root, and then fails.
	command("", "sum", "/proc/self/mem", "/proc/version", "/dev/null").expect(t, result{
		line("/proc/version", string(version)) + line("/dev/null", ""),
		"hashcore: /proc/self/mem: Input/output error\n",
		1,
	})
}

func TestFullOutput(t *testing.T) {
	cmd := child(t, "sum")
	full, err := os.OpenFile("/dev/full", os.O_WRONLY, 0)
	must(t, err)
	defer full.Close()
	cmd.Stdout = full
	finish(t, cmd).expect(t, result{"", "hashcore: write error: No space left on device\n", 1})
}

func TestEndlessList(t *testing.T) {
	finish(t, child(t, "sum", "-c", "/dev/zero")).expect(t, result{"", `hashcore: /dev/zero: line 1: the line is longer than 64 KiB
hashcore: /dev/zero: line 1: no line end within 16 MiB; the rest was not read
`, 1})
}

// peakMemory writes a list to the standard input of "sum -c" with flags, and returns the most
// memory that the process has used by the end of the list, in KiB.
func peakMemory(t *testing.T, writeList func(io.Writer), flags ...string) int {
	t.Helper()
	if info, _ := debug.ReadBuildInfo(); slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("the race detector multiplies memory")
	}
	cmd := child(t, append([]string{"sum", "-c", "--quiet"}, flags...)...)
	inFolder(t, map[string]string{"big": "", "a": "1"})
	must(t, os.Truncate("big", 128<<20))
	cmd.Env = append(cmd.Env, "GOMAXPROCS=64")
	list, err := cmd.StdinPipe()
	must(t, err)
	start(t, cmd)
	writeList(list)

	// getrusage would count this process's peak as the child's.
	status := readFile(t, fmt.Sprintf("/proc/%d/status", cmd.Process.Pid))
	list.Close()
	cmd.Wait()
	peak := regexp.MustCompile(`VmHWM:\s*(\d+) kB`).FindStringSubmatch(status)
	if peak == nil {
		t.Fatalf("no peak in %s", status)
	}
	kib, _ := strconv.Atoi(peak[1])
	return kib
}

// A slow first file holds up every result behind it, while the list goes on with long names.
func TestMemoryIsBounded(t *testing.T) {
	kib := peakMemory(t, func(list io.Writer) {
		io.WriteString(list, line("big", ""))
		long := line(strings.Repeat("x", 60_000), "")
		for range 1500 {
			io.WriteString(list, long)
		}
		io.WriteString(list, strings.Repeat(line("a", "1"), 30_000))
	})
	if kib >= 64<<10 {
		t.Errorf("peak memory is %d KiB", kib)
	}
}

// Keeping these lines until the end of the list would take more than the limit.
func TestAbsentNamesAreNotKept(t *testing.T) {
	if testing.Short() {
		t.Skip("it looks for 200,000 files")
	}
	for name, firstLine := range map[string]string{"alone": "", "behind a line that waits": line("a ", "1")} {
		t.Run(name, func(t *testing.T) {
			kib := peakMemory(t, func(pipe io.Writer) {
				list, digest := bufio.NewWriter(pipe), hexOf("")
				list.WriteString(firstLine)
				for i := range 200_000 {
					fmt.Fprintf(list, "absent%0100d %s\n", i, digest)
				}
				list.Flush()
			}, "--ignore-missing")
			if kib >= 48<<10 {
				t.Errorf("peak memory is %d KiB", kib)
			}
		})
	}
}

// The walk lists z as a regular file, and the jobs before it keep the engine from opening it until
// the first output has been written.
func TestFileThatBecomesAFIFO(t *testing.T) {
	needProcesses(t)
	files := map[string]string{"z": ""}
	for i := range 4500 {
		files[fmt.Sprint(i)] = ""
	}
	inFolder(t, files)
	swap := sync.OnceFunc(func() { must(t, errors.Join(os.Remove("z"), unix.Mkfifo("z", 0o666))) })
	var stderr strings.Builder
	status := run(&console{stderr: &stderr, stdout: writerFunc(func(p []byte) (int, error) {
		swap()
		return len(p), nil
	})}, []string{"sum", "-r"})
	result{"", stderr.String(), status}.expect(t, result{"", "hashcore: ./z: Not a regular file\n", 1})
}

func TestStrictAuditFailsOnWhatItSkips(t *testing.T) {
	needProcesses(t)
	for _, create := range []func() error{
		func() error { return unix.Mkfifo("odd", 0o666) },
		func() error { return os.Symlink(".", "odd") },
		func() error { return os.Symlink("gone", "odd") },
	} {
		inFolder(t, map[string]string{"a": "1"})
		must(t, create())
		const notice = "hashcore: ./odd: Skipped: not a regular file\n"
		command(line("a", "1"), "sum", "-c", "--audit", ".").expect(t, result{"a: OK\n", notice, 0})
		command(line("a", "1"), "sum", "-c", "--audit", ".", "--strict").expect(t, result{"a: OK\n", notice, 1})
		command(line("a", "1"), "sum", "-c", "--audit", ".", "--strict", "--exclude", "odd").expect(t, result{stdout: "a: OK\n"})
	}
}

func TestAuditFailsOnALinkToAFolderOutsideIt(t *testing.T) {
	needProcesses(t)
	inFolder(t, map[string]string{"d/a": "1", "d2/b": "2"})
	for _, target := range []string{"../d2", ".."} {
		os.Remove("d/linked")
		must(t, os.Symlink(target, "d/linked"))
		audit := func(flags string) result {
			return command(line("d/a", "1")+line("d2/b", "2"), strings.Fields("sum -c --quiet --audit d "+flags)...)
		}
		audit("").expectMessage(t, 1, "", "d/linked: it leads to a folder outside the audit")
		audit("--exclude linked").expect(t, result{})
		audit("--audit .").expectMessage(t, 0, "", "d/linked: Skipped")
	}
}

func TestReadErrorUnderAudit(t *testing.T) {
	needProcesses(t)
	inFolder(t, map[string]string{"a": "1"})
	must(t, os.Symlink("/proc/self/mem", "bad")) // It opens, even for root, and then fails.
	const message = "bad: Input/output error"
	command(line("a", "1")+line("bad", ""), "sum", "-c", "--quiet", "--audit", ".").expectMessage(t, 1, "bad: FAILED open or read\n", message)
	command(line("a", "1")+line("gone", "2"), "sum", "-c", "--quiet", "--audit", ".", "--ignore-missing").expectMessage(t, 1, "./bad: NOT LISTED\n", message)
}

// newTerminal returns the two ends of a pseudo-terminal.
func newTerminal(t *testing.T) (screen, terminal *os.File) {
	t.Helper()
	needProcesses(t)
	screen, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil {
		t.Skip("no pseudo-terminals: ", err)
	}
	t.Cleanup(func() { screen.Close() })
	must(t, unix.IoctlSetPointerInt(int(screen.Fd()), unix.TIOCSPTLCK, 0))
	n, err := unix.IoctlGetUint32(int(screen.Fd()), unix.TIOCGPTN)
	must(t, err)
	terminal, err = os.OpenFile(fmt.Sprint("/dev/pts/", n), os.O_RDWR|unix.O_NOCTTY, 0)
	must(t, err)
	return screen, terminal
}

func TestNamesDoNotActOnATerminal(t *testing.T) {
	const name, shown = "x\rapp: OK\x1b[8m\u009b\u202e", `x\rapp: OK\x1b[8m\xc2\x9b\xe2\x80\xae`
	inFolder(t, map[string]string{name: "1", "list": line(name, "2"), "empty": ""})
	for want, args := range map[string][]string{
		`\` + hexOf("1") + "  " + shown:    {"sum", name},
		`\SHA256 (` + shown:                {"sum", "-z", "--tag", name},
		`\` + shown + ": FAILED\r\n":       {"sum", "-c", "list"},
		`\./` + shown + ": NOT LISTED\r\n": {"sum", "-c", "empty", "--audit", "."},
		"unknown flag":                     {"sum", "--" + name},
		"unknown shorthand flag":           {"sum", "-\x1b[8m"},
		"invalid argument":                 {"sum", "-j", name},
		"No such file":                     {"sum", "gone" + name},
		"no help for":                      {"help", "\u009b8m"},
	} {
		screen, terminal := newTerminal(t)
		stderr, err := os.OpenFile(terminal.Name(), os.O_WRONLY|unix.O_NOCTTY, 0)
		must(t, err)
		run(&console{stdout: terminal, stderr: stderr}, args)
		stderr.Close()
		got, _ := io.ReadAll(screen) // ends in an error, since the other end is closed
		if text := string(got); !strings.Contains(text, want) || strings.ContainsAny(strings.ReplaceAll(text, "\r\n", ""), "\r\x1b\u009b\u202e") {
			t.Errorf("%q shows %q, want %q and no control characters", args, text, want)
		}
	}
	if r := command("", "sum", "-c", "list"); r.stdout != name+": FAILED\n" {
		t.Errorf("a pipe got %q", r.stdout)
	}
}

func TestProgressOnATerminal(t *testing.T) {
	cmd := child(t, "sum")
	screen, terminal := newTerminal(t)
	cmd.Stdout, cmd.Stderr = terminal, terminal
	stdin, err := cmd.StdinPipe()
	must(t, err)
	start(t, cmd)
	terminal.Close()

	content := randomText(1 << 20)
	io.WriteString(stdin, content)
	shown := bufio.NewReader(screen)
	for s := ""; !strings.HasPrefix(s, "1.0 MiB, "); {
		s, err = shown.ReadString('\r')
		must(t, err)
	}
	stdin.Close()
	rest, _ := io.ReadAll(shown) // ends in an error when the child is gone
	must(t, cmd.Wait())
	if want := " \r" + strings.TrimSuffix(line("-", content), "\n") + "\r\n"; !strings.Contains(string(rest), want) {
		t.Errorf("the terminal got %q, want the line erased and then %q", rest, want)
	}
}

func TestAuditGoesByNameThroughLinkedFolders(t *testing.T) {
	needProcesses(t)
	inFolder(t, map[string]string{"d/a": "1", "d/A": "2", "d/SUMS": line("via/a", "1"), "d/names": "list\x00"})
	must(t, errors.Join(os.Symlink("d", "via"), os.Symlink("d/SUMS", "list"), os.Link("d/a", "d/hard"), os.Symlink("a", "d/soft")))
	command("", "sum", "-c", "--files0-from", "d/names", "--audit", "d").
		expectMessage(t, 1, "via/a: OK\nd/A: NOT LISTED\nd/hard: NOT LISTED\nd/soft: NOT LISTED\n", "3 files are in no list")
}

func TestNamesAreFoundAsTheSystemFindsThem(t *testing.T) {
	needProcesses(t)
	inFolder(t, map[string]string{"d/a": "1", "d/SHA1": "1", "e/deep/x": "", "e/a": "2"})
	must(t, errors.Join(os.Symlink("../e/deep", "d/link"), os.Symlink("gone", "d/a "), os.Symlink("x", "e/deep/y")))
	check := func(list string) result { return command(list, "sum", "-C", "d", "-c") }
	check(line("link/../a", "2")+"SHA1: "+hexOf("1")).expect(t, result{stdout: "link/../a: OK\nSHA1: OK\n"})
	check(line("a ", "1")).expectMessage(t, 1, "a : FAILED open or read\n", notFound())
	command(line("d/a", "1")+"/proc/self/mem "+hexOf(""), "sum", "-c").expectMessage(t, 1, "d/a: OK\n/proc/self/mem: FAILED open or read\n", "Input/output error")
	command("", "sum", "-C", "e", "-r", "deep").expect(t, result{stdout: line("deep/x", "") + line("deep/y", "")})
}
