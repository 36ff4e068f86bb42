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

// A faultyFile has a read that ends early at shortAt, and cannot be read at badOffset.
type faultyFile struct {
	*bytes.Reader
	shortAt, badOffset int64
}

var errBadSector = errors.New("bad sector")

func (f faultyFile) ReadAt(p []byte, offset int64) (int, error) {
	if offset <= f.badOffset && f.badOffset < offset+int64(len(p)) {
		return 0, errBadSector
	}
	return f.Reader.ReadAt(p, offset)
}

func (f faultyFile) Read(p []byte) (int, error) {
	offset := f.Size() - int64(f.Len())
	if offset < f.shortAt {
		p = p[:min(int64(len(p)), f.shortAt-offset)]
	}
	if _, err := f.ReadAt(p, offset); err == errBadSector {
		return 0, err
	}
	return f.Reader.Read(p)
}

func (faultyFile) Close() error { return nil }
func (faultyFile) Fd() uintptr  { return ^uintptr(0) }

// hashAsLocal hashes f as if it were a local file for which stat had given statedSize.
func hashAsLocal(t *testing.T, f faultyFile, statedSize int64, hashes hashList) (result Result, counted int64) {
	e := newEngine(Config{}, 2, 4)
	file := &task{Job: Job{Kind: Custom, Hashes: hashes, Report: func(r Result) { result = r }}, opened: version{size: statedSize}}
	file.setInput(f)
	file.file = f
	e.Run(t.Context(), func(func(Job) bool) {
		e.mu.Lock()
		e.order = append(e.order, file)
		e.takeSlot()
		e.mu.Unlock()
		if e.startLocal(file) {
			e.mu.Lock()
			e.openFiles = append(e.openFiles, file)
			e.unlock()
		}
	})
	return result, e.Stats().Bytes
}

// Some file systems state a wrong size, and end a read exactly there.
func TestFileWhoseStatedSizeIsWrong(t *testing.T) {
	size := int64(5 << 20)
	if testing.Short() {
		size = 300_000
	}
	_, content := randomFile(t, t.TempDir(), int(size))
	for _, hashes := range []hashList{onlySHA256, treeHashes[:1], treeHashes[2:]} {
		want := sumsOf(hashes, content)
		for _, stated := range []int64{0, 1000, size - 1, size + 1, size / 2, 2 * size} {
			got, counted := hashAsLocal(t, faultyFile{bytes.NewReader(content), stated, -1}, stated, hashes)
			if got.Err != nil || !equalSums(got.Sums, want) || got.Size != size || counted != size {
				t.Errorf("%d bytes that were said to be %d gave %+v, and %d were counted", size, stated, got, counted)
			}
		}
	}
}

func TestTreeOfAFileThatFails(t *testing.T) {
	if testing.Short() {
		t.Skip("too slow for -short")
	}
	const size = 9 << 20
	for _, bad := range []int64{0, size / 2, size - 1, size} {
		got, _ := hashAsLocal(t, faultyFile{bytes.NewReader(make([]byte, size)), size, bad}, size, treeHashes[:1])
		if got.Sums != nil || !errors.Is(got.Err, errBadSector) {
			t.Errorf("a fault at %d gave %+v", bad, got)
		}
	}
}
