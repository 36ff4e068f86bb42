package filehash_test

import (
	"archive/zip"
	"bytes"
	"context"
	stdhmac "crypto/hmac"
	"crypto/md5"
	stdsha1 "crypto/sha1"
	stdsha256 "crypto/sha256"
	stdsha512 "crypto/sha512"
	"errors"
	"fmt"
	"hash"
	"hash/crc32"
	"io"
	"io/fs"
	"iter"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/iotest"

	"github.com/hashcore/hashcore/filehash"
	"github.com/hashcore/hashcore/hmac"
	"github.com/hashcore/hashcore/internal/testing/hashtest"
	"github.com/hashcore/hashcore/sha1"
	"github.com/hashcore/hashcore/sha256"
	"github.com/hashcore/hashcore/sha512"
	"github.com/hashcore/hashcore/treehash"
)

type hashList = []func() hash.Hash

// mixedSizes lie around the sizes of a block, a chunk and a round.
var mixedSizes = []int{0, 1, 55, 64, 1000, 16 << 10, 32<<10 + 1, 64 << 10, 128<<10 - 1, 128 << 10, 128<<10 + 1, 256 << 10, 3, 600_000, 70_000, 5000}

// everyWay returns the results for the files from writeFiles, by each of h's methods.
func everyWay(ctx context.Context, h filehash.Hasher, dir string, paths []string) map[string]iter.Seq[filehash.Result] {
	return map[string]iter.Seq[filehash.Result]{
		"Files":    h.Files(ctx, slices.Values(paths)),
		"FS":       h.FS(ctx, os.DirFS(dir), "."),
		"other FS": h.FS(ctx, struct{ fs.FS }{os.DirFS(dir)}, "."),
		"Readers":  h.Readers(ctx, slices.Values(paths), func(_ context.Context, path string) (io.ReadCloser, error) { return os.Open(path) }),
	}
}

func withPrefix(newHash func() hash.Hash) func() hash.Hash {
	return func() hash.Hash {
		h := newHash()
		h.Write([]byte("a prefix"))
		return h
	}
}

// A doubler embeds a hash, and so has its methods, but hashes something else.
type doubler struct{ hash.Hash }

func (d doubler) Write(p []byte) (int, error) {
	doubled := make([]byte, 0, 2*len(p))
	for _, b := range p {
		doubled = append(doubled, b, b)
	}
	d.Hash.Write(doubled)
	return len(p), nil
}

func TestEveryKindOfHash(t *testing.T) {
	key := []byte("key")
	newCRC := func() hash.Hash { return crc32.NewIEEE() }
	stdMAC := func() hash.Hash { return stdhmac.New(stdsha512.New384, key) }
	kinds := []struct{ used, reference func() hash.Hash }{
		{sha256.New, stdsha256.New},
		{sha256.New224, stdsha256.New224},
		{sha1.New, stdsha1.New},
		{sha512.New512_256, stdsha512.New512_256},
		{stdsha256.New, stdsha256.New},
		{stdsha1.New, stdsha1.New},
		{withPrefix(stdsha512.New384), withPrefix(stdsha512.New384)},
		{withPrefix(sha256.New), withPrefix(stdsha256.New)},
		{func() hash.Hash { return hmac.New(sha512.New384, key) }, stdMAC},
		{stdMAC, stdMAC},
		{func() hash.Hash { return doubler{sha256.New()} }, func() hash.Hash { return doubler{stdsha256.New()} }},
		{func() hash.Hash { return doubler{stdsha256.New()} }, func() hash.Hash { return doubler{stdsha256.New()} }},
		{md5.New, md5.New},
		{newCRC, newCRC},
		{treehash.NewFSVerity, treehash.NewFSVerity},
		{withPrefix(treehash.NewBitTorrentV2), withPrefix(treehash.NewBitTorrentV2)},
	}
	sizes := mixedSizes
	if testing.Short() {
		sizes = []int{0, 1000, 5000, 140_000}
	}
	dir, paths := writeFiles(t, sizes...)
	var used hashList
	want := make([][][]byte, len(paths))
	for _, kind := range kinds {
		used = append(used, kind.used)
		for i, size := range sizes {
			h := kind.reference()
			h.Write(content(i, size))
			want[i] = append(want[i], h.Sum(nil))
		}
	}

	// A tree takes a long file out of the lanes, so the trees are tried apart as well.
	trees := len(kinds) - 2
	for _, span := range [][2]int{{0, trees}, {trees, trees + 1}, {trees + 1, trees + 2}, {trees - 2, trees + 2}} {
		for way, results := range everyWay(t.Context(), filehash.Hasher{Hashes: used[span[0]:span[1]]}, dir, paths) {
			// The results are collected first, since the caller may keep their sums.
			all := slices.Collect(results)
			if len(all) != len(paths) {
				t.Fatalf("%s gave %d results, want %d", way, len(all), len(paths))
			}
			for i, r := range all {
				if !slices.EqualFunc(r.Sums, want[i][span[0]:span[1]], bytes.Equal) || r.Size != int64(sizes[i]) || !strings.HasSuffix(paths[i], r.Name) {
					t.Errorf("%s with hashes %v: wrong result for file %d: %+v", way, span, i, r)
				}
			}
		}
	}
}

