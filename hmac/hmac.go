// Package hmac is HMAC (RFC 2104, FIPS 198-1). It replaces crypto/hmac, and
// adds [Append], [Key] and batches, which do not allocate.
//
// Compare MACs with [Equal] or [Key.Verify]: bytes.Equal takes a time that tells
// a forger how much of a guess was right.
package hmac

import (
	"bytes"
	"crypto"
	stdhmac "crypto/hmac"
	"crypto/subtle"
	"encoding/binary"
	"errors"
	"hash"

	"github.com/hashcore/hashcore/internal/digest"
	"github.com/hashcore/hashcore/internal/kernel"
	"github.com/hashcore/hashcore/internal/wipe"
)

// New returns a hash that computes HMAC under key. h must return a new hash on
// every call. The result cannot be marshalled.
//
// With hashcore's hashes New takes a fast path. The result then implements
// [hash.Cloner], and no fmt verb prints its state. With any other hash, New calls
// crypto/hmac's New. It also does so where hashcore has no assembly, but the
// result there still hides its state.
func New(h func() hash.Hash, key []byte) hash.Hash { return newMAC(h, key) }

// newOnKernels returns our own HMAC if h makes our hashes, and otherwise the standard one.
func newOnKernels(h func() hash.Hash, key []byte) hash.Hash {
	pair := digest.HashPair{h(), h()}
	a, ours := pair.Algorithm()
	if !ours {
		// The copy goes to the heap, so that the caller's key need not.
		copied := bytes.Clone(key)
		defer clear(copied)
		return stdhmac.New(digest.Replay(pair, h), copied)
	}
	return pair.NewHMAC(a, key)
}

// Equal reports whether two MACs are equal, in a time that depends only on
// their lengths.
func Equal(mac1, mac2 []byte) bool { return stdhmac.Equal(mac1, mac2) }

// compareTag returns 1 if tag equals mac, which has at least 8 bytes, and otherwise 0.
// Its time depends only on the lengths. It reads words, because [Equal] reads single
// bytes and so takes a fifth as long as computing a short MAC.
func compareTag(tag, mac []byte) int {
	if len(tag) != len(mac) {
		return 0
	}
	last := len(mac) - 8 // The last word may overlap the one before it.
	difference := binary.NativeEndian.Uint64(tag[last:]) ^ binary.NativeEndian.Uint64(mac[last:])
	for i := 0; i < last; i += 8 {
		difference |= binary.NativeEndian.Uint64(tag[i:]) ^ binary.NativeEndian.Uint64(mac[i:])
	}
	return subtle.ConstantTimeEq(int32(difference|difference>>32), 0)
}

// Append appends the MAC of msg under key to dst. The MAC may overlap key or
// msg. Append panics unless h is SHA-1 or one of the six SHA-2 hashes.
func Append(dst []byte, h crypto.Hash, key, msg []byte) []byte {
	a, ok := kernel.ForHash(h)
	if !ok {
		panic(unsupported(h))
	}
	dst, out := digest.Extend(dst, a.Size())
	var k digest.Key
	if a.StreamLeavesState() {
		// A kernel in Go needs more stack than Reserve provides, and the stack must not
		// grow once k is set.
		wipe.After(digest.KeyDepth(a), func() {
			k.Set(a, key)
			k.Sum(out, msg)
		})
	} else {
		wipe.Reserve()
		k.SetAndClear(a, key)
		k.SumAndClear(out, msg)
	}
	k.Wipe()
	return dst
}

// unsupported returns the error for a hash h that is neither SHA-1 nor SHA-2.
func unsupported(h crypto.Hash) error {
	return errors.New("hashcore/hmac: unsupported hash " + h.String() + ": want SHA-1 or SHA-2")
}
