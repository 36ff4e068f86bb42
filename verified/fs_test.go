package verified

import (
	"bytes"
	"crypto"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"time"
)

// listAll returns the file system that lists every file of files as it is now, and reads
// them from host.
func listAll(t *testing.T, h crypto.Hash, files fstest.MapFS, host fs.FS) fs.FS {
	t.Helper()
	digests := map[string][]byte{}
	for name, file := range files {
		digests[name] = sampleOf(h, file.Data).digest
	}
	fsys, err := NewFS(host, digests, h)
	if err != nil {
		t.Fatal(err)
	}
	return fsys
}

// An fsFunc is an fs.FS with no other method than Open.
type fsFunc func(name string) (fs.File, error)

func (f fsFunc) Open(name string) (fs.File, error) { return f(name) }

// wrapFiles returns fsys with each open file passed through wrap.
func wrapFiles(fsys fs.FS, wrap func(fs.File) fs.File) fs.FS {
	return fsFunc(func(name string) (fs.File, error) {
		f, err := fsys.Open(name)
		if err != nil {
			return nil, err
		}
		return wrap(f), nil
	})
}

type (
	readOnlyFile struct{ fs.File }
	seekingFile  struct {
		fs.File
		io.Seeker
	}
	fileWithSource struct {
		fs.File
		io.ReaderAt
	}
)

// eachKindOfHost runs test with files that have ReadAt, only Seek, and neither.
func eachKindOfHost(t *testing.T, test func(t *testing.T, wrap func(fs.File) fs.File)) {
	t.Run("ReadAt", func(t *testing.T) { test(t, func(f fs.File) fs.File { return f }) })
	t.Run("Seek", func(t *testing.T) { test(t, func(f fs.File) fs.File { return seekingFile{f, f.(io.Seeker)} }) })
	t.Run("Read", func(t *testing.T) { test(t, func(f fs.File) fs.File { return readOnlyFile{f} }) })
}

// eachUse returns the error of each call that needs the file name, which lies in the top folder.
func eachUse(t *testing.T, fsys fs.FS, name string) map[string]error {
	errs := map[string]error{}
	_, errs["ReadFile"] = fs.ReadFile(fsys, name)
	_, errs["Stat"] = fs.Stat(fsys, name)
	_, errs["Open"] = fsys.Open(name)
	entries := must(fs.ReadDir(fsys, "."))
	i := slices.IndexFunc(entries, func(e fs.DirEntry) bool { return e.Name() == name })
	if i < 0 {
		t.Fatalf("the folder does not list %s", name)
	}
	_, errs["Info"] = entries[i].Info()
	return errs
}

// wantFailure fails the test if a program could take err for success, an end or an absent file.
func wantFailure(t *testing.T, what string, err error) {
	t.Helper()
	if err == nil || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, fs.ErrNotExist) || os.IsNotExist(err) {
		t.Errorf("%s: got %v", what, err)
	}
}

func TestFSPassesFstest(t *testing.T) {
	files := fstest.MapFS{}
	names := []string{"a", "a.b/c", "a.b/d/e", "a-b", "b/c/d/e/f", "b/c.txt", "b/c/g", "b0", "empty", "ü x"}
	for i, name := range names {
		files[name] = &fstest.MapFile{Data: newSample(crypto.SHA256, 10*i+1).data}
	}
	files["empty"].Data = nil
	eachKindOfHost(t, func(t *testing.T, wrap func(fs.File) fs.File) {
		if err := fstest.TestFS(listAll(t, crypto.SHA512_256, files, wrapFiles(files, wrap)), names...); err != nil {
			t.Error(err)
		}
	})
	if err := fstest.TestFS(listAll(t, crypto.SHA256, nil, files)); err != nil {
		t.Errorf("with no digests: %v", err)
	}
}

