package filehash_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/hashcore/hashcore/filehash"
)

// A lockedFS cannot list the folder "locked".
type lockedFS struct{ fstest.MapFS }

func (l lockedFS) ReadDir(name string) ([]fs.DirEntry, error) {
	if name == "locked" {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrPermission}
	}
	return l.MapFS.ReadDir(name)
}

func TestFSWalksAsWalkDirDoes(t *testing.T) {
	fsys := lockedFS{fstest.MapFS{
		"a/b":      {Data: []byte("a/b")},
		"a.txt":    {Data: []byte("a.txt")},
		"empty":    {Mode: fs.ModeDir},
		"fifo":     {Mode: fs.ModeNamedPipe},
		"link":     {Mode: fs.ModeSymlink, Data: []byte("a.txt")},
		"locked/x": {},
		"z/y/x":    {Data: []byte("z/y/x")},
	}}
	failures := map[string]error{"locked": fs.ErrPermission, "gone": fs.ErrNotExist}
	for root, want := range map[string][]string{
		".":     {"a/b", "a.txt", "locked", "z/y/x"},
		"z":     {"z/y/x"},
		"a.txt": {"a.txt"},
		"empty": nil,
		"gone":  {"gone"},
	} {
		var names []string
		for r := range (filehash.Hasher{}).FS(t.Context(), fsys, root) {
			names = append(names, r.Name)
			if failure := failures[r.Name]; failure == nil {
				checkSHA256(t, r, r.Name, []byte(r.Name))
			} else if !errors.Is(r.Err, failure) || r.Sums != nil {
				t.Errorf("got %+v, want the error %v", r, failure)
			}
		}
		if !slices.Equal(names, want) {
			t.Errorf("under %q: %q, want %q", root, names, want)
		}
	}
}

// A stringFS is a string, as os.DirFS is, but has nothing to do with the folder so named.
type stringFS string

func (stringFS) Open(name string) (fs.File, error) {
	return fstest.MapFS{"0000": {Data: []byte("in memory")}}.Open(name)
}

func TestOnlyDirFSIsReadByPath(t *testing.T) {
	dir, _ := writeFiles(t, 10)
	first := func(fsys fs.FS) filehash.Result {
		return slices.Collect(filehash.Hasher{}.FS(t.Context(), fsys, "."))[0]
	}
	checkSHA256(t, first(stringFS(dir)), "0000", []byte("in memory"))
	checkSHA256(t, first(os.DirFS(dir)), "0000", content(0, 10))
	checkSHA256(t, first(os.DirFS(dir+string(filepath.Separator))), "0000", content(0, 10))
	if r := first(os.DirFS("")); r.Err == nil {
		t.Errorf("an empty folder name gave %+v", r)
	}
}

// Windows gives this mode to a file whose content is in the cloud.
func TestIrregularFilesAreHashed(t *testing.T) {
	fsys := fstest.MapFS{"placeholder": {Mode: fs.ModeIrregular, Data: []byte("content")}}
	all := slices.Collect(filehash.Hasher{}.FS(t.Context(), fsys, "."))
	if len(all) != 1 {
		t.Fatalf("got %+v", all)
	}
	checkSHA256(t, all[0], "placeholder", []byte("content"))
}
