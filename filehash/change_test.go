package filehash_test

import (
	"bytes"
	"errors"
	"fmt"
	"hash"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/hashcore/hashcore/filehash"
	"github.com/hashcore/hashcore/internal/cpu"
	"github.com/hashcore/hashcore/sha1"
	"github.com/hashcore/hashcore/sha256"
	"github.com/hashcore/hashcore/treehash"
)

// changedAtOpening returns a Hasher that calls change when it has opened its first file, and
// has yet to read it. arm must be called after the Hasher's method, which also makes hashes.
func changedAtOpening(hashes hashList, change func()) (h filehash.Hasher, arm func()) {
	hook := func() {}
	h.Hashes = slices.Clone(hashes)
	h.Hashes[0] = func() hash.Hash { hook(); return hashes[0]() }
	return h, func() { hook = sync.OnceFunc(change) }
}

// rewriteEnds changes the first and the last byte of the file at path.
func rewriteEnds(path string, size int64) error {
	f, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	_, first := f.WriteAt([]byte{^content(0, 1)[0]}, 0)
	_, last := f.WriteAt([]byte{^content(0, int(size))[size-1]}, size-1)
	return errors.Join(first, last, f.Close())
}

func TestFileThatChanges(t *testing.T) {
	sizes := []int64{5000, 1300 << 10}
	if testing.Short() {
		sizes = []int64{5000, 140_000}
	}
	for what, change := range map[string]func(path string, size int64) error{
		"rewritten": rewriteEnds,
		"shortened": func(path string, size int64) error { return os.Truncate(path, size-1) },
		"halved":    func(path string, size int64) error { return os.Truncate(path, size/2) },
		"extended":  func(path string, size int64) error { return os.Truncate(path, size+1) },
	} {
		for _, size := range sizes {
			for _, hashes := range []hashList{{sha256.New}, {sha1.New, sha256.New}, {treehash.NewFSVerity}} {
				for _, way := range []string{"Files", "FS", "other FS", "Readers"} {
					dir, paths := writeFiles(t, int(size))
					// The file system's clock may be too coarse to tell two writes in a row apart.
					if err := os.Chtimes(paths[0], time.Time{}, time.Unix(1e9, 0)); err != nil && what == "rewritten" {
						t.Log("a rewrite is not tried, because times cannot be set: ", err)
						continue
					}
					h, arm := changedAtOpening(hashes, func() {
						if err := change(paths[0], size); err != nil {
							t.Error(err)
						}
					})
					results := everyWay(t.Context(), h, dir, paths)[way]
					arm()
					r, name := slices.Collect(results)[0], fmt.Sprintf("%s, %d bytes, %s", way, size, what)

					var pathErr *fs.PathError
					if way == "Readers" {
						data, err := os.ReadFile(paths[0])
						want := hashes[0]()
						want.Write(data)
						if err != nil || r.Err != nil || r.Size != int64(len(data)) || !bytes.Equal(r.Sums[0], want.Sum(nil)) {
							t.Errorf("%s: got %+v, want the digest of what was read", name, r)
						}
					} else if !errors.Is(r.Err, filehash.ErrChanged) || r.Sums != nil || !errors.As(r.Err, &pathErr) || pathErr.Path != r.Name {
						t.Errorf("%s: got %+v, want ErrChanged", name, r)
					}
				}
			}
		}
	}
}

func TestReplacingAFileDoesNotChangeTheOpenOne(t *testing.T) {
	if cpu.Enclave || runtime.GOOS == "windows" {
		t.Skip("an open file cannot be replaced here")
	}
	_, paths := writeFiles(t, 200_000, 10)
	h, arm := changedAtOpening(hashList{sha256.New}, func() {
		if err := os.Rename(paths[1], paths[0]); err != nil {
			t.Error(err)
		}
	})
	results := h.Files(t.Context(), slices.Values(paths[:1]))
	arm()
	checkSHA256(t, slices.Collect(results)[0], paths[0], content(0, 200_000))
}

// Progress must not count again what the segments of a tree have counted.
func TestProgressOfATreeThatGrows(t *testing.T) {
	skipIfShort(t)
	const size = 5 << 20
	dir, paths := writeFiles(t, size)
	var told int64
	var grow sync.Once
	h := filehash.Hasher{Hashes: hashList{treehash.NewFSVerity}, Workers: 1, Progress: func(bytes int64) {
		told += bytes
		grow.Do(func() { must(t, os.Truncate(paths[0], size+100)) })
	}}
	if r := slices.Collect(everyWay(t.Context(), h, dir, paths)["Readers"])[0]; r.Err != nil || told != r.Size {
		t.Errorf("Progress was told of %d bytes for %+v", told, r)
	}
}
