package digest

import (
	"hash"

	"github.com/hashcore/hashcore/internal/kernel"
)

// The hashes of package pool are declared here, so that [Own] and [Of] can find the
// Digest inside them by their types. Asking through an interface instead would move
// every prefix of a batch to the heap.

// MinPooledWrite is the shortest write that a pooled hash passes to its Pool. On fewer
// bytes, lanes save less time than it takes to suspend and wake a goroutine.
const MinPooledWrite = 4 << 10

// A Pool takes the long writes of pooled hashes.
type Pool interface {
	// WriteLong is d.Write(p), for a p of at least MinPooledWrite bytes.
	WriteLong(d *Digest, p []byte)
}

// Pooled is a Digest whose long writes go through a Pool.
type Pooled struct {
	pool Pool // comes first, so that the garbage collector need not scan the rest
	Digest
}

// NewPooled returns a hash in pool that continues from d, which is not keyed. It has
// the methods of the standard digest of that algorithm.
func NewPooled(pool Pool, d *Digest) hash.Hash {
	if d.alg == kernel.SHA1 {
		return &PooledSHA1{Pooled{pool, *d}}
	}
	return &Pooled{pool, *d}
}

func (d *Pooled) Write(p []byte) (int, error) {
	if TryBuffer(&d.Digest, p) {
		return len(p), nil
	}
	if len(p) < MinPooledWrite {
		return d.Digest.Write(p)
	}
	d.pool.WriteLong(&d.Digest, p)
	return len(p), nil
}

func (d *Pooled) Clone() (hash.Cloner, error) {
	clone := *d
	return &clone, nil
}

// PooledSHA1 is [Pooled] with the further method of [SHA1].
type PooledSHA1 struct{ Pooled }

func (d *PooledSHA1) Clone() (hash.Cloner, error) {
	clone := *d
	return &clone, nil
}

func (d *PooledSHA1) ConstantTimeSum(b []byte) []byte {
	sha1 := SHA1{d.Digest}
	return sha1.ConstantTimeSum(b)
}

// PooledHMAC is an HMAC whose long writes go through a Pool. All that comes from the
// key stays inside the HMAC.
type PooledHMAC struct {
	pool Pool
	HMAC
}

// NewPooledHMAC returns a hash in pool that continues from mac, for which [Of] is not nil.
func NewPooledHMAC(pool Pool, mac HMAC) *PooledHMAC { return &PooledHMAC{pool, mac} }

func (h *PooledHMAC) Write(p []byte) (int, error) {
	if len(p) < MinPooledWrite {
		return h.HMAC.Write(p)
	}
	h.pool.WriteLong(Of(h.HMAC), p)
	return len(p), nil
}

func (h *PooledHMAC) Clone() (hash.Cloner, error) {
	clone, err := h.HMAC.Clone()
	if err != nil {
		return nil, err
	}
	return NewPooledHMAC(h.pool, clone.(HMAC)), nil
}

// PoolOf returns the Pool of h, or nil if h is not a pooled hash.
func PoolOf(h hash.Hash) Pool {
	switch h := h.(type) {
	case *Pooled:
		return h.pool
	case *PooledSHA1:
		return h.pool
	case *PooledHMAC:
		return h.pool
	}
	return nil
}