func TestFSFilesSeekAndReadAt(t *testing.T) {
	useFourWorkers(t)
	s := newSample(crypto.SHA256, largeSize)
	files := fstest.MapFS{"model": {Data: s.data}}
	eachKindOfHost(t, func(t *testing.T, wrap func(fs.File) fs.File) {
		fsys := listAll(t, s.hash, files, wrapFiles(files, wrap))
		if got, err := fs.ReadFile(fsys, "model"); err != nil || !bytes.Equal(got, s.data) {
			t.Errorf("ReadFile gave %d bytes and %v", len(got), err)
		}
		f := must(fsys.Open("model"))
		var readers sync.WaitGroup
		for _, offset := range []int{largeSize - 30_000, 1, runSize, 70_000} {
			readers.Go(func() {
				if _, err := checkedReadAt(t, f.(io.ReaderAt), s.data, offset, 30_000); err != nil {
					t.Error(err)
				}
			})
		}
		readers.Wait()
		f.(io.Seeker).Seek(-20_000, io.SeekEnd)
		if got, err := io.ReadAll(f); err != nil || !bytes.Equal(got, s.data[largeSize-20_000:]) {
			t.Errorf("after a seek: %d bytes and %v", len(got), err)
		}

		f.(io.Seeker).Seek(0, io.SeekStart)
		f.Read(make([]byte, 1))
		if err := f.Close(); err != nil {
			t.Error(err)
		}
		_, readErr := f.Read(make([]byte, 1))
		_, readAtErr := f.(io.ReaderAt).ReadAt(make([]byte, 1), 0)
		_, seekErr := f.(io.Seeker).Seek(0, io.SeekStart)
		for i, err := range []error{readErr, readAtErr, seekErr, f.Close()} {
			if !errors.Is(err, fs.ErrClosed) {
				t.Errorf("call %d after Close gave %v", i, err)
			}
		}
	})
}

func TestAFileThatCannotSeekIsReadInOrder(t *testing.T) {
	useFourWorkers(t)
	s := newSample(crypto.SHA256, largeSize)
	files, opens := fstest.MapFS{"a": {Data: s.data}}, 0
	fsys := listAll(t, s.hash, files, wrapFiles(files, func(f fs.File) fs.File {
		opens++
		return readOnlyFile{f}
	}))
	f := must(fsys.Open("a"))
	defer f.Close()
	opens = 0
	if _, err := checkedReadAt(t, f.(io.ReaderAt), s.data, 0, len(s.data)); err != nil || opens != 1 {
		t.Errorf("got %v after opening the file %d times, want once", err, opens)
	}
	if workers := f.(*openFile).reader.file.workers; workers != 1 {
		t.Errorf("%d workers may read the file, in any order", workers)
	}
}

// Each new start of such a file costs all the bytes before the offset, so the time would be
// quadratic in the file's size.
func TestReadsInOrderNeverStartAFileAgain(t *testing.T) {
	s := newSample(crypto.SHA256, 2*maxWindow+largeSize)
	files, opens := fstest.MapFS{"a": {Data: s.data}}, 0
	fsys := listAll(t, s.hash, files, wrapFiles(files, func(f fs.File) fs.File {
		opens++
		return readOnlyFile{f}
	}))
	for _, length := range []int{5000, maxWindow - 1, maxWindow, maxWindow + 1, 3_000_000} {
		f := must(fsys.Open("a"))
		opens = 0
		buffer := make([]byte, length)
		for want := range slices.Chunk(s.data, length) {
			if n, _ := io.ReadFull(f, buffer); !bytes.Equal(buffer[:n], want) {
				t.Fatalf("a read of %d bytes gave wrong bytes", length)
			}
		}
		if f.Close(); opens > 1 { // The first check has left the host's file at its end.
			t.Errorf("reads of %d bytes opened the file %d times", length, opens)
		}
	}
}

func TestGlobDoesNotAskTheHost(t *testing.T) {
	files := fstest.MapFS{"deny.txt": {}, "rules/a.txt": {}, "rules/b[1].txt": {}, "rules/old/a.txt": {}}
	fsys := listAll(t, crypto.SHA256, files, fsFunc(func(name string) (fs.File, error) {
		t.Errorf("the host was asked for %s", name)
		return nil, fs.ErrNotExist
	}))
	patterns := []string{"deny.txt", "rules/a.txt", "rules", "absent", "*", "*/a.txt", "*/*/*", "deny.txt/*", "rules/b[1].txt", `rules/b\[1].txt`, "["}
	for _, pattern := range patterns {
		want, wantErr := fs.Glob(files, pattern)
		if got, err := fs.Glob(fsys, pattern); err != wantErr || !slices.Equal(got, want) {
			t.Errorf("%s: got %q and %v, want %q and %v", pattern, got, err, want, wantErr)
		}
	}
	if got, err := fs.Glob(must(fs.Sub(fsys, "rules")), "a.txt"); err != nil || len(got) != 1 {
		t.Errorf("in a folder: got %q and %v", got, err)
	}
}

