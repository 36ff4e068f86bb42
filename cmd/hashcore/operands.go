package main

import (
	"bufio"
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
	if s.filesFrom == "" {
		for i := 0; i < len(s.files) && yield(s.files[i], nil); i++ {
		}
		return
	}
	list, err := s.openList(s.filesFrom)
	if err != nil {
		yield("", errors.New(describe(s.filesFrom, err)))
		return
	}
	defer list.Close()
	names, number := bufio.NewReaderSize(list, 64<<10), 1
	refuse := func(why string) bool { return yield("", fmt.Errorf("%s: %d: %s", quoteList(s.filesFrom), number, why)) }
	for more := true; more && err == nil; number++ {
		var text []byte
		text, err = names.ReadSlice(0)
		switch name := strings.TrimSuffix(string(text), "\x00"); {
		case err == bufio.ErrBufferFull:
			refuse("no NUL within 64 KiB; names must end in NUL, and the rest was not read")
		case err != nil && err != io.EOF: // A failed read leaves only part of a name.
			refuse(reason(err))
		case len(text) == 0:
		case name == "":
			more = refuse("invalid zero-length file name")
		case name == resolve.Stdin && s.filesFrom == resolve.Stdin:
			more = refuse("standard input cannot be both the list of files and one of them")
		case err == io.EOF && strings.Contains(name, "\n") && !s.base.Exists(name):
			refuse("names must end in NUL, not in newline")
		default:
			more = yield(name, nil)
		}
	}
}

// openList opens a list of checksums or of names. -C does not apply to the paths of lists.
func (s *sumRun) openList(path string) (io.ReadCloser, error) {
	if path == resolve.Stdin {
		return io.NopCloser(s.console.stdin), nil
	}
	return os.Open(path)
}

// forEachFile calls visit for each FILE and, with -r, for each file under a FILE that is a folder.
// It yields a job with a message for everything else. It stops when either function returns false.
func (s *sumRun) forEachFile(yield func(fileengine.Job) bool, visit func(name string, kind fileengine.Kind) bool) {
	for operand, err := range s.operands {
		if err != nil || !s.recursive || operand == resolve.Stdin || checkIsFolder(s.base.Path(operand)) != nil {
			if err == nil && !visit(operand, fileengine.AnyFile) || err != nil && !yield(s.failureJob(err.Error())) {
				return
			}
			continue
		}
		for name, err := range s.filesUnder(operand) {
			if err == nil && !visit(name, fileengine.ListedFile) || err != nil && !yield(inOrder(func() { s.reportNotHashed(name, err) })) {
				return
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