func TestEveryKernel(t *testing.T) {
	sizes := slices.Repeat(mixedSizes[:11], 4)
	if testing.Short() {
		sizes = slices.Repeat(mixedSizes[:6], 4)
	}
	_, paths := writeFiles(t, sizes...)
	hashtest.EachPlan(t, func(t *testing.T) {
		for i, r := range slices.Collect(filehash.Hasher{}.Files(t.Context(), slices.Values(paths))) {
			checkSHA256(t, r, paths[i], content(i, sizes[i]))
		}
	})
}

func TestSequenceCanBeUsedAgainAndFromSeveralGoroutines(t *testing.T) {
	_, paths := writeFiles(t, mixedSizes...)
	results := filehash.Hasher{}.Files(t.Context(), slices.Values(paths))
	collected := make(chan []filehash.Result)
	for range 2 {
		go func() { collected <- slices.Collect(results) }()
	}
	for _, all := range [][]filehash.Result{<-collected, <-collected, slices.Collect(results)} {
		for i, path := range paths {
			checkSHA256(t, all[i], path, content(i, mixedSizes[i]))
		}
	}
}

func TestNoNames(t *testing.T) {
	for r := range (filehash.Hasher{}).Files(t.Context(), numbers(0)) {
		t.Errorf("got %+v", r)
	}
}

func TestAnErrorAffectsOnlyItsOwnFile(t *testing.T) {
	dir, paths := writeFiles(t, 100, 200_000)
	names := []string{paths[0], paths[0] + "-gone", dir, "", "nul\x00", paths[1]}
	all := slices.Collect(filehash.Hasher{}.Files(t.Context(), slices.Values(names)))
	checkSHA256(t, all[0], paths[0], content(0, 100))
	checkSHA256(t, all[5], paths[1], content(1, 200_000))
	for i, r := range all[1:5] {
		var pathErr *fs.PathError
		if r.Name != names[1+i] || r.Sums != nil || !errors.As(r.Err, &pathErr) || pathErr.Path != r.Name {
			t.Errorf("%q gave %+v", names[1+i], r)
		}
	}
	if !errors.Is(all[1].Err, fs.ErrNotExist) {
		t.Errorf("a missing file gave %v", all[1].Err)
	}
}

