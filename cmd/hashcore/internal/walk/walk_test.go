package walk

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func create(t *testing.T, paths ...string) {
	t.Helper()
	for _, p := range paths {
		if err := errors.Join(os.MkdirAll(path.Dir(p), 0o777), os.WriteFile(p, nil, 0o666)); err != nil {
			t.Fatal(err)
		}
	}
}

func walker(exclude ...Pattern) Walker {
	return Walker{Exclude: exclude, Path: func(name string) string { return name }}
}

func names(t *testing.T, root string, exclude ...Pattern) (found []string) {
	t.Helper()
	for name, err := range walker(exclude...).Files(root) {
		if err != nil {
			t.Error(err)
		}
		found = append(found, name)
	}
	return found
}

func TestOrder(t *testing.T) {
	root, random := t.TempDir(), rand.New(rand.NewPCG(1, 2))
	// The characters on either side of the slash, and more names than one read takes.
	want := []string{root + "/a/x", root + "/a.x", root + "/a0", root + "/a-/x"}
	for i := range 1100 {
		want = append(want, fmt.Sprintf("%s/%x%s%s", root, random.Uint64(), strings.Repeat("n", 150), []string{"", "", "/x"}[i%3]))
	}
	create(t, want...)
	slices.Sort(want)

	if got := names(t, root); !slices.Equal(got, want) {
		t.Errorf("got %d paths, want %d in sorted order", len(got), len(want))
	}
}

func TestExclude(t *testing.T) {
	root := t.TempDir()
	all := []string{".git/x", "a.tmp", "build", "cafe\u0301", "src/b.tmp", "src/build/x", "src/deep/c.go", "src/d.go"}
	for _, name := range all {
		create(t, root+"/"+name)
	}
	for glob, want := range map[string]string{
		"*.tmp":                "a.tmp src/b.tmp",
		".*":                   ".git/x",
		"build":                "build src/build/x",
		"build/":               "src/build/x",
		"./build":              "build",
		"/build":               "build",
		"src/*.go":             "src/d.go",
		"src/**/*.go":          "src/deep/c.go src/d.go",
		"build/**":             "",
		"**/build/**":          "src/build/x",
		"{build/,a.*}":         "a.tmp src/build/x",
		"src[!x]d.go":          "",
		"./src[!x]d.go":        "",
		"src/[a-c].*":          "src/b.tmp",
		"src//d.go":            "src/d.go",
		"././src/./d.go":       "src/d.go",
		"build//":              "src/build/x",
		"deep/c.go":            "",
		"{a.{tmp,x},{c,d}.go}": "a.tmp src/deep/c.go src/d.go",
		"[{]a,b[}].tmp":        "",
		"{a,b}.tmp":            "a.tmp src/b.tmp",
		"caf\u00e9":            "cafe\u0301",
		"cafe\u0301":           "cafe\u0301",
		root + "/src/deep":     "src/deep/c.go",
	} {
		p, err := NewPattern(filepath.ToSlash(glob))
		kept := names(t, root, p)
		gone := slices.DeleteFunc(slices.Clone(all), func(name string) bool { return slices.Contains(kept, root+"/"+name) })
		if got := strings.Join(gone, " "); err != nil || got != want {
			t.Errorf("%s leaves out %q, want %q", glob, got, want)
		}
	}
	for _, glob := range []string{"", "/", "[a", "{a", `a\`, "[[:digit:]]*", "[![:alpha:]]", "[[=e=]]", "{a}", "{1..3}", "[z-a]", "a[/]b", "src/../build", strings.Repeat("{a,b}", 40)} {
		if _, err := NewPattern(glob); err == nil {
			t.Errorf("%q was accepted", glob)
		}
	}
}

func TestBytesThatAreNotUTF8(t *testing.T) {
	for glob, want := range map[string]bool{"caf\xe9": true, "caf\xe8": false, "caf\uFFFD": false, "caf?": true, "caf[\xe8]": false, "caf[\xe0-\xef]": true} {
		if p, err := NewPattern(glob); err != nil || p.matches("caf\xe9", "caf\xe9", false) != want {
			t.Errorf("%q: error %v, or the match is not %v", glob, err, want)
		}
	}
}

func TestExcludedFolderIsNotEntered(t *testing.T) {
	root, opened := t.TempDir(), 0
	create(t, root+"/out/deep/x", root+"/in/x")
	p, _ := NewPattern("out")
	w := walker(p)
	w.Path = func(name string) string {
		opened++
		return name
	}
	for range w.Files(root) {
	}
	if opened != 2 {
		t.Errorf("%d folders were opened, want 2", opened)
	}
}

func TestVanishedFolder(t *testing.T) {
	root := t.TempDir()
	create(t, root+"/a", root+"/b/x", root+"/c")
	var got []string
	for path, err := range walker().Files(root) {
		os.Remove(root + "/b/x")
		os.Remove(root + "/b")
		got = append(got, fmt.Sprint(path[len(root):], " ", errors.Is(err, fs.ErrNotExist)))
	}
	if want := []string{"/a false", "/b true", "/c false"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
