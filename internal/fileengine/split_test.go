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
		sizes := []int{maxPieceSize + 1, segment, 3*segment + 1}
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

func (f faultyFile) ReadAt(p []byte, offset int64) (int, error) {
	if offset <= f.badOffset && f.badOffset < offset+int64(len(p)) {
		return 0, errBadSector
	}
	return f.Reader.ReadAt(p, offset)
}

// The segments must stop before the first one that cannot be read, whatever the stated size.
func TestSplitEndsAtTheFirstFailure(t *testing.T) {
	if testing.Short() {
		t.Skip("too slow for -short")
	}
	hashes := treeHashes[:1]
	_, content := randomFile(t, t.TempDir(), 9<<20)
	size, segment := int64(len(content)), tree.NewJoiner(hashes[0]()).SegmentSize()
	for _, c := range []struct{ statedSize, badOffset, want int64 }{
		{size, -1, size}, {size + 1, -1, size}, {size - 1, -1, size - 4096}, {2 * size, -1, 2 * segment},
		{size, 0, 0}, {size, size / 2, segment}, {size, size - 1, 2 * segment},
	} {
		e, file, done := newEngine(Config{}, 2, 4), &task{Job: Job{Hashes: hashes}}, make(chan struct{})
		e.Run(t.Context(), func(func(Job) bool) {
			e.makeSinks(file)
			e.startSplit(file, faultyFile{bytes.NewReader(content), c.badOffset}, c.statedSize, func() { close(done) })
			<-done
		})
		h := file.sinks[0].hash
		h.Write(content[file.size:])
		if file.size != c.want || e.Stats().Bytes != c.want || !bytes.Equal(h.Sum(nil), sumsOf(hashes, content)[0]) {
			t.Errorf("%+v: the segments cover %d bytes, count %d, and lead to %x", c, file.size, e.Stats().Bytes, h.Sum(nil))
		}
	}
}
