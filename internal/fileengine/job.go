package fileengine

import (
	"context"
	"errors"
	"hash"
	"io"
	"io/fs"
	"syscall"
)

// A Kind says where the bytes of a job come from.
type Kind uint8

const (
	// NoFile reads nothing. The job's Report is still called in its turn, which keeps a
	// message in its place among the results.
	NoFile Kind = iota

	// RegularFile reads the file whose path is the job's Name. It never waits for a
	// FIFO or a device: those give ErrNotRegular. A file whose size or modification time
	// changes while it is open gives ErrChanged.
	RegularFile

	// ListedFile is like RegularFile, for a path that a folder's listing has shown to be
	// a regular file. That saves looking at the file before it is opened.
	ListedFile

	// AnyFile is like RegularFile, but it opens and reads a FIFO or a device when all
	// earlier jobs have been reported. Cancelling the run does not interrupt a call
	// that is blocked on such a file.
	AnyFile

	// Stream reads the job's Reader as AnyFile reads a FIFO, and does not close it. The
	// next job is not taken from the sequence until this one has been reported.
	Stream

	// Custom reads the reader that the job's Open returns.
	Custom

	// CustomFile is like Custom, for an Open that returns an fs.File. That file must be
	// regular and must not change, as a RegularFile.
	CustomFile
)

// These errors are reported inside an *fs.PathError.
var (
	ErrNotRegular = errors.New("not a regular file")
	ErrChanged    = errors.New("file changed while it was being read")
	ErrSkipped    = errors.New("skipped: the output is being written to it")
)

// A Job is one file to hash.
type Job struct {
	Name string
	Kind Kind

	// Hashes makes the file's hashes, of which there is at least one. The file is read once
	// for all of them.
	Hashes []func() hash.Hash

	// Reader is the input of a Stream job.
	Reader io.Reader

	// Open opens the input of a Custom or CustomFile job. Its reader must return from a
	// blocked Read when ctx ends or when it is closed. If Open fails because the process has
	// no free file descriptor, it may be called again.
	Open func(ctx context.Context, name string) (io.ReadCloser, error)

	// Err is the error in the Result of a NoFile job. Other jobs leave it nil.
	Err error

	// Report receives the result.
	Report func(Result)
}

// A Result is the outcome of a Job.
type Result struct {
	Name string
	Size int64    // how many bytes were read
	Sums [][]byte // in the order of the job's Hashes; nil if Err is set
	Err  error
}

// IsFile reports whether mode is that of a file with content to hash. That is a regular
// file, or an irregular one, as Windows calls the placeholder of a file in the cloud.
func IsFile(mode fs.FileMode) bool { return mode.Type()&^fs.ModeIrregular == 0 }

// CheckRegular returns nil if [IsFile] accepts mode, and otherwise the error with which the
// engine refuses such a file.
func CheckRegular(mode fs.FileMode) error {
	switch {
	case mode.IsDir():
		return syscall.EISDIR
	case !IsFile(mode):
		return ErrNotRegular
	}
	return nil
}
