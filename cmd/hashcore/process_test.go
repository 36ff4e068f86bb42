//go:build unix

package main

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/hashcore/hashcore"
)

// childEnv makes the test binary act as the command.
const childEnv = "HASHCORE_TEST_CHILD"

func TestMain(m *testing.M) {
	if os.Getenv(childEnv) != "" {
		main()
	}
	os.Exit(m.Run())
}

// child prepares to run hashcore in a process of its own.
func child(t *testing.T, args ...string) *exec.Cmd {
	t.Helper()
	needProcesses(t)
	self, err := os.Executable()
	must(t, err)
	cmd := exec.CommandContext(t.Context(), self, args...)
	// Under -race a process sleeps for a second as it exits, unless told not to.
	cmd.Env = append(os.Environ(), childEnv+"=1", "GORACE=atexit_sleep_ms=0")
	return cmd
}

// limitedChild is like child, for a process that runs under "ulimit" with the given arguments.
func limitedChild(t *testing.T, limit string, args ...string) *exec.Cmd {
	t.Helper()
	if r := finish(t, child(t, "--version")); r.status != 0 { // This skips the test if the shell could not start the binary.
		t.Fatal(r)
	}
	cmd := child(t, args...)
	cmd.Path, cmd.Args = "/bin/sh", append([]string{"sh", "-c", "ulimit " + limit + ` && exec "$@"`, "sh"}, cmd.Args...)
	return cmd
}

// start starts cmd, and kills it if it hangs.
func start(t *testing.T, cmd *exec.Cmd) {
	t.Helper()
	err := cmd.Start()
	if errors.Is(err, syscall.ENOEXEC) {
		t.Skip("an emulated test binary cannot start itself")
	}
	must(t, err)
	hang := time.AfterFunc(time.Minute, func() { cmd.Process.Kill() })
	t.Cleanup(func() { hang.Stop() })
}

