package filehash

import (
	"bytes"
	"errors"
	"runtime"
	"slices"
	"testing"

	"github.com/hashcore/hashcore/cmd/hashcore/internal/algo"
	"github.com/hashcore/hashcore/internal/tree"
)

func TestTreeInPieces(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, a := range []*algo.Algorithm{algo.FSVerity, algo.BitTorrentV2, algo.Glacier} {
		piece := int(tree.NewJoiner(a.New()).SegmentSize())
		for _, size := range []int{chunkSize + 1, piece, 3*piece + 1} {
			path, content := randomFile(t, t.TempDir(), size)
			for _, cores := range []int{1, 4} {
				runtime.GOMAXPROCS(cores)
				var got []byte
				newHasher().Run(slices.Values([]Job{{Path: path, Algorithms: only(a), Report: func(sum []byte, _ error) { got = sum }}}))
				if !bytes.Equal(got, sumOf(only(a), content)) {
					t.Errorf("wrong %s of %d bytes on %d cores", a.Name, size, cores)
				}
			}
		}
	}
}

// A faultyFile cannot be read at one offset.
type faultyFile struct {
	*bytes.Reader
	at int64
}

var errBadSector = errors.New("bad sector")

func (f faultyFile) Close() error { return nil }

func (f faultyFile) ReadAt(p []byte, off int64) (int, error) {
	if off <= f.at && f.at < off+int64(len(p)) {
		return 0, errBadSector
	}
	return f.Reader.ReadAt(p, off)
}

func TestTreeOfAFileThatChangesOrFails(t *testing.T) {
	a := only(algo.FSVerity)
	_, content := randomFile(t, t.TempDir(), 9<<20)
	size := int64(len(content))
	hash := func(said, fault int64) ([]byte, error) {
		f := faultyFile{bytes.NewReader(content), fault}
		return newWorker(newHasher()).hashTree(&task{Job: Job{Algorithms: a}, file: f, size: said})
	}
	for _, said := range []int64{size - 1, size + 1, size / 2, 2 * size} {
		if got, err := hash(said, -1); err != nil || !bytes.Equal(got, sumOf(a, content)) {
			t.Errorf("%d bytes that were said to be %d: %x, %v", size, said, got, err)
		}
	}
	for _, fault := range []int64{0, size / 2, size - 1, size} {
		if got, err := hash(size, fault); got != nil || err != errBadSector {
			t.Errorf("a fault at %d: %x, %v", fault, got, err)
		}
	}
}
