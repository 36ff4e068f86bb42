// Package hashtest lets tests run on every kernel, next to guard pages, and in child processes.
package hashtest

import (
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"github.com/hashcore/hashcore"
)

// NeedProcesses skips the test where it cannot start a child process.
func NeedProcesses(t *testing.T) {
	switch {
	case hashcore.Enclave:
		t.Skip("an enclave cannot start processes")
	case runtime.GOARCH == "wasm":
		t.Skip("wasm cannot start processes")
	case os.Getenv("HASHCORE_TEST_EMULATED") != "":
		t.Skip("a child process would not run under the emulator")
	}
}

// Rerun runs the tests that match pattern in a child process, with env added to the
// environment. A GODEBUG in env adds to the present settings.
func Rerun(t *testing.T, pattern string, env ...string) {
	t.Helper()
	NeedProcesses(t)
	cmd := exec.Command(os.Args[0], "-test.v", "-test.run="+pattern)
	if testing.Short() {
		cmd.Args = append(cmd.Args, "-test.short")
	}
	cmd.Env = os.Environ()
	for _, v := range env {
		if settings, ok := strings.CutPrefix(v, "GODEBUG="); ok {
			v = "GODEBUG=" + os.Getenv("GODEBUG") + "," + settings
		}
		cmd.Env = append(cmd.Env, v)
	}
	out, err := cmd.CombinedOutput()
	if strings.Contains(string(out), "mode is incompatible with the purego build tag") {
		t.Skip("Go has no FIPS mode with the purego tag")
	}
	if strings.Contains(string(out), "mode is incompatible with GOEXPERIMENT=boringcrypto") {
		t.Skip("Go has no FIPS mode with BoringCrypto")
	}
	if err != nil || !strings.Contains(string(out), "--- PASS") {
		t.Fatalf("with %v: %v\n%s", env, err, withoutPasses(string(out)))
	}
}

// InChild reports whether this process has the given GODEBUG setting. If it has not,
// InChild first runs the calling test in a child process that has.
func InChild(t *testing.T, setting string) bool {
	t.Helper()
	if strings.Contains(os.Getenv("GODEBUG"), setting) {
		return true
	}
	Rerun(t, "^"+strings.ReplaceAll(t.Name(), "/", "$/^")+"$", "GODEBUG="+setting)
	return false
}

func withoutPasses(out string) string {
	var kept strings.Builder
	for line := range strings.Lines(out) {
		if !strings.HasPrefix(line, "=== ") && !strings.Contains(line, "--- PASS") {
			kept.WriteString(line)
		}
	}
	return kept.String()
}

// NeedLong skips a slow test unless HASHCORE_LONG is set.
func NeedLong(t *testing.T) {
	if os.Getenv("HASHCORE_LONG") == "" {
		t.Skip("slow: set HASHCORE_LONG=1 to run it")
	}
}
