package main

import (
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/hashcore/hashcore/cmd/hashcore/internal/checklist"
	"github.com/hashcore/hashcore/cmd/hashcore/internal/progress"
)

// maxAtomicWrite is the most that Linux writes to a pipe in one piece. Writing whole lines, and no
// more than this at once, keeps the lines of several processes apart, as under xargs -P.
const maxAtomicWrite = 4096

// A console holds the standard streams and the outcome of a run. Only one goroutine may print to it.
type console struct {
	stdin          io.Reader
	stdout, stderr io.Writer

	buffered     []byte // for stdout
	writeErr     error  // the first error of stdout
	onWriteError func() // may be nil
	failed       bool

	progress         *progress.Display // nil unless progress is being shown
	stdoutIsTerminal bool              // output would be written over the progress line
}

// Write buffers p for standard output. It never fails, since close reports any error.
func (c *console) Write(p []byte) (int, error) {
	if len(c.buffered)+len(p) > maxAtomicWrite {
		c.flush()
	}
	c.buffered = append(c.buffered, p...)
	return len(p), nil
}

// flush writes the buffered output.
func (c *console) flush() {
	if len(c.buffered) > 0 && c.writeErr == nil {
		write := func() { _, c.writeErr = c.stdout.Write(c.buffered) }
		if c.stdoutIsTerminal {
			c.progress.Hide(write)
		} else {
			write()
		}
		if c.writeErr != nil && c.onWriteError != nil {
			c.onWriteError()
		}
	}
	c.buffered = c.buffered[:0]
}

// warn prints message on standard error, after the output that came before it.
func (c *console) warn(message string) {
	c.flush()
	c.progress.Hide(func() { fmt.Fprintf(c.stderr, "hashcore: %s\n", checklist.EscapeControls(message)) })
}

// fail prints message and makes the exit status 1.
func (c *console) fail(message string) {
	c.warn(message)
	c.failed = true
}

// showProgress keeps output and messages clear of display, which may be nil, until stop is called.
func (c *console) showProgress(display *progress.Display) (stop func()) {
	c.progress, c.stdoutIsTerminal = display, progress.IsTerminal(c.stdout)
	return func() {
		c.flush()
		c.progress.Stop()
		c.progress = nil
	}
}

// close closes standard output and returns the exit status.
// Some errors, such as an exceeded quota on NFS, only show when a file is closed.
func (c *console) close() int {
	c.flush()
	if closer, ok := c.stdout.(io.Closer); ok {
		c.writeErr = cmp.Or(c.writeErr, closer.Close())
	}
	if c.writeErr != nil {
		c.fail("write error: " + reason(c.writeErr))
	}
	if c.failed {
		return 1
	}
	return 0
}

// outputFiles describes the regular files that standard output and standard error go to.
func (c *console) outputFiles() (files []fs.FileInfo) {
	for _, w := range []io.Writer{c.stdout, c.stderr} {
		file, _ := w.(*os.File)
		if info := regularFileInfo(file); info != nil {
			files = append(files, info)
		}
	}
	return files
}

// regularFileInfo describes r if it is an open regular file, and otherwise returns nil.
func regularFileInfo(r io.Reader) fs.FileInfo {
	if file, ok := r.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			return info
		}
	}
	return nil
}
