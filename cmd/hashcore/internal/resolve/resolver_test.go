package resolve

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hashcore/hashcore/cmd/hashcore/internal/checklist"
)

// newBase returns a new folder that holds empty files with these names.
func newBase(t *testing.T, names ...string) Base {
	base := Base(t.TempDir())
	for _, name := range names {
		if err := os.MkdirAll(filepath.Dir(base.Path(name)), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(base.Path(name), nil, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return base
}

func TestOtherReadingsWaitForTheWholeList(t *testing.T) {
	r := NewResolver(newBase(t, "10%", "20%"))
	cases := []struct {
		written, found string // found is empty if no file is
		waits          bool
	}{
		{"10%25", "10%", true},
		{"20%25", "", true},
		{"./20%", "./20%", false},
		{"30%25", "", false},
	}
	var list string
	for _, c := range cases {
		list += strings.Repeat("0", 64) + "  " + c.written + "\n"
	}
	lines := slices.Collect(checklist.Options{}.Parse(strings.NewReader(list)))
	for i, c := range cases {
		r.Learn(lines[i])
		if _, ok := r.Resolve(lines[i]); ok == c.waits {
			t.Errorf("%s: waiting is %v, want %v", c.written, !ok, c.waits)
		}
	}
	r.FinishLearning()
	for i, c := range cases {
		file, ok := r.Resolve(lines[i])
		if isFound := file.Absent == nil; !ok || isFound != (c.found != "") || isFound && file.Name != c.found {
			t.Errorf("%s: got %+v and %v, want %q", c.written, file, ok, c.found)
		}
	}
}

func TestFileSetKnowsAFileByAnyPath(t *testing.T) {
	base := newBase(t, "d/a", "d/b", "e/a")
	var set FileSet
	set.Add(base.Path("d/a"))
	layer := set.Layer()
	layer.Add(base.Path("e/a"))
	for name, want := range map[string]bool{"d/a": true, "./d//a": true, "e/../d/a": true, "d/b": false, "e/a": false} {
		if got := set.Contains(base.Path(name)); got != want {
			t.Errorf("the set has %s: %v, want %v", name, got, want)
		}
		if got, want := layer.Contains(base.Path(name)), want || name == "e/a"; got != want {
			t.Errorf("the layer has %s: %v, want %v", name, got, want)
		}
	}
}
