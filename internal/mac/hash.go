package mac

import (
	"hash"

	"github.com/hashcore/hashcore/internal/digest"
)

// A Hash is an HMAC in progress. Set its Key and call Reset to start it.
type Hash struct {
	Key   Key
	inner digest.Digest
}

// Start begins an HMAC under a copy of k. It is a real call, so that the
// compiler cannot move a later check of k's mark before the copy.
//
//go:noinline
func Start(h *Hash, k *Key) {
	h.Key = *k
	h.Reset()
}

func (h *Hash) Size() int                   { return h.inner.Size() }
func (h *Hash) BlockSize() int              { return h.inner.BlockSize() }
func (h *Hash) Reset()                      { digest.Resume(&h.inner, h.Key.Alg, &h.Key.Pads.Inner) }
func (h *Hash) Write(p []byte) (int, error) { return h.inner.Write(p) }

func (h *Hash) Sum(b []byte) []byte {
	b, out := digest.Extend(b, h.Size())
	digest.SumMAC(out, &h.inner, &h.Key.Pads.Outer)
	return b
}

func (h *Hash) Clone() (hash.Cloner, error) {
	clone := *h
	return &clone, nil
}
