package tree

import (
	"testing"

	"github.com/hashcore/hashcore/internal/hashtest"
	"github.com/hashcore/hashcore/internal/kernel"
)

// The digest would be right without either of these, only slow.
func TestStreamFillsTheLanes(t *testing.T) { hashtest.EachPlan(t, testStreamFillsTheLanes) }

func testStreamFillsTheLanes(t *testing.T) {
	lanes := lanesOf(kernel.SHA256)
	s := NewFileHash(verityFormat)
	leaf := make([]byte, s.BlockSize())
	for i := 1; i <= 2*lanes; i++ {
		if s.Write(leaf); len(s.buffered) != i%lanes*len(leaf) {
			t.Fatalf("after %d leaves for %d lanes, it holds %d bytes", i, lanes, len(s.buffered))
		}
	}
	s = NewFileHash(verityFormat)
	if s.Write(make([]byte, 32*len(leaf))); s.buffered != nil {
		t.Error("it copied whole batches")
	}
}
