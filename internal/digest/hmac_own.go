//go:build !(gc && !purego && (noasm || !(amd64 || arm64)) && !fips140v1.0 && !boringcrypto)

package digest

import "unsafe"

// hmac_stdlib.go has the types and functions of this file for the builds that forward
// to the standard library.

// An hmacState is what an [HMAC] points to.
type hmacState struct {
	inner     innerHash
	storedKey *Key
}

// An innerHash is the inner hash of an [HMAC].
type innerHash struct{ *Digest }

func (s *hmacState) key() *Key { return s.storedKey }

// stateAround returns a state with the given inner hash, and with room for a key.
func stateAround(inner innerHash) *hmacState { return &hmacState{inner, new(Key)} }

// newHMACState returns a state with room for a key, whose inner hash is ready for restart.
func newHMACState() *hmacState { return &hmacState{innerHash{new(Digest)}, new(Key)} }

// newHMACState is the function of that name for a pair that [HashPair.Algorithm] has
// accepted. The first hash becomes the inner hash, and the memory of the second holds the
// key. That saves an allocation, which takes a third of the time of a short MAC. The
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
