package rows

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"io"
	"io/fs"
	"iter"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hashcore/hashcore/bench/internal/harness"
	"github.com/hashcore/hashcore/filehash"
	"github.com/hashcore/hashcore/internal/preempt"
	oursha1 "github.com/hashcore/hashcore/sha1"
	oursha256 "github.com/hashcore/hashcore/sha256"
)

// baselineBufferSize is the size of the buffers that the baselines reuse.
const baselineBufferSize = 64 << 10

// fileRows returns the rows for package filehash. The files are in the page cache.
func fileRows() (rows []Row) {
	const everyCore = "Go on every core"
	ctx, hasher := context.Background(), filehash.Hasher{}
	for _, folder := range []struct {
		name   string
		create func(*Setup) string
	}{{"Go's source tree", goSourceTree}, {"100 files of 1 to 4 MiB", largeFiles}} {
		add := func(name, against string, sides func(s *Setup, dir string, paths []string) (baseline, ours Side)) {
			rows = append(rows, Row{Name: "files/" + name + ", " + folder.name, Against: against, Heavy: true, Slice: longSlice,
				Cases: func(s *Setup) []Case {
					dir := folder.create(s)
					paths, size := listFiles(dir)
					baseline, ours := sides(s, dir, paths)
					return []Case{{Baseline: baseline, Ours: ours, Bytes: size}}
				}})
		}
		files := func(_ *Setup, _ string, paths []string) (baseline, ours Side) {
			return onEveryCore(paths), filesSide(hasher, paths)
		}
		add("`Files`", everyCore, files)
		add("`Files` beside busy goroutines", everyCore, func(s *Setup, dir string, paths []string) (baseline, ours Side) {
			keepBusy(s, runtime.GOMAXPROCS(0), preempt.Point)
			return files(s, dir, paths)
		})
		add("`Readers` with `os.Open`", everyCore, func(_ *Setup, _ string, paths []string) (baseline, ours Side) {
			return onEveryCore(paths), givesSums(func() iter.Seq[filehash.Result] { return hasher.Readers(ctx, slices.Values(paths), openFile) })
		})
		add("the manifest Example", "the same on Go, on one core", func(_ *Setup, dir string, _ []string) (baseline, ours Side) {
			return manifestSide(os.DirFS(dir), writeStandardManifest), manifestSide(os.DirFS(dir), writeManifest)
		})
	}
	add := func(name, against string, makeCase func(s *Setup) Case) {
		rows = append(rows, Row{Name: "files/" + name, Against: against, Heavy: true, Slice: longSlice,
			Cases: func(s *Setup) []Case { return []Case{makeCase(s)} }})
	}
	for _, count := range []int{1, 5, 20} {
		add(fmt.Sprintf("%d of 3 to 20 KB", count), "`io.Copy` into Go's hash", func(s *Setup) Case {
			var paths []string
			for dir, i := s.TempDir(), 0; i < count; i++ {
				paths = append(paths, randomFile(dir, i, int64(3000+i*7919%17_001)))
			}
			return Case{Items: count, Ours: filesSide(hasher, paths), Baseline: harness.Appending(func(dst []byte) []byte {
				for _, path := range paths {
					h := sha256.New()
					harness.Must(hashAndClose(h, harness.Must(os.Open(path)), nil))
					dst = h.Sum(dst)
				}
				return dst
			})}
		})
	}
	// Linux caches a file that was written at once in larger pages, which cost less to map.
	inMemory := func(name string, newHash func() hash.Hash, writeBatch func([]hash.Hash, [][]byte), writeSize int) {
		add(fmt.Sprintf("64 of 6 MiB from writes of %d KiB, %s", writeSize>>10, name), "`WriteBatch` in memory, on every core", func(s *Setup) Case {
			paths, contents, cores := randomFiles(s, 64, 0), equal(64, 6<<20), runtime.GOMAXPROCS(0)
			for i, path := range paths {
				f := harness.Must(os.OpenFile(path, os.O_WRONLY, 0))
				for part := range slices.Chunk(contents[i], writeSize) {
					harness.Must(f.Write(part))
				}
				harness.Check(errors.Join(f.Sync(), f.Close()))
			}
			baseline := onGoroutines(cores, func(core int) (sums []byte) {
				part := contents[core*len(paths)/cores : (core+1)*len(paths)/cores]
				hashes := make([]hash.Hash, len(part))
				for i := range hashes {
					hashes[i] = newHash()
				}
				writeBatch(hashes, part)
				for _, h := range hashes {
					sums = h.Sum(sums)
				}
				return sums
			})
			return Case{Baseline: baseline, Ours: filesSide(filehash.Hasher{Hashes: []func() hash.Hash{newHash}}, paths), Bytes: 64 * 6 << 20}
		})
	}
	for _, writeSize := range []int{6 << 20, 32 << 10} {
		inMemory("SHA-256", oursha256.New, oursha256.WriteBatch, writeSize)
		inMemory("SHA-1", oursha1.New, oursha1.WriteBatch, writeSize)
	}
	add("`Readers` whose open takes 3 ms", "32 goroutines on Go's hash", func(*Setup) Case {
		names, content := make([]string, 640), randomBytes(64<<10)
		open := func(context.Context, string) (io.ReadCloser, error) {
			time.Sleep(3 * time.Millisecond)
			return io.NopCloser(bytes.NewReader(content)), nil
		}
		ours := givesSums(func() iter.Seq[filehash.Result] { return hasher.Readers(ctx, slices.Values(names), open) })
		return Case{Baseline: inParallel(32, names, open), Ours: ours, Items: len(names)}
	})
	return rows
}

