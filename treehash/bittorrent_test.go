package treehash_test

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/hashcore/hashcore/internal/tree"
	"github.com/hashcore/hashcore/treehash"
)

func referencePieceLayer(file []byte, pieceLength int) (layer []byte) {
	for start := 0; start < len(file) && len(file) > pieceLength; start += pieceLength {
		layer = append(layer, bitTorrentNode(file, start, pieceLength)...)
	}
	return layer
}

func checkPieceLayer(t *testing.T, h *treehash.TorrentFile, file []byte, pieceLength int) {
	t.Helper()
	want := append([]byte("kept"), referencePieceLayer(file, pieceLength)...)
	if got := h.AppendPieceLayer([]byte("kept")); !bytes.Equal(got, want) {
		t.Fatalf("%d bytes in pieces of %d: got %x, want %x", len(file), pieceLength, got, want)
	}
	checkSum(t, h, referenceBitTorrent(file), len(file), "bytes in pieces of", pieceLength)
}

func TestPieceLayer(t *testing.T) {
	const chunk = 16 * KiB
	chunkCounts := []int{0, 1, 2, 3, 4, 5, 8, 9, 63, 64, 65, 128, 129, 256, 300}
	if testing.Short() {
		chunkCounts = chunkCounts[:8]
	}
	file := randomBytes(chunkCounts[len(chunkCounts)-1]*chunk + 1)
	for _, pieceLength := range []int{chunk, 2 * chunk, 4 * chunk, 64 * chunk, 128 * chunk, math.MaxInt/2 + 1} {
		h, written := must(treehash.NewTorrentFile(pieceLength)), 0
		for _, chunks := range chunkCounts {
			h.Write(file[written : chunks*chunk])
			checkPieceLayer(t, h, file[:chunks*chunk], pieceLength)
			written = chunks*chunk + 1
			io.Copy(h, onlyReader{bytes.NewReader(file[written-1 : written])})
			checkPieceLayer(t, h, file[:written], pieceLength)
		}

		clone, _ := h.Clone()
		h.Reset()
		checkPieceLayer(t, h, nil, pieceLength)
		h.Write(file[1:])
		checkPieceLayer(t, h, file[1:], pieceLength)
		checkPieceLayer(t, clone.(*treehash.TorrentFile), file, pieceLength)
	}
}

// A user's type that embeds a TorrentFile may have its own Write, which a Joiner would skip.
type embeddedTorrentFile struct{ *treehash.TorrentFile }

func TestTorrentFileFromSegments(t *testing.T) {
	const pieceLength, segmentSize = 32 * KiB, 48 * KiB
	clone, _ := must(treehash.NewTorrentFile(pieceLength)).Clone()
	h, file := clone.(*treehash.TorrentFile), randomBytes(100*KiB)
	if tree.NewJoiner(embeddedTorrentFile{h}) != nil || tree.NewJoiner(new(treehash.TorrentFile)) != nil {
		t.Error("an embedded or zero TorrentFile has a Joiner")
	}
	joiner := tree.NewJoiner(h)
	for offset := 0; offset < len(file); offset += segmentSize {
		segment, err := new(tree.Worker).Hash(joiner, bytes.NewReader(file), int64(offset), int64(min(segmentSize, len(file)-offset)))
		if err != nil {
			t.Fatal(err)
		}
		joiner.Add(segment)
	}
	checkPieceLayer(t, h, file, pieceLength)
}

func TestBadPieceLengths(t *testing.T) {
	for _, length := range []int{0, 1, 8 * KiB, 16*KiB + 1, 48 * KiB, -16 * KiB, math.MinInt, math.MaxInt} {
		h, err := treehash.NewTorrentFile(length)
		if wantError(t, err, fmt.Sprint("a power of two and at least 16384, not ", length)); h != nil {
			t.Errorf("the length %d gives a hash", length)
		}
		_, err = treehash.JoinPieceLayer(make([]byte, 64), length, 32*KiB)
		wantError(t, err, "a power of two and at least 16384")
	}
}

func TestZeroTorrentFilePanics(t *testing.T) {
	defer func() {
		if got := fmt.Sprint(recover()); !strings.Contains(got, "use NewTorrentFile") {
			t.Errorf("panic: %s", got)
		}
	}()
	new(treehash.TorrentFile).Write(nil)
}

func TestJoinPieceLayer(t *testing.T) {
	const chunk = 16 * KiB
	pieceCounts := []int{2, 3, 4, 5, 8, 9, 17, 129}
	if testing.Short() {
		pieceCounts = pieceCounts[:4]
	}
	file := randomBytes(4 * chunk * pieceCounts[len(pieceCounts)-1])
	for _, pieceLength := range []int{chunk, 2 * chunk, 4 * chunk} {
		for _, pieces := range pieceCounts {
			for _, size := range []int{(pieces-1)*pieceLength + 1, pieces * pieceLength} {
				got, err := treehash.JoinPieceLayer(referencePieceLayer(file[:size], pieceLength), pieceLength, int64(size))
				if want := referenceBitTorrent(file[:size]); got != [32]byte(want) || err != nil {
					t.Errorf("%d bytes in pieces of %d: got %x, %v; want %x", size, pieceLength, got, err, want)
				}
			}
		}
	}
}

// No test can hash a file of a terabyte, so the layer is made up and the root follows from it.
func TestJoinPieceLayerOfAHugeFile(t *testing.T) {
	const pieces, pieceLength = 1025, 1 << 30
	layer, padding := randomBytes(32*pieces), make([]byte, 32)
	for span := 16 * KiB; span < pieceLength; span *= 2 {
		padding = sum(padding, padding)
	}
	want := slices.Concat(layer, bytes.Repeat(padding, 2048-pieces))
	for len(want) > 32 {
		want = append(want[64:], sum(want[:64])...)
	}
	if got, err := treehash.JoinPieceLayer(layer, pieceLength, pieces*pieceLength); got != [32]byte(want) || err != nil {
		t.Errorf("got %x, %v; want %x", got, err, want)
	}
}

func TestJoinPieceLayerRefusesOtherLayers(t *testing.T) {
	const pieceLength, size = 16 * KiB, 64 * KiB
	file := randomBytes(size)
	layer := referencePieceLayer(file, pieceLength)
	refuse := func(layer []byte, size int64, cause string) {
		t.Helper()
		root, err := treehash.JoinPieceLayer(layer, pieceLength, size)
		if wantError(t, err, cause); root != [32]byte{} {
			t.Errorf("an error comes with the root %x", root)
		}
	}
	higherLevel, root := referencePieceLayer(file, 2*pieceLength), referenceBitTorrent(file)
	for _, other := range [][]byte{higherLevel, root, nil, layer[1:], layer[32:], slices.Concat(layer, []byte{0})} {
		refuse(other, size, "not 32 for each of the file's 4 pieces")
	}
	refuse(layer, size+1, "5 pieces")
	refuse(layer, math.MaxInt64, "562949953421312 pieces")
	for _, size := range []int64{pieceLength, 1, 0, -1, math.MinInt64} {
		refuse(nil, size, "more than one piece")
		refuse(root, size, "more than one piece")
	}
}
