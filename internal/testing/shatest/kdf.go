package shatest

import (
	"crypto"
	stdhkdf "crypto/hkdf"
	stdpbkdf2 "crypto/pbkdf2"
	"hash"
	"testing"

	"github.com/hashcore/hashcore/hkdf"
	"github.com/hashcore/hashcore/internal/testing/hashtest"
	"github.com/hashcore/hashcore/pbkdf2"
	"github.com/hashcore/hashcore/sha256"
)

// CheckHKDF compares the three functions of package hkdf over the hash ours with the
// standard library's over std, for a key of n bytes.
func CheckHKDF[H hash.Hash](t *testing.T, ours, std func() H, secret, salt []byte, info string, n int) {
	which := []int{len(secret), len(salt), len(info), n}
	WantEqual(t, "Extract", Must(hkdf.Extract(ours, secret, salt)), Must(stdhkdf.Extract(std, secret, salt)), which...)
	WantEqual(t, "Expand", Must(hkdf.Expand(ours, secret, info, n)), Must(stdhkdf.Expand(std, secret, info, n)), which...)
	WantEqual(t, "Key", Must(hkdf.Key(ours, secret, salt, info, n)), Must(stdhkdf.Key(std, secret, salt, info, n)), which...)
}

// CheckPBKDF2 compares pbkdf2.Key over the hash ours with the standard library's over
// std, for a key of n bytes.
func CheckPBKDF2[H hash.Hash](t *testing.T, ours, std func() H, password, salt []byte, iter, n int) {
	WantEqual(t, "lengths of password and salt, iterations and length of key",
		Must(pbkdf2.Key(ours, string(password), salt, iter, n)), Must(stdpbkdf2.Key(std, string(password), salt, iter, n)),
		len(password), len(salt), iter, n)
}

// ForEachKeyLength calls test for key lengths of up to 17 digests, and for the longest that
// HKDF allows. The secret and the salt have many lengths, and lie next to guard pages.
func ForEachKeyLength(t *testing.T, a Algorithm, r Random, test func(secret, salt []byte, n int)) {
	secrets, salts := hashtest.NewGuardedBuffer(t, 300), hashtest.NewGuardedBuffer(t, 300)
	for n := 1; n <= 17*a.Size(); n += n/(2*a.Size())*2 + QuickStep(40) {
		test(secrets.Place(r.Bytes(n%301), r.Bool()), salts.Place(r.Bytes(r.IntN(301)), r.Bool()), n)
	}
	test(nil, nil, 255*a.Size())
}

// ForEachUnusualHash calls test with each pair of [UnusualFactories] that has one digest size.
func ForEachUnusualHash(test func(ours, std func() hash.Hash)) {
	std := UnusualFactories(crypto.SHA256.New, crypto.SHA224.New)
	for name, factory := range UnusualFactories(sha256.New, sha256.New224) {
		if name != "alternating" {
			test(factory, std[name])
		}
	}
}

// CheckKeyBatch compares pbkdf2.KeyBatch over the hash ours with the standard library's
// PBKDF2 over std, for count random passwords and salts.
func CheckKeyBatch[H hash.Hash](t *testing.T, ours, std func() H, r Random, count, iter, length int) {
	passwords, salts := make([]string, count), make([][]byte, count)
	for i := range count {
		passwords[i], salts[i] = string(r.Bytes(r.OneOf(0, 8, 20, BoundaryLength(r)))), r.Bytes(r.OneOf(0, 16, 16, BoundaryLength(r)))
	}
	keys, err := pbkdf2.KeyBatch(ours, passwords, salts, iter, length)
	if len(keys) != count || err != nil {
		t.Fatalf("got %d keys and %v, want %d", len(keys), err, count)
	}
	for i, key := range keys {
		WantEqual(t, "key, count, iterations and length", key, Must(stdpbkdf2.Key(std, passwords[i], salts[i], iter, length)), i, count, iter, length)
		clear(key[:cap(key)]) // This must not reach the next key.
	}
}
