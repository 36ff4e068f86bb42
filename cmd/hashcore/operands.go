package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"strings"
	"syscall"

	"github.com/hashcore/hashcore/cmd/hashcore/internal/resolve"
	"github.com/hashcore/hashcore/cmd/hashcore/internal/walk"
	"github.com/hashcore/hashcore/internal/fileengine"
)

// operands yields each FILE, from the command line or from --files0-from. In place of one that is
// not valid, it yields an error whose text is a whole message.
func (s *sumRun) operands(yield func(string, error) bool) {
	if s.filesFrom != "" {
		s.readOperands(yield)
		return
	}
	for _, name := range s.files {
		if !yield(name, nil) {
			return
		}
	}
}

// readOperands yields the names in the list that --files0-from gives.
func (s *sumRun) readOperands(yield func(string, error) bool) {
	list, err := s.openList(s.filesFrom)
	if err != nil {
		yield("", errors.New(describe(s.filesFrom, err)))
		return
	}
	defer list.Close()
	names, number := bufio.NewScanner(list), 1
	names.Split(scanThroughNUL)
	refuse := func(why string) bool { return yield("", fmt.Errorf("%s: %d: %s", quoteList(s.filesFrom), number, why)) }
	for more := true; names.Scan(); number++ {
		switch name, endsInNUL := strings.CutSuffix(names.Text(), "\x00"); {
		case !endsInNUL && names.Err() != nil: // A failed read has left only part of a name.
		case name == "":
			more = refuse("invalid zero-length file name")
		case name == resolve.Stdin && s.filesFrom == resolve.Stdin:
			more = refuse("standard input cannot be both the list of files and one of them")
		case !endsInNUL && strings.Contains(name, "\n") && !s.base.Exists(name):
			more = refuse("names must end in NUL, not in newline")
		default:
			more = yield(name, nil)
		}
		if !more {
			return
		}
	}
	if err := names.Err(); err == bufio.ErrTooLong {
		refuse("no NUL within 64 KiB; names must end in NUL, and the rest was not read")
	} else if err != nil {
		refuse(reason(err))
	}
}

// scanThroughNUL is a bufio.SplitFunc whose tokens end in NUL, except perhaps the last.
func scanThroughNUL(data []byte, atEOF bool) (advance int, token []byte, err error) {
	if i := bytes.IndexByte(data, 0); i >= 0 {
		return i + 1, data[:i+1], nil
	}
	if atEOF && len(data) > 0 {
		return len(data), data, nil
	}
	return 0, nil, nil
}

// openList opens a list of checksums or of names. -C does not apply to the paths of lists.
func (s *sumRun) openList(path string) (io.ReadCloser, error) {
	if path == resolve.Stdin {
		return io.NopCloser(s.console.stdin), nil
	}
	return os.Open(path)
}

// canReadTwice reports whether the list at path can be opened again for the same bytes.
// On some systems, the names under /dev for files that are already open share their offsets.
func canReadTwice(path string) bool {
	info, err := os.Stat(path)
	return path != resolve.Stdin && !strings.HasPrefix(path, "/dev/std") && !strings.HasPrefix(path, "/dev/fd/") &&
		err == nil && info.Mode().IsRegular()
}

// forEachFile calls visit for each FILE and, with -r, for each file under a FILE that is a folder.
// It yields a job with a message for everything else. It stops when either function returns false.
func (s *sumRun) forEachFile(yield func(fileengine.Job) bool, visit func(name string, kind fileengine.Kind) bool) {
	for operand, err := range s.operands {
		switch {
		case err != nil:
			if !yield(s.failureJob(err.Error())) {
				return
			}
		case !s.recursive || operand == resolve.Stdin || checkIsFolder(s.base.Path(operand)) != nil:
			if !visit(operand, fileengine.AnyFile) {
				return
			}
		default:
			for name, err := range s.filesUnder(operand) {
				if err == nil && !visit(name, fileengine.ListedFile) {
					return
				}
				if err != nil && !yield(inOrder(func() { s.reportNotHashed(name, err) })) {
					return
				}
			}
		}
	}
}

// filesUnder yields the files under the folder root, as walk.Walker.Files does.
func (s *sumRun) filesUnder(root string) iter.Seq2[string, error] {
	return walk.Walker{Exclude: s.exclude, Path: s.base.Path}.Files(root)
}

// checkIsFolder returns nil if path leads to a folder.
func checkIsFolder(path string) error {
	info, err := os.Stat(path)
	if err == nil && !info.IsDir() {
		return syscall.ENOTDIR
	}
	return err
}
