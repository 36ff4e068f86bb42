package tree

import (
	"testing"

	"github.com/hashcore/hashcore/internal/kernel"
	"github.com/hashcore/hashcore/internal/testing/hashtest"
)

// The digest would be right without either of these properties, but slow.
func TestFileHashFillsTheLanes(t *testing.T) { hashtest.EachPlan(t, testFileHashFillsTheLanes) }

func testFileHashFillsTheLanes(t *testing.T) {
	lanes := verityFormat.lanes()
	h := NewFileHash(verityFormat)
	chunk := make([]byte, h.BlockSize())
	for i := 1; i <= 2*lanes; i++ {
		if h.Write(chunk); len(h.buffered) != i%lanes*len(chunk) {
			t.Fatalf("after %d chunks for %d lanes, it buffers %d bytes", i, lanes, len(h.buffered))
		}
	}
	h = NewFileHash(verityFormat)
	if h.Write(make([]byte, 32*len(chunk))); h.buffered != nil {
		t.Error("it copied whole batches")
	}
}

// This CPU may have no plan with 32 lanes, so the sizes are checked for every width.
func TestBufferSizesForEveryWidth(t *testing.T) {
	for format, documented := range map[*Format]int{
		verityFormat:                            256 << 10,
		NewFSVerity(kernel.SHA512, 1<<10, nil):  256 << 10,
		NewFSVerity(kernel.SHA256, 64<<10, nil): 32 * 64 << 10,
		BitTorrentV2Format:                      512 << 10,
		GlacierFormat:                           16 << 20,
	} {
		for lanes := 1; lanes <= 32; lanes++ {
			batch, buffer := format.batchSize(lanes), format.bufferSize(lanes)
			wantChunks := lanes
			if format == GlacierFormat {
				wantChunks = min(lanes, 16)
			}
			if batch != wantChunks*format.chunkSize || buffer < batch || buffer%batch != 0 || buffer > min(documented, format.maxAtOnce()) {
				t.Errorf("chunks of %d bytes in %d lanes: a batch has %d bytes and the buffer %d", format.chunkSize, lanes, batch, buffer)
			}
		}
	}
}

// Sum has the most to do when both the frontier's buffer and the byte buffer are nearly full.
func TestSumScratchIsLargeEnough(t *testing.T) {
	hashtest.NeedNoAllocations(t)
	for name, format := range testFormats {
		h := NewFileHash(format)
		h.frontier.Add(randomBytes(int(4*format.mergeInterval()-1) * h.Size()))
		leaves, sum := make([]byte, leafScratch), make([]byte, 0, maxNodeSize)
		if n := hashtest.Allocations(func() { h.sumWith(sum, leaves) }); n != 0 {
			t.Errorf("%s: %v allocations", name, n)
		}
	}
}