func TestUnusualReaders(t *testing.T) {
	skipIfShort(t)
	data, broken := content(0, 150_000), errors.New("broken")
	whole := func() io.Reader { return bytes.NewReader(data) }
	thenFail := func(err error) io.Reader { return io.MultiReader(whole(), iotest.ErrReader(err)) }
	sometimesEmpty := func(r io.Reader) readFunc {
		calls := 0
		return func(p []byte) (int, error) {
			if calls++; calls%3 > 0 {
				return 0, nil
			}
			return r.Read(p[:min(len(p), 1000)])
		}
	}
	for _, hashes := range []hashList{{sha256.New}, {sha256.New, treehash.NewFSVerity}} {
		const failsToClose, failsToOpen, opensNil = 0, 1, 2
		cases := []struct {
			reader  io.Reader
			wantErr string
		}{
			failsToClose: {whole(), "broken"},
			failsToOpen:  {nil, "broken"},
			opensNil:     {nil, "invalid"},
			{iotest.OneByteReader(whole()), ""},
			{iotest.HalfReader(whole()), ""},
			{iotest.DataErrReader(whole()), ""},
			{sometimesEmpty(whole()), ""},
			{thenFail(broken), "broken"},
			{thenFail(io.ErrUnexpectedEOF), "unexpected EOF"},
			{thenFail(fmt.Errorf("connection lost: %w", io.EOF)), "connection lost"},
			{readFunc(func([]byte) (int, error) { return 0, nil }), io.ErrNoProgress.Error()},
			{readFunc(func([]byte) (int, error) { return -1, nil }), "impossible count"},
			{readFunc(func(p []byte) (int, error) { return len(p) + 1, io.EOF }), "impossible count"},
			{whole(), ""},
		}
		s := &store{t: t, newReader: func(_ context.Context, id int) io.Reader { return cases[id].reader }}
		s.onClose = func(id int) error { return map[int]error{failsToClose: broken}[id] }
		open := func(ctx context.Context, name string) (io.ReadCloser, error) {
			switch name {
			case fmt.Sprint(failsToOpen):
				return nil, broken
			case fmt.Sprint(opensNil):
				return nil, nil
			}
			return s.Open(ctx, name)
		}
		all := slices.Collect(filehash.Hasher{Hashes: hashes}.Readers(t.Context(), numbers(len(cases)), open))
		for i, c := range cases {
			switch r := all[i]; {
			case c.wantErr == "":
				r.Sums = r.Sums[:min(1, len(r.Sums))]
				checkSHA256(t, r, fmt.Sprint(i), data)
			case r.Sums != nil || r.Err == nil || !strings.Contains(r.Err.Error(), c.wantErr) || c.wantErr == "broken" && !errors.Is(r.Err, broken):
				t.Errorf("reader %d gave %+v, want the error %q", i, r, c.wantErr)
			}
		}
		s.checkAllClosed()
	}
}

func TestZipArchive(t *testing.T) {
	skipIfShort(t)
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	for i, size := range mixedSizes {
		f, err := w.Create(fmt.Sprintf("folder/%02d", i))
		must(t, err)
		f.Write(content(i, size))
	}
	must(t, w.Close())
	fsys, err := zip.NewReader(bytes.NewReader(archive.Bytes()), int64(archive.Len()))
	must(t, err)
	all := slices.Collect(filehash.Hasher{}.FS(t.Context(), fsys, "."))
	for i, size := range mixedSizes {
		checkSHA256(t, all[i], fmt.Sprintf("folder/%02d", i), content(i, size))
	}
}

// A skippingFile has the ReadAt of its file, but its Read gives only half of the file.
type skippingFile struct {
	*os.File
	half io.Reader
}

func (f skippingFile) Read(p []byte) (int, error) { return f.half.Read(p) }

func TestTreeHashesWhatReadGives(t *testing.T) {
	skipIfShort(t)
	const size = 5 << 20
	_, paths := writeFiles(t, size)
	want := map[string][]byte{"whole": content(0, size), "moved": content(0, size)[5:], "wrapped": content(0, size/2)}
	open := func(_ context.Context, name string) (io.ReadCloser, error) {
		f, err := os.Open(paths[0])
		switch {
		case err == nil && name == "moved":
			_, err = f.Seek(5, io.SeekStart)
		case err == nil && name == "wrapped":
			return skippingFile{f, io.LimitReader(f, size/2)}, nil
		}
		return f, err
	}
	h := filehash.Hasher{Hashes: hashList{treehash.NewFSVerity}}
	for _, r := range slices.Collect(h.Readers(t.Context(), slices.Values([]string{"whole", "moved", "wrapped"}), open)) {
		reference := treehash.NewFSVerity()
		reference.Write(want[r.Name])
		if r.Err != nil || r.Size != int64(len(want[r.Name])) || !bytes.Equal(r.Sums[0], reference.Sum(nil)) {
			t.Errorf("got %+v", r)
		}
	}
}

