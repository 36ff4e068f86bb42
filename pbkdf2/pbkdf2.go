// Package pbkdf2 is the password-based key derivation function of RFC 8018. It
// replaces crypto/pbkdf2. With hashcore's hashes it takes a fast path, and with
// any other hash it calls crypto/pbkdf2. The fast path clears its own copies of the
// password, but not the caller's string or the result.
//
// A derivation takes long enough for the runtime to preempt it with a signal, which saves
// states that are as secret as the password on the thread's signal stack. Only the runtime
// can clear those. On Linux on amd64 and arm64, from Go 1.26, it does so in the next garbage
// collection if you build with GOEXPERIMENT=runtimesecret and use package runtime/secret:
//
//	secret.Do(func() { key, err = pbkdf2.Key(sha256.New, password, salt, 600_000, 32) })
//	runtime.GC() // only if you cannot wait for the next collection
package pbkdf2

import (
	"bytes"
	stdpbkdf2 "crypto/pbkdf2"
	"errors"
	"hash"
	"math"

	"github.com/hashcore/hashcore/internal/batch"
	"github.com/hashcore/hashcore/internal/digest"
)

// Key derives keyLength bytes from a password and a salt, with iter iterations
// of HMAC over h. The salt should be random and at least 16 bytes long. An iter
// below 1 acts as 1. A length below 1, or above 2^32-1 digests, is an error.
func Key[Hash hash.Hash](h func() Hash, password string, salt []byte, iter, keyLength int) ([]byte, error) {
	if keyLength <= 0 {
		return nil, errTooShort
	}
	pair := digest.HashPair{h(), h()}
	a, ours := pair.Algorithm()
	if !ours {
		// The copy goes to the heap, so that the caller's salt need not.
		return stdpbkdf2.Key(digest.Replay(pair, h), password, bytes.Clone(salt), iter, keyLength)
	}
	if tooLong(keyLength, a.Size()) {
		return nil, errTooLong
	}
	out := make([]byte, keyLength)
	derive(a, [][]byte{out}, []string{password}, [][]byte{salt}, iter)
	return out, nil
}

// KeyBatch returns [Key](h, passwords[i], salts[i], iter, keyLength) for every i,
// deriving several at once. It returns the same errors as Key, and panics if
// passwords and salts differ in length.
func KeyBatch[H hash.Hash](h func() H, passwords []string, salts [][]byte, iter, keyLength int) (keys [][]byte, err error) {
	batch.SameLength("pbkdf2", "passwords", len(passwords), "salts", len(salts))
	if keyLength <= 0 {
		return nil, errTooShort
	}
	pair := digest.HashPair{h(), h()}
	if tooLong(keyLength, pair[0].Size()) {
		return nil, errTooLong
	}
	keys = make([][]byte, len(passwords))
	a, ours := pair.Algorithm()
	if !ours {
		factory := digest.Replay(pair, h)
		for i, password := range passwords {
			if keys[i], err = stdpbkdf2.Key(factory, password, bytes.Clone(salts[i]), iter, keyLength); err != nil {
				return nil, err
			}
		}
		return keys, nil
	}
	for i := range keys {
		keys[i] = make([]byte, keyLength)
	}
	derive(a, keys, passwords, salts, iter)
	return keys, nil
}

var (
	errTooShort = errors.New("pbkdf2: keyLength must be larger than 0")
	errTooLong  = errors.New("pbkdf2: keyLength too long")
)

// tooLong reports whether keyLength is more than RFC 8018 allows, or too large to round
// up to whole digests.
func tooLong(keyLength, digestSize int) bool {
	return keyLength > math.MaxInt-digestSize || uint64(keyLength) > math.MaxUint32*uint64(digestSize)
}