func TestAFileIsAbsentIfItsFolderHasBecomeAFile(t *testing.T) {
	top := t.TempDir()
	if err := os.WriteFile(filepath.Join(top, "rules"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	_, err := listAll(t, crypto.SHA256, fstest.MapFS{"rules/a": {}}, os.DirFS(top)).Open("rules/a")
	wantMismatch(t, "Open", err)
}

func TestNewFSRefusesBadArguments(t *testing.T) {
	host, digest := fstest.MapFS{}, make([]byte, 32)
	refuses := func(host fs.FS, digests map[string][]byte, h crypto.Hash, want string) {
		t.Helper()
		if fsys, err := NewFS(host, digests, h); fsys != nil || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	for _, name := range []string{"", ".", "..", "../a", "./a", "/a", "a/", "a//b", "a/../b", "\xff"} {
		refuses(host, map[string][]byte{"good": digest, name: digest}, 0, fmt.Sprintf("%q is not a file's name", name))
	}
	refuses(host, map[string][]byte{"a": digest, "a.b": digest, "a/b": digest}, 0, `"a" is both a file and a folder`)
	refuses(host, map[string][]byte{"a/b": digest, "a/b/c/d": digest}, 0, `"a/b" is both a file and a folder`)
	refuses(host, map[string][]byte{"a": nil}, 0, `the digest of "a" has 0 bytes`)
	refuses(host, map[string][]byte{"a": digest}, crypto.SHA512, "one of SHA-512 has 64")
	refuses(host, map[string][]byte{"a": digest[:20]}, crypto.SHA1, "not a SHA-2 hash")
	refuses(nil, nil, 0, "the file system is nil")
}

func TestNewFSCopiesTheDigests(t *testing.T) {
	s := newSample(crypto.SHA256, 100)
	digests := map[string][]byte{"a": s.digest}
	fsys := must(NewFS(fstest.MapFS{"a": {Data: s.data}}, digests, 0))
	clear(s.digest)
	clear(digests)
	if got, err := fs.ReadFile(fsys, "a"); err != nil || !bytes.Equal(got, s.data) {
		t.Errorf("got %d bytes and %v", len(got), err)
	}
}

func TestTheHostControlsNoNameModeOrTime(t *testing.T) {
	listed := fstest.MapFS{"bin/tool": {Data: []byte("tool"), Mode: 0o777 | fs.ModeSetuid, ModTime: time.Unix(1e9, 0), Sys: "host"}}
	files := fstest.MapFS{"bin/tool": listed["bin/tool"], "bin/extra": {}, "other/file": {}, "bin": {Mode: fs.ModeDir | 0o777}}
	fsys := listAll(t, crypto.SHA256, listed, fsFunc(func(name string) (fs.File, error) {
		if name != "bin/tool" {
			t.Errorf("the host was asked for %q", name)
		}
		return files.Open(name)
	}))
	var got []string
	err := fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info := must(entry.Info())
		got = append(got, fmt.Sprint(name, " ", info.Mode(), info.Size(), info.ModTime().IsZero(), info.Sys()))
		return nil
	})
	want := []string{". dr-xr-xr-x 0 true <nil>", "bin dr-xr-xr-x 0 true <nil>", "bin/tool -r--r--r-- 4 true <nil>"}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q and %v, want %q", got, err, want)
	}
	for name, want := range map[string]error{
		"bin/extra": fs.ErrNotExist, "other": fs.ErrNotExist, "bin/tool/x": fs.ErrNotExist, "BIN/TOOL": fs.ErrNotExist,
		"bin/../bin/tool": fs.ErrInvalid, "/bin/tool": fs.ErrInvalid,
	} {
		if f, err := fsys.Open(name); f != nil || !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", name, err, want)
		}
	}

	entries := must(fs.ReadDir(fsys, "bin"))
	clear(entries)
	if again := must(fs.ReadDir(fsys, "bin")); again[0] == nil {
		t.Error("ReadDir returned the file system's own slice")
	}
}

