package mac

import (
	"hash"

	"github.com/hashcore/hashcore/internal/digest"
	"github.com/hashcore/hashcore/internal/kernel"
)

// A Hash is an HMAC in progress. Set its Key and call Reset to start it.
type Hash struct {
	Key   Key
	inner digest.Digest
}

func (h *Hash) Size() int                   { return h.inner.Size() }
func (h *Hash) BlockSize() int              { return h.inner.BlockSize() }
func (h *Hash) Reset()                      { digest.Resume(&h.inner, h.Key.Alg, &h.Key.Pads.Inner) }
func (h *Hash) Write(p []byte) (int, error) { return h.inner.Write(p) }

func (h *Hash) Sum(b []byte) []byte {
	var inner kernel.State
	b, out := digest.Extend(b, h.Size())
	h.Key.finish(out, &h.Key.Pads.Outer, h.inner.Sum(inner[:0]))
	return b
}

func (h *Hash) Clone() (hash.Cloner, error) {
	clone := *h
	return &clone, nil
}
