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
	NoFile      Kind = iota // nothing; Report is still called in its turn, which keeps a message in its place
	RegularFile             // the file whose path is Name; a FIFO or a device gives ErrNotRegular
	ListedFile              // a RegularFile that a folder's listing has shown to be regular, which saves a look
	AnyFile                 // a RegularFile, or a FIFO or device that is opened when all earlier jobs are reported
	Stream                  // Reader, which is read in its turn and not closed; the next job is taken after that
	Custom                  // what Open returns
	CustomFile              // the fs.File that Open returns, which is checked as a RegularFile is
)

// These errors are reported inside an *fs.PathError.
var (
	ErrNotRegular = errors.New("not a regular file")
	ErrChanged    = errors.New("file changed while it was being read")
	ErrSkipped    = errors.New("skipped: the output is being written to it")
)

// A Job is one file to hash. Stopping the run does not interrupt a blocked call on a Stream or
// a path. The reader from Open must return from Read when ctx ends or when it is closed.
type Job struct {
	Name   string
	Path   string // where the file is, if that is not Name
	Kind   Kind
	Hashes []func() hash.Hash // at least one, unless Kind is NoFile; the file is read once for all
	Reader io.Reader
	Open   func(ctx context.Context, name string) (io.ReadCloser, error) // called again if descriptors ran out
	Err    error                                                         // the error in the Result of a NoFile job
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

// CheckRegular returns nil if [IsFile] accepts mode, and otherwise the engine's error for it.
func CheckRegular(mode fs.FileMode) error {
	switch {
	case mode.IsDir():
		return syscall.EISDIR
	case !IsFile(mode):
		return ErrNotRegular
	}
	return nil
}
