//go:build !(gc && !purego && (noasm || !(amd64 || arm64)) && !fips140v1.0 && !boringcrypto)

package digest

import "unsafe"

// hmac_stdlib.go has the types and functions of this file for the builds that forward
// to the standard library.

// An innerHash is the inner hash of an [HMAC].
type innerHash struct{ *Digest }

// newInnerHash returns an inner hash that is ready for restart.
func newInnerHash() innerHash { return innerHash{new(Digest)} }

// newHMACState returns a state with room for a key, for a pair that [HashPair.Algorithm]
// has accepted. The first hash becomes the inner hash, and the memory of the second holds
// the key. That saves an allocation, which takes a third of the time of a short MAC. The
// conversion is safe because neither a Digest nor a Key holds a pointer.
func (p HashPair) newHMACState() *hmacState {
	const _ = unsafe.Offsetof(Digest{}.length) - unsafe.Sizeof(Key{}) // The Key must fit.
	return &hmacState{innerHash{Own(p[0])}, (*Key)(unsafe.Pointer(Own(p[1])))}
}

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
