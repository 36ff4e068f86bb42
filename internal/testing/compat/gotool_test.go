package compat

import (
	"io/fs"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashcore/hashcore/internal/testing/hashtest"
)

const root = "../../.."

// goTool runs the go command in dir and returns its output.
func goTool(t *testing.T, dir string, args ...string) string {
	t.Helper()
	hashtest.NeedProcesses(t)
	// The test cache does not see which files a child process reads. Listing every
	// folder here makes the cached result depend on the size and time of each file.
	err := filepath.WalkDir(root, func(_ string, d fs.DirEntry, err error) error {
		if err == nil && d.IsDir() && d.Name() == ".git" {
			return fs.SkipDir
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}

	var stderr strings.Builder
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("go %s: %v\n%s", args[0], err, &stderr)
	}
	return string(out)
}
