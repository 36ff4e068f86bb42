//go:build !(gc && !purego && (noasm || hashcore_stdlib || !(amd64 || arm64)) && !fips140v1.0 && !boringcrypto)

package digest

import (
	"hash"
)

// An innerHash is the inner hash of an [HMAC]. hmac_stdlib.go has the same type for
// the builds that forward to the standard library.
type innerHash struct{ *Digest }

// newHMACState returns a state with room for a key, whose inner hash is ready for restart.
func newHMACState() *hmacState { return &hmacState{innerHash{new(Digest)}, new(Key)} }

// asInnerHash makes an inner hash of h, which [Fresh] has accepted.
func asInnerHash(h hash.Hash) innerHash { return innerHash{Own(h)} }

// digest returns the Digest that h is.
func (h innerHash) digest() *Digest { return h.Digest }

// restart sets h to the state after k's inner key block.
func (h *innerHash) restart(k *Key) { k.startInnerHash(h.Digest) }

// sumMAC writes the MAC of h's input under k to out.
func (h innerHash) sumMAC(out []byte, k *Key) {
	state, bytesHashed, buffered := Progress(h.Digest)
	k.finishAndClear(out, state, buffered, bytesHashed)
}

// write adds p to h, whose key is k.
func (h innerHash) write(p []byte, _ *Key) { h.Write(p) }

// clone returns an independent copy of h.
func (h innerHash) clone() (innerHash, error) {
	clone := *h.Digest
	return innerHash{&clone}, nil
}
