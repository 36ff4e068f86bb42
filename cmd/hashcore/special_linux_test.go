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
			content = noise(100_000 + i)
			go os.WriteFile(name, []byte(content), 0)
		}
		if got, _ := stdout.ReadString('\n'); got != line(name, content) {
			t.Fatalf("got %q, want %q", got, line(name, content))
		}
	}
	must(t, cmd.Wait())
}

func TestRecursivePassesOverSpecialFiles(t *testing.T) {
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
	finish(t, child(t, "sum", "-c", "/dev/zero")).expect(t, result{"", `hashcore: /dev/zero: 1: line is longer than 64 KiB
hashcore: /dev/zero: 1: no line end within 16 MiB; the rest was not read
hashcore: /dev/zero: no properly formatted checksum lines found
`, 1})
}

// A slow first file holds up every result behind it, while the list goes on with long names.
func TestMemoryIsBounded(t *testing.T) {
	if info, _ := debug.ReadBuildInfo(); slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("the race detector multiplies memory")
	}
	cmd := child(t, "sum", "-c", "--quiet")
	inFolder(t, map[string]string{"big": "", "a": "1"})
	must(t, os.Truncate("big", 128<<20))
	cmd.Env = append(cmd.Env, "GOMAXPROCS=64")
	list, err := cmd.StdinPipe()
	must(t, err)
	start(t, cmd)
	io.WriteString(list, line("big", ""))
	long := line(strings.Repeat("x", 60_000), "")
	for range 1500 {
		io.WriteString(list, long)
	}
	io.WriteString(list, strings.Repeat(line("a", "1"), 30_000))

	// Not getrusage, which would count this process's peak as the child's.
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", cmd.Process.Pid))
	must(t, err)
	list.Close()
	cmd.Wait()
	peak := regexp.MustCompile(`VmHWM:\s*(\d+) kB`).FindSubmatch(status)
	if peak == nil {
		t.Fatalf("no peak in %s", status)
	}
	if kib, _ := strconv.Atoi(string(peak[1])); kib >= 64<<10 {
		t.Errorf("peak memory is %d KiB", kib)
	}
}

func TestProgressOnATerminal(t *testing.T) {
	cmd := child(t, "sum")
	screen, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil {
		t.Skip("no pseudo-terminals: ", err)
	}
	defer screen.Close()
	must(t, unix.IoctlSetPointerInt(int(screen.Fd()), unix.TIOCSPTLCK, 0))
	n, err := unix.IoctlGetUint32(int(screen.Fd()), unix.TIOCGPTN)
	must(t, err)
	terminal, err := os.OpenFile(fmt.Sprint("/dev/pts/", n), os.O_RDWR|unix.O_NOCTTY, 0)
	must(t, err)
	cmd.Stdout, cmd.Stderr = terminal, terminal
	stdin, err := cmd.StdinPipe()
	must(t, err)
	start(t, cmd)
	terminal.Close()

	content := noise(1 << 20)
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
