package main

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
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/hashcore/hashcore/bench/internal/suite"
	"github.com/hashcore/hashcore/filehash"
)

// baselineBufferSize is the size of the buffers that the baselines reuse.
const baselineBufferSize = 64 << 10

// folderRows returns the rows for package filehash. It makes files for them under dir.
func folderRows(dir string) (rows []row, err error) {
	goRoot, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		return nil, err
	}
	large := filepath.Join(dir, "large")
	if err := writeLargeFiles(large); err != nil {
		return nil, err
	}
	for _, folder := range []struct{ name, path string }{
		{"Go's source tree", filepath.Join(strings.TrimSpace(string(goRoot)), "src")},
		{"100 files of 1 to 4 MiB", large},
	} {
		fsys := os.DirFS(folder.path)
		paths, size, err := listFiles(folder.path)
		if err != nil {
			return nil, err
		}
		ctx, hasher := context.Background(), filehash.Hasher{}
		const everyCore = "crypto/sha256 on every core"
		standard := side(func(dst []byte) ([]byte, error) { return appendSumsOnEveryCore(dst, paths) })
		files := side(func(dst []byte) ([]byte, error) { return appendSums(dst, hasher.Files(ctx, slices.Values(paths))) })
		rows = append(rows, row{
			"`Files`, " + folder.name, everyCore, size,
			standard,
			files,
		}, row{
			"`Files` beside busy goroutines, " + folder.name, everyCore, size,
			besideBusyGoroutines(standard),
			besideBusyGoroutines(files),
		}, row{
			"`Readers` with `os.Open`, " + folder.name, everyCore, size,
			standard,
			side(func(dst []byte) ([]byte, error) {
				return appendSums(dst, hasher.Readers(ctx, slices.Values(paths), openFile))
			}),
		}, row{
			"the manifest Example, " + folder.name, "the same program on crypto/sha256, one core", size,
			side(func(dst []byte) ([]byte, error) { return appendManifest(dst, fsys, writeStandardManifest) }),
			side(func(dst []byte) ([]byte, error) { return appendManifest(dst, fsys, writeManifest) }),
		})
	}
	return rows, nil
}

// besideBusyGoroutines returns a Side that runs s while one other goroutine for each core
// computes without pause, as those of a backup program that compresses would.
func besideBusyGoroutines(s suite.Side) suite.Side {
	return func(n int) []byte {
		var done atomic.Bool
		var running sync.WaitGroup
		defer running.Wait()
		defer done.Store(true)
		for range runtime.GOMAXPROCS(0) {
			running.Go(func() {
				for !done.Load() {
				}
			})
		}
		return s(n)
	}
}

func openFile(_ context.Context, path string) (io.ReadCloser, error) { return os.Open(path) }

func writeLargeFiles(dir string) error {
	source := rand.NewChaCha8([32]byte{})
	data, random := make([]byte, 4<<20), rand.New(source)
	err := os.Mkdir(dir, 0o777)
	for i := 0; i < 100 && err == nil; i++ {
		content := data[:1<<20+random.IntN(3<<20)]
		source.Read(content)
		err = writeToDisk(filepath.Join(dir, fmt.Sprint(i)), content)
	}
	return err
}

// writeToDisk writes a file and waits for the disk, which would otherwise be busy with it
// during the measurements.
func writeToDisk(path string, content []byte) error {
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	_, err = f.Write(content)
	return errors.Join(err, f.Sync(), f.Close())
}

// listFiles returns the paths of the regular files under root, and their total size.
func listFiles(root string) (paths []string, size int64, err error) {
	err = fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			paths, size = append(paths, filepath.Join(root, name)), size+info.Size()
		}
		return err
	})
	return paths, size, err
}

func appendSums(dst []byte, results iter.Seq[filehash.Result]) ([]byte, error) {
	for r := range results {
		if r.Err != nil {
			return nil, r.Err
		}
		dst = append(dst, r.Sums[0]...)
	}
	return dst, nil
}

// appendSumsOnEveryCore is what a careful programmer would write without hashcore: a
// goroutine for each core, with a hash and a buffer that it reuses.
func appendSumsOnEveryCore(dst []byte, paths []string) ([]byte, error) {
	sums := make([]byte, len(paths)*sha256.Size)
	errs := make([]error, runtime.GOMAXPROCS(0))
	var taken atomic.Int64
	var running sync.WaitGroup
	for core := range errs {
		running.Go(func() {
			h, buf := sha256.New(), make([]byte, baselineBufferSize)
			for i := int(taken.Add(1) - 1); i < len(paths) && errs[core] == nil; i = int(taken.Add(1) - 1) {
				f, err := os.Open(paths[i])
				if err == nil {
					_, err = hashAndClose(h, f, buf)
				}
				errs[core] = err
				h.Sum(sums[i*sha256.Size:][:0])
			}
		})
	}
	running.Wait()
	return append(dst, sums...), errors.Join(errs...)
}

// hashAndClose resets h and writes all of f to it, by way of buf.
func hashAndClose(h hash.Hash, f io.ReadCloser, buf []byte) (size int64, err error) {
	defer f.Close()
	h.Reset()
	// An *os.File has a WriteTo method, for which io.CopyBuffer would ignore buf.
	return io.CopyBuffer(h, struct{ io.Reader }{f}, buf)
}

func appendManifest(dst []byte, folder fs.FS, write func(context.Context, io.Writer, fs.FS) error) ([]byte, error) {
	out := bytes.NewBuffer(dst)
	err := write(context.Background(), out, folder)
	return out.Bytes(), err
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
