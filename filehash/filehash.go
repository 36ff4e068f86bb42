// Package filehash hashes many files at once, on every core and in every SIMD lane. The files may
// be named by paths ([Hasher.Files]), lie in a file system ([Hasher.FS]), or come from any readers
// ([Hasher.Readers]). Each method returns a sequence, and hashes while a loop ranges over it:
//
//   - Results come in the order of the names, while later files are being hashed. The
//     names may be endless: memory and the number of open files are bounded.
//   - A file's error, such as [ErrChanged], is in its own Result, and does not stop the rest.
//   - A slow reader holds up the results after it, but not the hashing of the other open
//     files. A local file that hangs, even as an *os.File from Readers, may hold up others.
//   - All loops together take at most half of the free file descriptors. If the process runs
//     out all the same, the Hasher waits for one of its own files to close, and tries again.
//   - If the context ends, the last Result has no name and carries the context's error,
//     so a short run cannot be mistaken for a whole one.
//   - When the loop ends, by break or by a panic too, every file has been closed and every
//     goroutine has ended, except for a sequence of names that is blocked.
//   - A panic in one of your functions, on any goroutine, is repeated on the loop's goroutine.
//
// The sequence of names runs on a goroutine of its own, up to 4,096 names ahead of the loop. After
// a break, the loop waits for it to return, so cancel the context first if it may be blocked. Once
// the context has ended, or after a panic, the loop waits only 50 ms and then leaves it behind.
package filehash

import (
	"context"
	"fmt"
	"hash"
	"io"
	"iter"
	"slices"

	"github.com/hashcore/hashcore/internal/digest"
	"github.com/hashcore/hashcore/internal/fileengine"
	"github.com/hashcore/hashcore/sha256"
)

// ErrChanged is in the Err of a regular file whose size or modification time changed between
// its opening and its last read. Its digest could be that of content that never existed.
// [Hasher.Readers] makes no such check, and so can hash a file that is growing.
var ErrChanged = fileengine.ErrChanged

// A Hasher holds the settings for hashing files. The zero Hasher computes SHA-256 on every
// core. A Hasher has no state, so several goroutines may use one at the same time.
type Hasher struct {
	// Hashes makes the hashes of a file, which is read once for all of them. Empty means SHA-256.
	// The functions are called from several goroutines, and must return a new hash each time.
	// Each method checks that first, by writing a byte to a hash that it then drops.
	//
	// hashcore's digests and HMACs, and the standard library's SHA-1 and SHA-2 digests, go
	// into lanes. A hash from package treehash, if it is the only one, spreads a large
	// file of the operating system over the cores. Any other hash works without lanes.
	Hashes []func() hash.Hash

	// Workers is how many cores hash at once. Zero means the limit: GOMAXPROCS, up to 8 in an enclave.
	Workers int

	// MaxOpen is the most files or readers that are open at once. Zero chooses by the lanes,
	// the workers and the process's limit on descriptors. With 1, each is read to its end
	// before the next is opened. In an enclave, at most 8 readers are open.
	MaxOpen int

	// Progress, if it is not nil, is told of each further amount that has been read. It is
	// called on the loop's goroutine, so it never runs beside itself or the loop's body.
	Progress func(bytes int64)
}

// A Result is the outcome for one file.
type Result struct {
	Name string
	Size int64    // how many bytes were read
	Sums [][]byte // in the order of Hashes; the caller may keep them; nil if Err is set
	Err  error
}

// Files hashes the files at paths, following symbolic links. Anything but a regular file gives an
// error, so a FIFO or a device never blocks the loop. Use [Hasher.Readers] to read those.
func (h Hasher) Files(ctx context.Context, paths iter.Seq[string]) iter.Seq[Result] {
	return h.run(ctx, jobsFor(paths, fileengine.RegularFile, nil))
}

// Readers hashes the reader that open returns for each of names, and closes it. It suits
// zip archives, object stores and the like. An error from Close fails that name's Result.
//
// open is called from several goroutines, and its readers must be independent of each
// other. It is called again for a name if it fails for lack of file descriptors.
//
// When the loop ends, the context that open was given is cancelled, and every reader is
// closed, even during a Read. A reader that can block must return at one or the other.
func (h Hasher) Readers(ctx context.Context, names iter.Seq[string], open func(ctx context.Context, name string) (io.ReadCloser, error)) iter.Seq[Result] {
	if open == nil {
		panic("hashcore/filehash: the open function is nil")
	}
	return h.run(ctx, jobsFor(names, fileengine.Custom, open))
}

// jobsFor returns a job of the given kind for each of names.
func jobsFor(names iter.Seq[string], kind fileengine.Kind, open func(context.Context, string) (io.ReadCloser, error)) jobSource {
	return func(_ *fileengine.Engine, add func(fileengine.Job) bool) {
		for name := range names {
			if !add(fileengine.Job{Name: name, Kind: kind, Open: open}) {
				return
			}
		}
	}
}

// A jobSource passes jobs to add until that returns false. They need no Hashes or Report.
type jobSource func(engine *fileengine.Engine, add func(fileengine.Job) bool)

// run returns the results of jobs.
func (h Hasher) run(ctx context.Context, jobs jobSource) iter.Seq[Result] {
	if h.Workers < 0 || h.MaxOpen < 0 {
		panic(fmt.Sprintf("hashcore/filehash: Workers is %d and MaxOpen is %d, but neither may be negative", h.Workers, h.MaxOpen))
	}
	hashes := h.checkedHashes()
	return func(yield func(Result) bool) {
		engine := fileengine.New(fileengine.Config{Workers: h.Workers, MaxOpen: h.MaxOpen, Progress: h.Progress})
		wanted := true // until the loop breaks
		report := func(r fileengine.Result) {
			if wanted = yield(Result(r)); !wanted {
				engine.Stop()
			}
		}
		err := engine.Run(ctx, func(submit func(fileengine.Job) bool) {
			jobs(engine, func(job fileengine.Job) bool {
				job.Hashes, job.Report = hashes, report
				return submit(job)
			})
		})
		if wanted && err != nil {
			yield(Result{Err: contextError(ctx)})
		}
	}
}

// checkedHashes returns a copy of h.Hashes, or the default. It panics if a function is nil
// or returns a shared hash, with which files would get wrong digests.
func (h Hasher) checkedHashes() []func() hash.Hash {
	if len(h.Hashes) == 0 {
		return []func() hash.Hash{sha256.New}
	}
	for i, newHash := range h.Hashes {
		if _, fault := digest.CheckFactory(newHash); fault != "" {
			panic(fmt.Sprintf("hashcore/filehash: Hashes[%d] %s", i, fault))
		}
	}
	return slices.Clone(h.Hashes)
}

// contextError returns an error that matches both ctx's error and its cause.
func contextError(ctx context.Context) error {
	if cause := context.Cause(ctx); cause != ctx.Err() {
		return fmt.Errorf("%w: %w", ctx.Err(), cause)
	}
	return ctx.Err()
}
