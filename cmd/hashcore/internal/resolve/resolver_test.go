package resolve

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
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

func TestOtherReadingsNeedTheWholeList(t *testing.T) {
	base := newBase(t, "10%", "20%")
	var list string
	for _, name := range []string{"./10%x", "10%25", "20%25", "./20%", "30%25"} {
		list += strings.Repeat("0", 64) + "  " + name + "\n"
	}
	lines := slices.Collect(checklist.Options{}.Parse(strings.NewReader(list)))
	// Each result is the number of lines that have been read, and the name that was found.
	for want, r := range map[string]*Resolver{
		"1: 2:10% 3: 4:./20% 5:": {Base: base, Reread: slices.Values(lines)},
		"1: 5:10% 5: 5:./20% 5:": {Base: base},
		"1: 5: 5:10% 5: 5:./20%": {Base: base, MissingInAnyOrder: true},
	} {
		read := 0
		var got []string
		for _, file := range r.Files(func(yield func(checklist.Line) bool) {
			for _, line := range lines {
				read++
				yield(line)
			}
		}) {
			if file.Absent != nil {
				file.Name = ""
			}
			got = append(got, fmt.Sprint(read, ":", file.Name))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestFileSetKnowsAFileByAnyPath(t *testing.T) {
	base := newBase(t, "d/a", "d/b", "e/a")
	var set FileSet
	set.Add(base.Path("d/a"), nil)
	for name, isNew := range map[string]bool{"d/a": false, "./d//a": false, "e/../d/a": false, "d/b": true, "e/a": true} {
		for range 2 { // A layer leaves the set as it was.
			if layer := set.Layer(); layer.Add(base.Path(name), nil) != isNew || layer.Add(base.Path(name), nil) {
				t.Errorf("%s: want new to be %v at first, and then false", name, isNew)
			}
		}
	}
}

// Where a file system tells such names apart, a hard link stands in for the second spelling.
func TestFileSetKnowsOtherSpellings(t *testing.T) {
	base := newBase(t, "caf\u00e9", "b", "B")
	var set FileSet
	set.Add(base.Path("caf\u00e9"), nil)
	for _, name := range []string{"CAF\u00c9", "cafe\u0301"} {
		if err := os.Link(base.Path("caf\u00e9"), base.Path(name)); err != nil && !errors.Is(err, fs.ErrExist) {
			t.Skip("this file system has no hard links: ", err)
		}
		if set.Add(base.Path(name), nil) {
			t.Errorf("%q is taken for another file", name)
		}
	}
	lower, _ := os.Stat(base.Path("b"))
	upper, _ := os.Stat(base.Path("B"))
	if set.Add(base.Path("b"), nil); set.Add(base.Path("B"), nil) == os.SameFile(lower, upper) {
		t.Error("the set and the file system disagree on whether b and B are one file")
	}
}

// --update keeps a FileSet of a million names, and the collector doubles what that takes.
func TestFileSetTakesLittleMemoryForLongNames(t *testing.T) {
	base := newBase(t, "a")
	info, err := os.Lstat(base.Path("a"))
	if err != nil {
		t.Fatal(err)
	}
	liveBytes := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	const files = 20_000
	set, before := new(FileSet), liveBytes()
	for i := range files {
		set.Add(base.Path(fmt.Sprintf("Photo %0200d", i)), info)
	}
	if each := (liveBytes() - before) / files; each > 100 {
		t.Errorf("a file takes %d bytes", each)
	}
	runtime.KeepAlive(set)
}
