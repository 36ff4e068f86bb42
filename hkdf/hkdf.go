// Package hkdf is the HMAC-based key derivation function of RFC 5869. It
// replaces crypto/hkdf. With hashcore's hashes it takes a fast path, and with
// any other hash it calls crypto/hkdf. The fast path clears its own copies of the
// secret, but not the caller's slices or the result.
package hkdf

import (
	"bytes"
	stdhkdf "crypto/hkdf"
	"errors"
	"hash"

	"github.com/hashcore/hashcore/internal/digest"
	"github.com/hashcore/hashcore/internal/kernel"
	"github.com/hashcore/hashcore/internal/wipe"
)

// Extract returns a pseudorandom key for [Expand], made from a secret and an
// optional salt. Use [Key] unless you expand one pseudorandom key several times.
func Extract[H hash.Hash](h func() H, secret, salt []byte) ([]byte, error) {
	pair := digest.HashPair{h(), h()}
	a, ours := pair.Algorithm()
	if !ours {
		// Copies go to the heap, so that the caller's buffers need not.
		copied := bytes.Clone(secret)
		defer clear(copied)
		return stdhkdf.Extract(digest.Replay(pair, h), copied, bytes.Clone(salt))
	}
	prk := make([]byte, a.Size())
	callAndClear(a, salt, func() {
		var key digest.Key
		key.Set(a, salt) // An absent salt needs no case, because HMAC pads its key with zeros.
		key.Sum(prk, secret)
		key.Wipe()
	})
	return prk, nil
}

// Expand derives keyLength bytes for the purpose that info names. The
// pseudorandomKey comes from [Extract], or is uniformly random already.
// A length that is negative, or more than 255 digests, is an error.
func Expand[H hash.Hash](h func() H, pseudorandomKey []byte, info string, keyLength int) ([]byte, error) {
	first := h()
	if err := checkLength(keyLength, first.Size()); err != nil {
		return nil, err
	}
	pair := digest.HashPair{first, h()}
	a, ours := pair.Algorithm()
	if !ours {
		copied := bytes.Clone(pseudorandomKey)
		defer clear(copied)
		return stdhkdf.Expand(digest.Replay(pair, h), copied, info, keyLength)
	}
	out := make([]byte, keyLength)
	callAndClear(a, pseudorandomKey, func() {
		var key digest.Key
		key.Set(a, pseudorandomKey)
		expand(out, &key, info)
		key.Wipe()
	})
	return out, nil
}

// Key derives keyLength bytes from secret, with [Extract] and then [Expand].
// The salt and info may be empty.
func Key[Hash hash.Hash](h func() Hash, secret, salt []byte, info string, keyLength int) ([]byte, error) {
	first := h()
	if err := checkLength(keyLength, first.Size()); err != nil {
		return nil, err
	}
	pair := digest.HashPair{first, h()}
	a, ours := pair.Algorithm()
	if !ours {
		copied := bytes.Clone(secret)
		defer clear(copied)
		return stdhkdf.Key(digest.Replay(pair, h), copied, bytes.Clone(salt), info, keyLength)
	}
	out := make([]byte, keyLength)
	callAndClear(a, salt, func() {
		var key digest.Key
		var prk kernel.State
		key.Set(a, salt)
		key.Sum(prk[:a.Size()], secret)
		key.Set(a, prk[:a.Size()])
		expand(out, &key, info)
		key.Wipe()
		clear(prk[:])
	})
	return out, nil
}

// callAndClear calls derive, and clears what the kernels for a leave on the stack and in
// registers. key is the HMAC key that came from the caller, and so may be longer than a
// block. derive must clear its own variables.
func callAndClear(a kernel.Algorithm, key []byte, derive func()) {
	if a.StaysInRegisters(len(key)) {
		wipe.Reserve()
		derive()
		wipe.Registers()
	} else {
		wipe.After(640+digest.KeyDepth(a), derive)
	}
}

// checkLength returns an error unless RFC 5869 allows a key of keyLength bytes.
func checkLength(keyLength, digestSize int) error {
	switch {
	case keyLength < 0:
		return errors.New("hkdf: requested key length is negative")
	case keyLength > 255*digestSize:
		return errors.New("hkdf: requested key length too large")
	}
	return nil
}

// expand fills out with T(1), T(2) and so on, where T(i) = HMAC(prk, T(i-1) | info | i).
//
//go:noinline
func expand(out []byte, prk *digest.Key, info string) {
	var previous []byte
	for i, size := byte(1), prk.Alg.Size(); len(out) > 0; i++ {
		if len(out) < size {
			var last kernel.State
			prk.SumParts(last[:size], previous, digest.StringBytes(info), []byte{i})
			copy(out, last[:])
			clear(last[:])
			return
		}
		prk.SumParts(out[:size], previous, digest.StringBytes(info), []byte{i})
		previous, out = out[:size], out[size:]
	}
}
