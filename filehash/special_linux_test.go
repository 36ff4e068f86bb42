//go:build !enclave

package filehash_test

import (
	"context"
	"errors"
	"fmt"
	"hash"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/hashcore/hashcore/filehash"
	"github.com/hashcore/hashcore/sha256"
	"github.com/hashcore/hashcore/treehash"
)

func TestSpecialFilesGiveErrors(t *testing.T) {
	dir, paths := writeFiles(t, 10)
	must(t, errors.Join(syscall.Mkfifo(dir+"/fifo", 0o666), os.Symlink(paths[0], dir+"/link")))
	all := slices.Collect(filehash.Hasher{}.Files(t.Context(), slices.Values([]string{dir + "/fifo", os.DevNull, dir + "/link"})))
	for _, r := range all[:2] {
		if want := "open " + r.Name + ": not a regular file"; fmt.Sprint(r.Err) != want || r.Sums != nil {
			t.Errorf("got %+v, want the error %q", r, want)
		}
	}
	checkSHA256(t, all[2], dir+"/link", content(0, 10))
}

func TestFileThatClaimsToBeEmpty(t *testing.T) {
	const path = "/proc/version"
	data, err := os.ReadFile(path)
	if err != nil {
		t.Skip("this system has no /proc: ", err)
	}
	checkSHA256(t, slices.Collect(filehash.Hasher{}.Files(t.Context(), slices.Values([]string{path})))[0], path, data)
}

func TestNameThatIsNotUTF8(t *testing.T) {
	dir := t.TempDir()
	const file, folder = "caf\xe9", "d\xe9j\xe0"
	must(t, errors.Join(os.WriteFile(dir+"/"+file, content(0, 10), 0o666), os.Mkdir(dir+"/"+folder, 0o777)))
	all := slices.Collect(filehash.Hasher{}.FS(t.Context(), os.DirFS(dir), "."))
	if len(all) != 2 || all[0].Name != file || all[1].Name != folder {
		t.Fatalf("got %+v", all)
	}
	for _, r := range all {
		if !errors.Is(r.Err, fs.ErrInvalid) || !strings.Contains(r.Err.Error(), "not UTF-8") {
			t.Errorf("the error for %q is %q", r.Name, r.Err)
		}
	}
	path := dir + "/" + file
	checkSHA256(t, slices.Collect(filehash.Hasher{}.Files(t.Context(), slices.Values([]string{path})))[0], path, content(0, 10))
}

func TestFileThatBecomesAFIFOAfterTheWalk(t *testing.T) {
	// The change is made when the first file has been opened. The last file is too far
	// away to be opened by then, but its folder has been read.
	sizes := slices.Repeat([]int{1}, 200)
	for _, way := range []string{"DirFS", "Root", "Sub"} {
		dir, paths := writeFiles(t, sizes...)
		root, err := os.OpenRoot(dir)
		must(t, err)
		defer root.Close()
		sub, err := fs.Sub(os.DirFS(filepath.Dir(dir)), filepath.Base(dir))
		must(t, err)
		var armed atomic.Bool
		change := sync.OnceFunc(func() {
			if err := errors.Join(os.Remove(paths[198]), syscall.Mkfifo(paths[198], 0o666)); err != nil {
				t.Error(err)
			}
		})
		h := filehash.Hasher{Workers: 2, Hashes: hashList{func() hash.Hash {
			if armed.Load() {
				change()
			}
			return sha256.New()
		}}}
		results := h.FS(t.Context(), map[string]fs.FS{"DirFS": os.DirFS(dir), "Root": root.FS(), "Sub": sub}[way], ".")
		armed.Store(true)
		all := slices.Collect(results)
		checkSHA256(t, all[197], "0197", content(197, 1))
		checkSHA256(t, all[199], "0199", content(199, 1))
		if r := all[198]; r.Name != "0198" || fmt.Sprint(r.Err) != "open 0198: not a regular file" {
			t.Errorf("%s gave %+v", way, r)
		}
	}
}

// leaveDescriptors takes all of the process's free descriptors but count, until the
// function that it returns is called.
func leaveDescriptors(t *testing.T, count int) (restore func()) {
	var old syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_NOFILE, &old))
	must(t, syscall.Setrlimit(syscall.RLIMIT_NOFILE, &syscall.Rlimit{Cur: min(old.Cur, 512), Max: old.Max}))
	var taken []*os.File
	for f, err := os.Open(os.DevNull); err == nil; f, err = os.Open(os.DevNull) {
		taken = append(taken, f)
	}
	for _, f := range taken[:count] {
		f.Close()
	}
	return func() {
		for _, f := range taken[count:] {
			f.Close()
		}
		must(t, syscall.Setrlimit(syscall.RLIMIT_NOFILE, &old))
	}
}

