package fileengine

import (
	"bytes"
	"errors"
	"testing"

	"github.com/hashcore/hashcore/internal/tree"
)

func TestTreeInSegments(t *testing.T) {
	for i, newHash := range treeHashes {
		hashes, segment := hashList{newHash}, int(tree.NewJoiner(newHash()).SegmentSize())
		sizes := []int{maxChunkSize + 1, segment, 3*segment + 1}
		if testing.Short() {
			sizes = sizes[:1]
		}
		for _, size := range sizes {
			path, content := randomFile(t, t.TempDir(), size)
			want := sumsOf(hashes, content)
			for _, workers := range []int{1, 4} {
				got := runOne(newEngine(Config{}, workers, 4), Job{Name: path, Kind: RegularFile, Hashes: hashes})
				if !equalSums(got.Sums, want) || got.Size != int64(size) {
					t.Errorf("tree %d of %d bytes on %d workers gave %+v", i, size, workers, got)
				}
			}
		}
	}
}

// A faultyFile cannot be read at one offset.
type faultyFile struct {
	*bytes.Reader
	badOffset int64
}

var errBadSector = errors.New("bad sector")

func (f faultyFile) Close() error { return nil }

func (f faultyFile) ReadAt(p []byte, offset int64) (int, error) {
	if offset <= f.badOffset && f.badOffset < offset+int64(len(p)) {
		return 0, errBadSector
	}
	return f.Reader.ReadAt(p, offset)
}

func TestTreeOfAFileThatChangesOrFails(t *testing.T) {
	if testing.Short() {
		t.Skip("too slow for -short")
	}
	hashes := treeHashes[:1]
	_, content := randomFile(t, t.TempDir(), 9<<20)
	size, want := int64(len(content)), sumsOf(hashes, content)
	hashFile := func(statedSize, badOffset int64) *task {
		r := runner{Engine: newEngine(Config{}, 2, 4)}
		r.ctx = t.Context()
		file := newTask(Job{Kind: RegularFile, Hashes: hashes})
		file.setReader(faultyFile{bytes.NewReader(content), badOffset})
		file.size = statedSize
		r.makeHashes(file)
		r.hashTree(file)
		file.takeSums()
		return file
	}
	for _, stated := range []int64{size - 1, size + 1, size / 2, 2 * size} {
		if got := hashFile(stated, -1); got.Err != nil || !equalSums(got.sums, want) || got.offset != size {
			t.Errorf("%d bytes that were said to be %d gave %x, %d, %v", size, stated, got.sums, got.offset, got.Err)
		}
	}
	for _, bad := range []int64{0, size / 2, size - 1, size} {
		if got := hashFile(size, bad); got.sums != nil || !errors.Is(got.Err, errBadSector) {
			t.Errorf("a fault at %d gave %x, %v", bad, got.sums, got.Err)
		}
	}
}
