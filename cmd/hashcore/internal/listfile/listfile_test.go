package listfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"testing"

	"github.com/hashcore/hashcore"
)

// A failed update removes the empty list that it has created, at any step of another update's Open.
func TestAFailedUpdateDoesNotDisturbAnother(t *testing.T) {
	if hashcore.Enclave {
		t.Skip("an enclave's own files have no locks")
	}
	dir := t.TempDir()
	var pairs sync.WaitGroup
	for i := range 200 {
		path := filepath.Join(dir, strconv.Itoa(i))
		pairs.Go(func() {
			var failing sync.WaitGroup
			defer failing.Wait()
			failing.Go(func() {
				if list, err := Open(path, func() {}); err == nil {
					list.Close(true)
				}
			})
			list, err := Open(path, func() {})
			if err == nil {
				err = errors.Join(list.Append([]byte("line\n")), list.Close(false))
			}
			if content, _ := os.ReadFile(path); err != nil || string(content) != "line\n" {
				t.Errorf("the list holds %q, and the error is %v", content, err)
			}
		})
	}
	pairs.Wait()
}

// The link may lead to a disk that is not mounted, and a new list would accept changed files.
func TestADanglingLinkIsRefused(t *testing.T) {
	link := filepath.Join(t.TempDir(), "SUMS")
	if err := os.Symlink("gone", link); err != nil {
		t.Skip("this file system has no links: ", err)
	}
	if _, err := Open(link, func() { t.Fatal("Open waits") }); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v, want that the file does not exist", err)
	}
}
