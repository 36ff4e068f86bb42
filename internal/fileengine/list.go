package fileengine

import (
	"bufio"
	"errors"
	"io"
	"io/fs"
	"os"
)

var errReplaced = errors.New("the file was replaced while it was being read")

// Open opens a file of any kind that the caller reads while the engine runs, such as a
// list of names. It waits for a descriptor as WithDescriptor does.
//
// If a regular file would take the last free descriptor, none of the files that it
// lists could be opened. Open then returns a reader that opens it anew for each read.
func (e *Engine) Open(path string) (r io.ReadCloser, err error) {
	err = e.WithDescriptor(func() error {
		f, err := openAny(path)
		if err != nil {
			return err
		}
		r = f
		if descriptorsAreFree(1) {
			return nil
		}
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			const readSize = 64 << 10
			r = io.NopCloser(bufio.NewReaderSize(&reopeningReader{engine: e, path: path, info: info}, readSize))
			return f.Close()
		}
		return nil
	})
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	return r, nil
}

// A reopeningReader reads a regular file without holding a descriptor between reads.
type reopeningReader struct {
	engine *Engine
	path   string
	info   fs.FileInfo // identifies the file that was first opened
	offset int64
}

func (r *reopeningReader) Read(p []byte) (n int, err error) {
	err = r.engine.WithDescriptor(func() error {
		f, _, err := openRegular(r.path, nil)
		if err != nil {
			return err
		}
		defer f.Close()
		if info, err := os.Stat(r.path); err != nil || !os.SameFile(info, r.info) {
			return errReplaced
		}
		n, err = f.ReadAt(p, r.offset)
		return err
	})
	r.offset += int64(n)
	return n, err
}
