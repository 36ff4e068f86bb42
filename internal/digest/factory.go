package digest

import (
	"hash"
	"unsafe"

	"github.com/hashcore/hashcore/internal/kernel"
)

// A HashPair holds the first two hashes from a factory, the function that hmac.New
// and the key derivation functions take. They show which algorithm the factory makes.
type HashPair [2]hash.Hash

// Algorithm returns the pair's algorithm, and whether our own HMAC gives the same
// results as crypto/hmac would with this factory. For that they must be two distinct
// hashes of one algorithm, from our constructors and in their initial state.
func (p HashPair) Algorithm() (kernel.Algorithm, bool) {
	a, firstIsFresh := Fresh(p[0])
	b, secondIsFresh := Fresh(p[1])
	return a, firstIsFresh && secondIsFresh && a == b && p[0] != p[1]
}

// NewHMAC returns an HMAC under key, for a pair that [HashPair.Algorithm] accepted
// with the algorithm a. The first hash of the pair becomes its inner hash.
func (p HashPair) NewHMAC(a kernel.Algorithm, key []byte) HMAC {
	s := p.newHMACState()
	s.key.SetAndClear(a, key)
	s.inner.restart(s.key)
	return HMAC{unsafe.Pointer(s)}
}

// Replay returns a factory that returns the two hashes of p again before it calls
// factory for more. The standard library then sees the hashes that it would have
// seen if it had been given factory directly.
func Replay[H hash.Hash](p HashPair, factory func() H) func() hash.Hash {
	calls := 0
	return func() hash.Hash {
		if calls++; calls <= len(p) {
			return p[calls-1]
		}
		return factory()
	}
}

// fresh returns d's algorithm, and whether d is in its initial state. d may be nil.
// A length of zero shows that, unless d has been unmarshalled: its state can then be anything.
func fresh(d *Digest) (kernel.Algorithm, bool) {
	if d == nil {
		return 0, false
	}
	n := d.alg.StateSize()
	return d.alg, d.length == 0 && (!d.unmarshaled || string(d.state[:n]) == string(d.alg.IV()[:n]))
}