// finish runs cmd, and collects the streams that do not go elsewhere.
func finish(t *testing.T, cmd *exec.Cmd) result {
	t.Helper()
	var stdout, stderr strings.Builder
	if cmd.Stdout == nil {
		cmd.Stdout = &stdout
	}
	cmd.Stderr = &stderr
	start(t, cmd)
	cmd.Wait() // its error is the status
	return result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

func TestPipe(t *testing.T) {
	content := randomText(5_000_000)
	cmd := child(t, "sum", "-", "-")
	cmd.Stdin = strings.NewReader(content)
	finish(t, cmd).expect(t, result{stdout: line("-", content) + line("-", "")})
}

func TestReaderGone(t *testing.T) {
	cmd := child(t, "sum")
	r, w, err := os.Pipe()
	must(t, err)
	defer w.Close()
	r.Close()
	cmd.Stdout = w
	if got := finish(t, cmd); got.stderr != "" || cmd.ProcessState.Sys().(syscall.WaitStatus).Signal() != syscall.SIGPIPE {
		t.Errorf("%v with errors %q, want a silent end by SIGPIPE", cmd.ProcessState, got.stderr)
	}
}

func TestOutputNotOpenForWriting(t *testing.T) {
	cmd := child(t, "sum")
	readOnly, err := os.Open(os.DevNull)
	must(t, err)
	defer readOnly.Close()
	cmd.Stdout = readOnly
	finish(t, cmd).expect(t, result{"", "hashcore: write error: Bad file descriptor\n", 1})
}

func TestFewFileDescriptors(t *testing.T) {
	content, files, list := randomText(300_000), make(map[string]string), ""
	for i := range 60 {
		name := fmt.Sprintf("d/%02d/f", i)
		files[name], list = content, list+line(name, content)
	}
	names := slices.Sorted(maps.Keys(files))
	files["list"] = list
	inFolder(t, files)
	for _, limit := range []struct{ files, inherited int }{{12, 0}, {32, 14}, {32, 20}} {
		for args, want := range map[string]string{
			"sum -r d": list,
			"sum " + strings.Join(names, " ") + " /dev/null": list + line("/dev/null", ""),
			"sum -c --quiet --audit d list list list":        "",
			"sum -r --quiet --update new d":                  "",
		} {
			cmd := limitedChild(t, fmt.Sprint("-n ", limit.files), strings.Fields(args)...)
			cmd.Env = append(cmd.Env, "GOMAXPROCS=16")
			cmd.ExtraFiles = slices.Repeat([]*os.File{os.Stdin}, limit.inherited)
			finish(t, cmd).expect(t, result{stdout: want})
		}
		if got := readFile(t, "new"); got != list {
			t.Errorf("--update wrote %q", got)
		}
		must(t, os.Remove("new"))
	}
}

// A limit on the size of files stands in for a full disk.
func TestUpdateOnAFullDisk(t *testing.T) {
	files := map[string]string{"d/a": "1", "SUMS": line("d/a", "1")}
	for i := range 50 {
		files[fmt.Sprint("d/new", i)] = ""
	}
	cmd := limitedChild(t, "-f 1", "sum", "-r", "--update", "SUMS", "d")
	inFolder(t, files)
	r := finish(t, cmd)
	want := files["SUMS"]
	for added := range strings.Lines(r.stdout) {
		want += line(strings.TrimSuffix(added, ": ADDED\n"), "")
	}
	if expectList(t, want); r.status != 1 || r.stdout == "" || strings.Count(r.stderr, "the update stopped at d/new") != 1 {
		t.Errorf("got %+v, want some files added and then one message", r)
	}
	update("d", "--quiet").expect(t, result{})
	command("", "sum", "-c", "--quiet", "--strict", "--audit", "d", "SUMS").expect(t, result{})
}

// startUpdate starts an update that adds the file "new", and then waits for the FIFO that it returns.
func startUpdate(t *testing.T) (cmd *exec.Cmd, stderr *strings.Builder, fifo *os.File) {
	t.Helper()
	cmd, stderr = child(t, "sum", "-r", "--quiet", "--update", "SUMS", "new", "fifo"), new(strings.Builder)
	inFolder(t, map[string]string{"a": "1", "new": "2", "other": "3", "SUMS": line("a", "1")})
	must(t, exec.Command("mkfifo", "fifo").Run())
	cmd.Stderr = stderr
	start(t, cmd)
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(time.Millisecond) {
		// This succeeds once the update has opened the FIFO, which it does when the file before it is done.
		fifo, err := os.OpenFile("fifo", os.O_WRONLY|syscall.O_NONBLOCK, 0)
		if err == nil {
			t.Cleanup(func() { fifo.Close() })
			return cmd, stderr, fifo
		}
		if time.Now().After(deadline) {
			t.Fatal(err)
		}
	}
}

func TestInterruptedUpdateKeepsItsWork(t *testing.T) {
	cmd, _, _ := startUpdate(t)
	must(t, cmd.Process.Kill())
	cmd.Wait()
	expectList(t, line("a", "1")+line("new", "2"))
	update("new", "other").expect(t, result{stdout: "other: ADDED\n"})
}

func TestTwoUpdatesAtOnce(t *testing.T) {
	first, _, fifo := startUpdate(t)
	var stdout, stderr strings.Builder
	letFirstFinish := writerFunc(func(p []byte) (int, error) {
		fifo.Close()
		return stderr.Write(p)
	})
	status := run(&console{stdout: &stdout, stderr: letFirstFinish}, []string{"sum", "-r", "--update", "SUMS", "new", "other"})
	result{stdout.String(), stderr.String(), status}.expect(t, result{"other: ADDED\n", "hashcore: SUMS: waiting for another update of this list\n", 0})
	fifo.Close()
	must(t, first.Wait())
	expectList(t, line("a", "1")+line("new", "2")+line("fifo", "")+line("other", "3"))
}

func TestListThatIsEditedDuringAnUpdate(t *testing.T) {
	const edited = "# edited\n"
	for path, message := range map[string]string{"SUMS": "has changed it", "SUMS.tmp": "has replaced or removed it"} {
		t.Run(path, func(t *testing.T) {
			cmd, stderr, fifo := startUpdate(t)
			writeFile(t, path, edited)
			must(t, os.Rename(path, "SUMS"))
			fifo.Close()
			cmd.Wait()
			result{"", stderr.String(), cmd.ProcessState.ExitCode()}.expectMessage(t, 1, "", message)
			expectList(t, edited)
		})
	}
}

func TestUnwritableListIsNoticedAtOnce(t *testing.T) {
	if os.Geteuid() == 0 || hashcore.Enclave {
		t.Skip("permissions stop neither root nor an enclave's own files")
	}
	inFolder(t, map[string]string{"a": "1", "SUMS": ""})
	must(t, os.Chmod("SUMS", 0o444))
	update("gone").expect(t, result{"", "hashcore: SUMS: Permission denied\n", 1})
}

func TestNoPermission(t *testing.T) {
	if os.Geteuid() == 0 || hashcore.Enclave {
		t.Skip("permissions stop neither root nor an enclave's own files")
	}
	inFolder(t, map[string]string{"a": "1", "b": "2", "c/x": "3", "d": "4"})
	must(t, errors.Join(os.Chmod("b", 0), os.Chmod("c", 0)))
	defer os.Chmod("c", 0o777)
	command("", "sum", "-r").expect(t, result{
		line("./a", "1") + line("./d", "4"),
		"hashcore: ./b: Permission denied\nhashcore: ./c: Permission denied\n",
		1,
	})
}

func TestBehindAClosedFolderIsNotMissing(t *testing.T) {
	if os.Geteuid() == 0 || hashcore.Enclave {
		t.Skip("permissions stop neither root nor an enclave's own files")
	}
	inFolder(t, map[string]string{"a": "1", "c/x": "3"})
	must(t, errors.Join(os.Symlink("c/x", "link"), os.Chmod("c", 0)))
	defer os.Chmod("c", 0o777)
	for _, second := range []string{line(`c\x`, "3"), "c/x " + hexOf("3")} {
		command(line("a", "1")+second, "sum", "-c", "--ignore-missing").expectMessage(t, 1, "a: OK\nc/x: FAILED open or read\n", "Permission denied")
	}
	command("", "sum", "-r", "--exclude", "c").expect(t, result{line("./a", "1"), "hashcore: ./link: Permission denied\n", 1})
}