func TestAWrongFileFailsEveryUseUntilItIsRestored(t *testing.T) {
	for _, size := range []int{0, 100, segmentSize + 100} {
		data := newSample(crypto.SHA256, size).data
		wrong := map[string]*fstest.MapFile{
			"absent": nil, "longer": {Data: append(data[:size:size], 0)}, "a folder": {Mode: fs.ModeDir}, "a FIFO": {Data: data, Mode: fs.ModeNamedPipe},
		}
		if size > 0 {
			wrong["changed"], wrong["shorter"], wrong["empty"] = &fstest.MapFile{Data: changedAt(data, 0)}, &fstest.MapFile{Data: data[:size-1]}, &fstest.MapFile{}
		}
		for how, file := range wrong {
			files := fstest.MapFS{"a": {Data: data}}
			fsys := listAll(t, crypto.SHA256, files, files)
			if files["a"] = file; file == nil {
				delete(files, "a")
			}
			for use, err := range eachUse(t, fsys, "a") {
				what := fmt.Sprintf("%s of %d bytes, when the file is %s", use, size, how)
				wantMismatch(t, what, err)
				wantFailure(t, what, err)
			}
			files["a"] = &fstest.MapFile{Data: data}
			if got, err := fs.ReadFile(fsys, "a"); err != nil || !bytes.Equal(got, data) {
				t.Errorf("after the file was %s: %d bytes and %v", how, len(got), err)
			}
		}
	}
}

// A faultyFile returns err from the method that is named in failing.
type faultyFile struct {
	fs.File
	failing *string
	err     error
}

func (f faultyFile) Stat() (fs.FileInfo, error) {
	if *f.failing == "Stat" {
		return nil, f.err
	}
	return f.File.Stat()
}

func (f faultyFile) Read(p []byte) (int, error) {
	if *f.failing == "Read" {
		return 0, f.err
	}
	return f.File.Read(p)
}

func (f faultyFile) Close() error {
	if *f.failing == "Close" {
		return f.err
	}
	return f.File.Close()
}

func TestNoFailureLooksLikeAnEndOrAnAbsentFile(t *testing.T) {
	files := fstest.MapFS{"a": {Data: newSample(crypto.SHA256, 100).data}}
	causes := []error{
		io.EOF, io.ErrUnexpectedEOF, fs.ErrNotExist, fmt.Errorf("get: %w", io.EOF), &fs.PathError{Op: "read", Path: "a", Err: fs.ErrNotExist},
		errors.Join(io.EOF, fs.ErrNotExist, errDisk), errDisk, fs.ErrPermission,
	}
	for _, cause := range causes {
		for _, method := range []string{"Open", "Stat", "Read", "Close"} {
			failing := method
			fsys := listAll(t, crypto.SHA256, files, fsFunc(func(name string) (fs.File, error) {
				if failing == "Open" {
					return nil, cause
				}
				return faultyFile{must(files.Open(name)), &failing, cause}, nil
			}))
			errs := map[string]error{}
			if method != "Close" {
				errs = eachUse(t, fsys, "a")
			}
			failing = ""
			f := must(fsys.Open("a"))
			if failing = method; method == "Close" {
				errs["Close"] = f.Close()
			} else if method != "Stat" { // A read opens the host's file again, because that cannot seek.
				_, errs["a later Read"] = f.Read(make([]byte, 10))
				_, errs["a later ReadAt"] = f.(io.ReaderAt).ReadAt(make([]byte, 10), 0)
			}
			for use, err := range errs {
				what := fmt.Sprintf("%s, when the host's %s gives %q", use, method, cause)
				wantFailure(t, what, err)
				if (cause == errDisk || cause == fs.ErrPermission) && (!errors.Is(err, cause) || errors.Is(err, ErrMismatch)) {
					t.Errorf("%s: %v has lost its cause", what, err)
				}
			}
		}
	}
}

// A falseSize is a file that claims a size.
type falseSize struct {
	fs.File
	size int64
}

