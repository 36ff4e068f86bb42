package mac

import (
	"hash"

	"github.com/hashcore/hashcore/internal/digest"
	"github.com/hashcore/hashcore/internal/kernel"
)

// A Hash is an HMAC in progress. It has no exported field, which encoding/json
// and structured loggers would print.
type Hash struct {
	key   Key
	inner digest.Digest
}

// NewHash begins an HMAC under key.
func NewHash(a kernel.Algorithm, key []byte) *Hash {
	h := new(Hash)
	h.key.Set(a, key)
	h.Reset()
	return h
}

// Start begins an HMAC under a copy of k. It is a real call, so that the
// compiler cannot move a later check of k's mark before the copy.
//
//go:noinline
func Start(h *Hash, k *Key) {
	h.key = *k
	h.Reset()
}

func (h *Hash) Size() int                   { return h.inner.Size() }
func (h *Hash) BlockSize() int              { return h.inner.BlockSize() }
func (h *Hash) Reset()                      { digest.Resume(&h.inner, h.key.Alg, &h.key.Pads.Inner) }
func (h *Hash) Write(p []byte) (int, error) { return h.inner.Write(p) }

func (h *Hash) Sum(b []byte) []byte {
	b, out := digest.Extend(b, h.Size())
	digest.SumMAC(out, &h.inner, &h.key.Pads.Outer)
	return b
}

func (h *Hash) Clone() (hash.Cloner, error) {
	clone := *h
	return &clone, nil
}
