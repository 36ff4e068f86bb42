//go:build gc && !purego && (noasm || !(amd64 || arm64)) && !fips140v1.0 && !boringcrypto

package digest

import (
	"encoding"
	"errors"
	"hash"

	"github.com/hashcore/hashcore/internal/kernel"
	"github.com/hashcore/hashcore/internal/wipe"
)

// An innerHash is the inner hash of an [HMAC]. In this build it is a digest of the
// standard library, to which every Write is forwarded.
type innerHash struct{ hash.Hash }

var constructors = [...]func() hash.Hash{
	kernel.SHA1: NewSHA1, kernel.SHA224: NewSHA224, kernel.SHA256: NewSHA256, kernel.SHA384: NewSHA384,
	kernel.SHA512: NewSHA512, kernel.SHA512_224: NewSHA512_224, kernel.SHA512_256: NewSHA512_256,
}

// newInnerHash returns an inner hash that is ready for restart.
func newInnerHash() innerHash { return innerHash{} }

// newHMACState returns a state with room for a key, for a pair that [HashPair.Algorithm]
// has accepted. The first hash becomes the inner hash.
func (p HashPair) newHMACState() *hmacState { return &hmacState{innerHash{p[0]}, new(Key)} }

// digest returns nil, so that all input goes through write, which clears the stack. This
// build has no lanes, so no caller gains from reaching the Digest that h may be.
func (innerHash) digest() *Digest { return nil }

// restart sets h to the state after k's inner key block.
func (h *innerHash) restart(k *Key) {
	if h.Hash == nil {
		h.Hash = constructors[k.Alg]()
	}
	wipe.Reserve()
	var buffer [kernel.MaxMarshaledSize]byte
	state := hiddenBuffer(&buffer)[:k.Alg.MarshaledSize()]
	k.Alg.Marshal(state, &k.Pads.Inner, nil, uint64(k.Alg.BlockSize()))
	if inner, ok := h.Hash.(encoding.BinaryUnmarshaler); !ok || inner.UnmarshalBinary(state) != nil {
		// The toolchain's digest cannot take a state, so one of ours takes its place.
		own := new(Digest)
		k.startInnerHash(own)
		h.Hash = own
	}
	clear(state)
	wipe.Registers()
}

// sumMAC writes the MAC of h's input under k to out.
func (h innerHash) sumMAC(out []byte, k *Key) {
	wipe.After(k.Alg.StreamDepth(), func() {
		h.Sum(out[:0])
		kernel.Finish(k.Alg, out, &k.Pads.Outer, out, uint64(k.Alg.BlockSize()))
	})
}

// write adds p to h, whose key is k.
func (h innerHash) write(p []byte, k *Key) {
	wipe.After(k.Alg.StreamDepth(), func() { h.Write(p) })
}

// clone returns an independent copy of h, if the standard library can make one.
func (h innerHash) clone() (innerHash, error) {
	clone, err := TryClone(h.Hash)
	return innerHash{clone}, err
}

// TryClone returns a clone of h, or [errors.ErrUnsupported] if h has no method for that.
func TryClone(h hash.Hash) (hash.Cloner, error) {
	cloner, ok := h.(hash.Cloner)
	if !ok {
		return nil, errors.ErrUnsupported
	}
	return cloner.Clone()
}
