// Package verified reads a file that must have a known SHA-2 digest, and checks every
// read. A program that checks a digest and then reads the file again can be given other
// bytes the second time. A [File] returns the bytes that have the digest, or an error.
//
// The digest is the ordinary one that sha256sum prints. The first [Open] of a file hashes
// it from start to end, about as fast as the standard library does, and records the hash's
// state after each segment of 16 KiB. Those states are the file's index. With an index,
// each segment can be hashed by itself, so later calls hash many segments at once: one in
// each SIMD lane of each core. Nobody needs to trust an index: a wrong one costs only time.
//
// The package gives integrity and not secrecy. Whoever stores a file can read it, and sees
// which segments the program reads. docs/verified.md explains why the check is sound, and
// specifies the format of the index.
package verified

import (
	"cmp"
	"context"
	"crypto"
	"errors"
	"fmt"
	"io"

	"github.com/hashcore/hashcore/internal/cpu"
	"github.com/hashcore/hashcore/internal/kernel"
)

// maxSize is the size of the largest file that Open accepts.
const maxSize = 1 << 40

// Options holds the optional arguments of [Open].
type Options struct {
	// Hash is any of the six SHA-2 hashes. Zero means SHA-256. SHA-1 is refused, because
	// two files can be made to have the same SHA-1 digest.
	Hash crypto.Hash

	// Index is the result of an earlier [File.Index], or nil. It changes only the time that
	// Open takes, so it may be damaged, stale or hostile. Open keeps no reference to it.
	Index []byte

	// Workers is the most cores that Open, or one long read of the File, may use. Zero
	// means GOMAXPROCS, which is also the upper limit. In an enclave, the limit is 8.
	Workers int
}

// A File gives the bytes of a file that has a known digest, and checks them on every read.
// Any number of goroutines may use it at once. It holds nothing that needs closing, and
// does not close its source, which is the reader that [Open] was given.
type File struct {
	source  io.ReaderAt
	chain   chain
	workers int
}

// Open reads the first size bytes of r, and returns a File only if they have the given
// digest. If they do not, or r ends before them, the error matches [ErrMismatch]. If r
// fails, the error wraps that of r, except that it never matches [io.EOF]. r may be called
// from several goroutines at once, as [io.ReaderAt] allows.
//
// ctx applies to Open alone, and not to later reads. Each worker looks at it after at most
// 512 KiB. Open cannot interrupt a call of r, and returns only when every such call has.
//
// size need not be trusted. Memory grows only with the bytes that r really gives and with
// the index, and a size above 1 TiB is refused at once.
func Open(ctx context.Context, r io.ReaderAt, size int64, digest []byte, o Options) (*File, error) {
	alg, err := algorithmFor(o.Hash)
	switch {
	case err != nil:
		return nil, err
	case len(digest) != alg.Size():
		return nil, fmt.Errorf("verified: the digest has %d bytes, but one of %v has %d", len(digest), alg.Hash(), alg.Size())
	case size < 0 || size > maxSize:
		return nil, fmt.Errorf("verified: the size %d is not between 0 and 1 TiB", size)
	case r == nil:
		return nil, errors.New("verified: the reader is nil")
	case ctx.Err() != nil:
		return nil, ctx.Err()
	}
	f := &File{source: r, chain: newChain(alg, size, digest, statesInIndex(o.Index, alg, size)), workers: cpu.Workers(o.Workers)}

	// Keep the index's states as far as the file confirms them, and compute the others.
	confirmed, err := f.checkRange(ctx, 0, f.chain.covered(), nil)
	if err != nil {
		return nil, err
	}
	f.chain.truncate(confirmed)
	if err := f.completeChain(ctx); err != nil {
		return nil, err
	}
	return f, nil
}

// algorithmFor returns the SHA-2 algorithm that h names, or SHA-256 if h is zero.
func algorithmFor(h crypto.Hash) (kernel.Algorithm, error) {
	alg, ok := kernel.ForHash(cmp.Or(h, crypto.SHA256))
	if !ok || alg == kernel.SHA1 {
		return 0, fmt.Errorf("verified: %v is not a SHA-2 hash", h)
	}
	return alg, nil
}

// ReadAt implements [io.ReaderAt]. It reads and hashes each segment of 16 KiB that the range
// touches. It never writes an unchecked byte to p, not even beyond the count that it returns.
// If one of those segments has changed since [Open], the error matches [ErrMismatch]. The
// error matches [io.EOF] only at the true end of the file.
//
// Long reads are the fastest, because their segments share lanes and cores. For short reads
// in order, use [File.Reader].
func (f *File) ReadAt(p []byte, off int64) (int, error) {
	switch {
	case off < 0:
		return 0, errNegativeOffset
	case off >= f.Size():
		return 0, io.EOF
	}
	wanted := min(int64(len(p)), f.Size()-off)
	end, err := f.checkRange(context.Background(), off, off+wanted, p[:wanted])
	switch {
	case err != nil:
	case end < off+wanted:
		err = fmt.Errorf("%w: the segment at offset %d has changed", ErrMismatch, segmentStart(end))
	case wanted < int64(len(p)):
		err = io.EOF
	}
	return int(end - off), err
}

// Reader returns a new reader of the file, which starts at offset 0 and is for one goroutine
// at a time. It is buffered, so that small reads in order still fill the lanes. Its errors are
// those of [File.ReadAt].
func (f *File) Reader() io.ReadSeeker { return &reader{file: f} }

// Size returns the length of the file in bytes.
func (f *File) Size() int64 { return f.chain.size }

// Index returns a new copy of the file's index, to store beside the file and pass to a later
// [Open]. It takes 0.2% of the file's size for SHA-224 and SHA-256, and 0.4% for the other
// hashes. Its holder can test a guess at a segment, so keep it as private as the file.
func (f *File) Index() []byte { return marshalIndex(f.chain.alg, f.chain.recordedStates()) }