func filesSide(hasher filehash.Hasher, paths []string) Side {
	return givesSums(func() iter.Seq[filehash.Result] { return hasher.Files(context.Background(), slices.Values(paths)) })
}

func openFile(_ context.Context, path string) (io.ReadCloser, error) { return os.Open(path) }

func largeFiles(s *Setup) string {
	dir, random := s.TempDir(), rand.New(rand.NewChaCha8([32]byte{}))
	for i := range 100 {
		randomFile(dir, i, 1<<20+random.Int64N(3<<20))
	}
	return dir
}

// givesSums returns the Side whose result is the first digest of each file.
func givesSums(results func() iter.Seq[filehash.Result]) Side {
	return harness.Appending(func(dst []byte) []byte {
		for r := range results() {
			harness.Check(r.Err)
			dst = append(dst, r.Sums[0]...)
		}
		return dst
	})
}

// onEveryCore is what a careful programmer would write without hashcore: a goroutine
// for each core, with a hash and a buffer that it reuses.
func onEveryCore(paths []string) Side { return inParallel(runtime.GOMAXPROCS(0), paths, openFile) }

func inParallel(goroutines int, paths []string, open func(context.Context, string) (io.ReadCloser, error)) Side {
	sums := make([]byte, len(paths)*sha256.Size)
	return harness.Repeat(sums, func() {
		var taken atomic.Int64
		var running sync.WaitGroup
		for range goroutines {
			running.Go(func() {
				h, buf := sha256.New(), make([]byte, baselineBufferSize)
				for i := int(taken.Add(1) - 1); i < len(paths); i = int(taken.Add(1) - 1) {
					harness.Must(hashAndClose(h, harness.Must(open(context.Background(), paths[i])), buf))
					h.Sum(sums[i*sha256.Size:][:0])
				}
			})
		}
		running.Wait()
	})
}

// hashAndClose resets h and writes all of f to it, by way of buf.
func hashAndClose(h hash.Hash, f io.ReadCloser, buf []byte) (size int64, err error) {
	defer f.Close()
	h.Reset()
	// An *os.File has a WriteTo method, for which io.CopyBuffer would ignore buf.
	return io.CopyBuffer(h, struct{ io.Reader }{f}, buf)
}

func manifestSide(folder fs.FS, write func(context.Context, io.Writer, fs.FS) error) Side {
	return harness.Appending(func(dst []byte) []byte {
		out := bytes.NewBuffer(dst)
		harness.Check(write(context.Background(), out, folder))
		return out.Bytes()
	})
}

// writeManifest is the function of package filehash's manifest Example.
func writeManifest(ctx context.Context, w io.Writer, folder fs.FS) error {
	var hasher filehash.Hasher
	for file := range hasher.FS(ctx, folder, ".") {
		if file.Err != nil {
			return file.Err
		}
		if _, err := fmt.Fprintf(w, "%x %d %q\n", file.Sums[0], file.Size, file.Name); err != nil {
			return err
		}
	}
	return nil
}

// writeStandardManifest is writeManifest on crypto/sha256.
func writeStandardManifest(_ context.Context, w io.Writer, folder fs.FS) error {
	h, buf := sha256.New(), make([]byte, baselineBufferSize)
	return fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		f, err := folder.Open(name)
		if err != nil {
			return err
		}
		size, err := hashAndClose(h, f, buf)
		if err == nil {
			_, err = fmt.Fprintf(w, "%x %d %q\n", h.Sum(nil), size, name)
		}
		return err
	})
}