func TestFewDescriptors(t *testing.T) {
	skipIfShort(t)
	sizes := slices.Repeat([]int{140_000, 5, 70_000}, 8)
	dir, paths := writeFiles(t, sizes...)
	for i, path := range paths {
		// Each file gets a folder, so that the walk needs descriptors too.
		paths[i] = path + "-folder/file"
		must(t, errors.Join(os.Mkdir(path+"-folder", 0o777), os.Rename(path, paths[i])))
	}
	forEachCoreCount(t, func(t *testing.T) {
		for free := range 4 {
			for way, results := range everyWay(t.Context(), filehash.Hasher{}, dir, paths) {
				restore := leaveDescriptors(t, free)
				all := slices.Collect(results)
				restore()
				if len(all) == 0 || free > 0 && len(all) != len(paths) {
					t.Errorf("%s gave %d results with %d descriptors", way, len(all), free)
				}
				for i, r := range all {
					if free > 0 {
						checkSHA256(t, r, r.Name, content(i, sizes[i]))
					} else if !errors.Is(r.Err, syscall.EMFILE) {
						t.Errorf("%s gave %+v with no descriptor", way, r)
					}
				}
			}
		}
	})
}

func openDescriptors(t *testing.T) int {
	entries, err := os.ReadDir("/proc/self/fd")
	if err != nil {
		t.Skip("this system has no /proc: ", err)
	}
	return len(entries)
}

func TestStoppingLeavesNoDescriptorOpen(t *testing.T) {
	skipIfShort(t)
	dir, paths := writeFiles(t, make([]int, 60)...)
	for _, path := range paths[3:] {
		must(t, os.Truncate(path, 1<<36)) // These files are sparse, and take minutes to hash.
	}
	before := openDescriptors(t)
	forEachCoreCountInBubble(t, func(t *testing.T) {
		const workers = 3 // Each has a segment or two to finish when the loop ends.
		for _, hashes := range []hashList{nil, {treehash.NewFSVerity}} {
			for way := range everyWay(t.Context(), filehash.Hasher{}, dir, paths) {
				ctx, cancel := context.WithCancel(t.Context())
				h := filehash.Hasher{Hashes: hashes, Workers: workers, Progress: func(int64) { cancel() }}
				if all := slices.Collect(everyWay(ctx, h, dir, paths)[way]); all[len(all)-1].Err != context.Canceled {
					t.Errorf("%s gave %+v", way, all)
				}
				cancel()
				for range everyWay(t.Context(), filehash.Hasher{Hashes: hashes, Workers: workers}, dir, paths)[way] {
					break
				}
				if now := openDescriptors(t); now != before {
					t.Fatalf("%s left %d descriptors open", way, now-before)
				}
			}
		}
	})
}

func TestFileThatOverstatesItsSize(t *testing.T) {
	const path = "/sys/devices/system/cpu/online"
	data, err := os.ReadFile(path)
	if err != nil {
		t.Skip("this system has no /sys: ", err)
	}
	checkSHA256(t, slices.Collect(filehash.Hasher{}.Files(t.Context(), slices.Values([]string{path})))[0], path, data)
}

func TestAFIFOIsNotOpened(t *testing.T) {
	path := t.TempDir() + "/fifo"
	must(t, syscall.Mkfifo(path, 0o666))
	events, err := syscall.InotifyInit1(syscall.IN_NONBLOCK)
	if err != nil {
		t.Skip("this system has no inotify: ", err)
	}
	defer syscall.Close(events)
	_, err = syscall.InotifyAddWatch(events, path, syscall.IN_OPEN)
	must(t, err)
	r := slices.Collect(filehash.Hasher{}.Files(t.Context(), slices.Values([]string{path})))[0]
	if _, err := syscall.Read(events, make([]byte, 4096)); r.Err == nil || err != syscall.EAGAIN {
		t.Errorf("got %+v, and the watch for opens gave %v", r, err)
	}
}

// Several loops run inside each other, and the innermost opens files of its own.
func TestLoopsLeaveHalfOfTheDescriptors(t *testing.T) {
	skipIfShort(t)
	const free, loops = 30, 3
	h := filehash.Hasher{Workers: 1}
	// The first file is empty. The others stay open and blocked until the loop ends.
	open := func(ctx context.Context, name string) (io.ReadCloser, error) {
		f, err := os.Open(os.DevNull)
		if err != nil || name == "0" {
			return f, err
		}
		return struct {
			io.Reader
			io.Closer
		}{readFunc(func([]byte) (int, error) { <-ctx.Done(); return 0, ctx.Err() }), f}, nil
	}
	defer leaveDescriptors(t, free)()
	var nest func(depth int)
	nest = func(depth int) {
		for range h.Readers(t.Context(), numbers(-1), open) {
			time.Sleep(20 * time.Millisecond) // The loop opens all that it may.
			if depth < loops {
				nest(depth + 1)
				break
			}
			for range free/2 - loops { // Every loop may have one file, whatever the others hold.
				f, err := os.Open(os.DevNull)
				must(t, err)
				defer f.Close()
			}
			break
		}
	}
	nest(1)
}