func (f falseSize) Stat() (fs.FileInfo, error) { return fileInfo{size: f.size}, nil }

func TestAFalseSizeFromTheHostIsNeverReported(t *testing.T) {
	files := fstest.MapFS{"a": {Data: newSample(crypto.SHA256, 100).data}}
	var size int64
	fsys := listAll(t, crypto.SHA256, files, wrapFiles(files, func(f fs.File) fs.File { return falseSize{f, size} }))
	for _, size = range []int64{-1, 0, 99, 101, 512 << 30, 1 << 62} {
		for use, err := range eachUse(t, fsys, "a") {
			wantFailure(t, fmt.Sprintf("%s with a size of %d", use, size), err)
		}
	}
	for _, size = range []int64{100, 7} {
		if info, err := fs.Stat(fsys, "a"); err != nil || info.Size() != 100 {
			t.Errorf("when the host says %d: got %v and %v", size, info, err)
		}
	}
}

func TestOnlyTheFirstUseReadsTheWholeFile(t *testing.T) {
	s := newSample(crypto.SHA256, 10*segmentSize)
	files, h := fstest.MapFS{"a": {Data: s.data}}, newHost(s.data)
	fsys := listAll(t, s.hash, files, wrapFiles(files, func(f fs.File) fs.File { return fileWithSource{f, h} }))
	if fs.ReadDir(fsys, "."); h.bytesRead.Load() != 0 {
		t.Error("NewFS or ReadDir read a file")
	}
	const users = 8
	var running sync.WaitGroup
	for range users {
		running.Go(func() {
			f := must(fsys.Open("a"))
			defer f.Close()
			if _, err := f.Read(make([]byte, 10)); err != nil {
				t.Error(err)
			}
		})
	}
	running.Wait()
	if got, want := h.bytesRead.Load(), s.size()+users*segmentSize; got != want {
		t.Errorf("%d users read %d bytes, want %d", users, got, want)
	}
}

// A countedFile takes one from open when it is closed.
type countedFile struct {
	fs.File
	open *atomic.Int64
}

func (f countedFile) Close() error {
	f.open.Add(-1)
	return f.File.Close()
}

func TestEveryFileOfTheHostIsClosed(t *testing.T) {
	files := fstest.MapFS{"good": {Data: []byte("good")}, "bad": {Data: []byte("bad")}}
	var open atomic.Int64
	fsys := listAll(t, crypto.SHA256, files, wrapFiles(files, func(f fs.File) fs.File {
		open.Add(1)
		return countedFile{f, &open}
	}))
	files["bad"].Data = []byte("BAD")
	for name := range files {
		fs.Stat(fsys, name)
		fs.ReadFile(fsys, name)
		if open.Load() != 0 {
			t.Errorf("after %q, %d files are open", name, open.Load())
		}
	}
}

func TestAChangeOnDiskAfterTheFirstUse(t *testing.T) {
	s, folder := newSample(crypto.SHA256, 3*segmentSize), t.TempDir()
	name := filepath.Join(folder, "a")
	write := func(data []byte) {
		if err := os.WriteFile(name, data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write(s.data)
	fsys := must(NewFS(os.DirFS(folder), map[string][]byte{"a": s.digest}, 0))
	f := must(fsys.Open("a"))
	for how, data := range map[string][]byte{"changed": changedAt(s.data, segmentSize), "cut": s.data[:segmentSize]} {
		write(data)
		_, err := checkedReadAt(t, f.(io.ReaderAt), s.data, 0, len(s.data))
		wantMismatch(t, "an open file that is "+how, err)
		_, err = fs.ReadFile(fsys, "a")
		wantMismatch(t, "a file that is "+how, err)
	}
	write(append(s.data, "more"...))
	if got, err := fs.ReadFile(fsys, "a"); err != nil || !bytes.Equal(got, s.data) {
		t.Errorf("a file that has grown: %d bytes and %v", len(got), err)
	}
	if err := errors.Join(f.Close(), os.Remove(name)); err != nil {
		t.Fatal(err)
	}
	for use, err := range eachUse(t, fsys, "a") {
		wantMismatch(t, use+" of a file that is gone", err)
		wantFailure(t, use+" of a file that is gone", err)
	}
}
