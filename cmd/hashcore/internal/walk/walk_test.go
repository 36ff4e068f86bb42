package walk

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path"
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

func TestOrderIsTheSameOnAnyBudget(t *testing.T) {
	root, random := t.TempDir(), rand.New(rand.NewPCG(1, 2))
	// The characters on either side of the slash, and enough long names for several pages.
	want := []string{root + "/a/x", root + "/a.x", root + "/a0", root + "/a-/x"}
	for i := range 600 {
		want = append(want, fmt.Sprintf("%s/%x%s%s", root, random.Uint64(), strings.Repeat("n", 150), []string{"", "", "/x"}[i%3]))
	}
	create(t, want...)
	slices.Sort(want)

	if p, err := readPage(root, "", minBudget); err != nil || p.end == "" || p.size > minBudget {
		t.Fatalf("want a partial page within the budget, got error %v and %.100v", err, p)
	}
	for _, budget := range []int{0, 3 * minBudget, namesBudget} {
		var got []string
		folder(root, budget, func(path string, err error) bool {
			if err != nil {
				t.Error(err)
			}
			got = append(got, path)
			return true
		})
		if !slices.Equal(got, want) {
			t.Errorf("budget %d: got %d paths, want %d in sorted order", budget, len(got), len(want))
		}
	}
}

func TestVanishedFolder(t *testing.T) {
	root := t.TempDir()
	create(t, root+"/a", root+"/b/x", root+"/c")
	var got []string
	for path, err := range Files(root) {
		os.Remove(root + "/b/x")
		os.Remove(root + "/b")
		got = append(got, fmt.Sprint(path[len(root):], " ", errors.Is(err, fs.ErrNotExist)))
	}
	if want := []string{"/a false", "/b true", "/c false"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
