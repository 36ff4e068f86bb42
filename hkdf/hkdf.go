// Package hkdf is the HMAC-based key derivation function of RFC 5869. It
// replaces crypto/hkdf. With hashcore's hashes it takes a fast path, and with
// any other it calls crypto/hkdf.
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
// optional salt. Use [Key] unless one extracted key is to serve several times.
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
	withoutTraces(a, salt, func() { extract(a, prk, secret, salt) })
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
	withoutTraces(a, pseudorandomKey, func() { expand(a, out, pseudorandomKey, info) })
	return out, nil
}

// Key is [Extract] and then [Expand]. The salt and info may be empty.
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
	withoutTraces(a, salt, func() {
		var prk kernel.State
		extract(a, prk[:a.Size()], secret, salt)
		expand(a, out, prk[:a.Size()], info)
		clear(prk[:])
	})
	return out, nil
}

// withoutTraces calls derive, whose longest HMAC key may be key, and clears what the
// kernels for a leave on the stack. derive must clear its own variables.
func withoutTraces(a kernel.Algorithm, key []byte, derive func()) {
	if a.StaysInRegisters(len(key)) {
		wipe.Reserve()
		derive()
	} else {
		wipe.After(512+digest.KeyDepth(a), derive)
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

// extract writes the pseudorandom key for secret and salt to prk. It needs no case
// for an absent salt, because HMAC pads its key with zeros.
func extract(a kernel.Algorithm, prk, secret, salt []byte) {
	var key digest.Key
	key.Set(a, salt)
	key.Sum(prk, secret)
	key.Wipe()
}

// expand fills out with T(1), T(2) and so on, where T(i) = HMAC(prk, T(i-1) | info | i).
func expand(a kernel.Algorithm, out, prk []byte, info string) {
	var key digest.Key
	key.Set(a, prk)
	var buf kernel.State
	previous, t := buf[:0], buf[:a.Size()]
	for i, rest := byte(1), out; len(rest) > 0; i++ {
		key.SumParts(t, previous, digest.StringBytes(info), []byte{i})
		previous, rest = t, rest[copy(rest, t):]
	}
	key.Wipe()
	clear(buf[:])
}
