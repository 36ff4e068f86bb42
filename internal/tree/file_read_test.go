package tree_test

import (
	"io"
	"testing"

	"github.com/hashcore/hashcore/treehash"
)

// A stuckReader returns neither bytes nor an error.
type stuckReader struct{}

func (stuckReader) Read([]byte) (int, error) { return 0, nil }

func TestReadFromGivesUpOnAReaderThatMakesNoProgress(t *testing.T) {
	if n, err := io.Copy(treehash.NewFSVerity(), stuckReader{}); n != 0 || err != io.ErrNoProgress {
		t.Errorf("got %d bytes and %v, want %v", n, err, io.ErrNoProgress)
	}
}