func TestProgressCountsEveryByteOnTheLoopsGoroutine(t *testing.T) {
	skipIfShort(t)
	dir, paths := writeFiles(t, append(slices.Clone(mixedSizes), 5<<20)...)
	forEachCoreCount(t, func(t *testing.T) {
		for _, hashes := range []hashList{nil, {treehash.NewFSVerity}} {
			var told int64 // The race detector objects if another goroutine calls Progress.
			h := filehash.Hasher{Hashes: hashes, Progress: func(bytes int64) {
				if told += bytes; bytes <= 0 {
					t.Errorf("Progress was told of %d bytes", bytes)
				}
			}}
			for way, results := range everyWay(t.Context(), h, dir, paths) {
				told = 0
				var reported int64
				for r := range results {
					if reported += r.Size; told < reported {
						t.Errorf("%s: Progress knows of %d bytes, after results for %d", way, told, reported)
					}
				}
				if told != reported {
					t.Errorf("%s: Progress was told of %d bytes, want %d", way, told, reported)
				}
			}
		}
	})
}

// A countingHash records how many hashes are being written at once.
type countingHash struct {
	hash.Hash
	now, most *atomic.Int64
}

func (h countingHash) Write(p []byte) (int, error) {
	raiseTo(h.most, h.now.Add(1))
	defer h.now.Add(-1)
	runtime.Gosched()
	return h.Hash.Write(p)
}

func TestWorkersLimitsTheCoresThatHash(t *testing.T) {
	skipIfShort(t)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(8))
	_, paths := writeFiles(t, append(slices.Repeat(mixedSizes, 2), 4<<20)...)
	for workers := 1; workers <= 3; workers++ {
		var now, most atomic.Int64
		counting := func() hash.Hash { return countingHash{crc32.NewIEEE(), &now, &most} }
		h := filehash.Hasher{Hashes: slices.Repeat(hashList{counting}, 5), Workers: workers}
		for range h.Files(t.Context(), slices.Values(paths)) {
		}
		if n := most.Load(); n < 1 || n > int64(workers) {
			t.Errorf("%d hashes ran at once with Workers at %d", n, workers)
		}
	}
}

func TestMisusePanics(t *testing.T) {
	shared := sha256.New()
	for want, h := range map[string]filehash.Hasher{
		"MaxOpen is -1":         {MaxOpen: -1},
		"Workers is -1":         {Workers: -1},
		"Hashes[1] is nil":      {Hashes: hashList{sha256.New, nil}},
		"Hashes[0] returns nil": {Hashes: hashList{func() hash.Hash { return nil }}},
		"the same hash":         {Hashes: hashList{func() hash.Hash { return shared }}},
	} {
		if got := fmt.Sprint(panicOf(func() { h.Files(t.Context(), numbers(1)) })); !strings.Contains(got, want) {
			t.Errorf("the panic is %q, want %q", got, want)
		}
	}
	mac := hmac.New(sha256.New, []byte("key"))
	for kind, newHash := range map[string]func() hash.Hash{
		"an HMAC":        func() hash.Hash { mac.Reset(); return mac },
		"a wrapped hash": func() hash.Hash { return &struct{ hash.Hash }{shared} },
	} {
		h := filehash.Hasher{Hashes: hashList{newHash}}
		if got := fmt.Sprint(panicOf(func() { h.Files(t.Context(), numbers(1)) })); !strings.Contains(got, "the same hash") {
			t.Errorf("the panic for %s that is shared is %q", kind, got)
		}
	}
	if got := fmt.Sprint(panicOf(func() { filehash.Hasher{}.Readers(t.Context(), numbers(1), nil) })); !strings.Contains(got, "open function is nil") {
		t.Errorf("the panic for a nil open is %q", got)
	}
}
