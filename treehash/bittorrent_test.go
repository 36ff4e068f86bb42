package treehash_test

import (
	"bytes"
	"fmt"
	"io"
	"math"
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
