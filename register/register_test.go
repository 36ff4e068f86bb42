package register_test

import (
	"bytes"
	"crypto"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/fips140"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"hash"
	"reflect"
	"strings"
	"sync"
	"testing"

	"github.com/hashcore/hashcore/internal/digest"
	"github.com/hashcore/hashcore/internal/testing/hashtest"
	"github.com/hashcore/hashcore/pool"
	_ "github.com/hashcore/hashcore/register"
)

var standard = map[crypto.Hash]func() hash.Hash{
	crypto.SHA1: sha1.New, crypto.SHA224: sha256.New224, crypto.SHA256: sha256.New, crypto.SHA384: sha512.New384,
	crypto.SHA512: sha512.New, crypto.SHA512_224: sha512.New512_224, crypto.SHA512_256: sha512.New512_256,
}

// withStandard runs f as if this package had not been imported.
func withStandard(f func()) {
	if digest.ValidatedBuild {
		f()
		return
	}
	for h, newHash := range standard {
		if registered, ok := h.New().(hash.Cloner); ok { // Any other is the standard one already.
			defer crypto.RegisterHash(h, func() hash.Hash { return must(registered.Clone()) })
		}
		crypto.RegisterHash(h, newHash)
	}
	f()
}

func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

var (
	rsaKey   = sync.OnceValue(func() *rsa.PrivateKey { return must(rsa.GenerateKey(rand.Reader, 2048)) })
	ecdsaKey = sync.OnceValue(func() *ecdsa.PrivateKey { return must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader)) })
	message  = []byte("a message to sign")
)

func digestOf(h crypto.Hash) []byte {
	d := h.New()
	d.Write(message)
	return d.Sum(nil)
}

// It comes first, since the others register hashes themselves.
func TestRegistered(t *testing.T) {
	for h, std := range standard {
		got := h.New()
		ours := strings.Contains(reflect.TypeOf(got).Elem().PkgPath(), "hashcore")
		forwarded := digest.Own(digest.NewSHA256()) == nil // our constructors return the standard digests
		if ours == (fips140.Enabled() || digest.ValidatedBuild || forwarded) {
			t.Errorf("%v is a %T, with FIPS mode %v", h, got, fips140.Enabled())
		}
		if got.Size() != h.Size() || got.BlockSize() != std().BlockSize() {
			t.Errorf("%v has sizes %d and %d", h, got.Size(), got.BlockSize())
		}
	}
}

func TestFIPSModes(t *testing.T) {
	if digest.ValidatedBuild {
		t.Skip("this toolchain has a FIPS mode of its own")
	}
	for _, mode := range []string{"off", "on", "only"} {
		t.Run(mode, func(t *testing.T) {
			hashtest.Rerun(t, "TestRegistered|TestRSA|TestECDSA|TestX509|TestTLS", "GODEBUG=fips140="+mode)
		})
	}
}

// forEachHash leaves out SHA-1 in FIPS mode, which may forbid it.
func forEachHash(t *testing.T, test func(t *testing.T, h crypto.Hash)) {
	if digest.ValidatedBuild {
		t.Skip("the standard hashes would be compared with themselves")
	}
	for h := range standard {
		if h != crypto.SHA1 || !fips140.Enabled() {
			t.Run(h.String(), func(t *testing.T) { test(t, h) })
		}
	}
}

// crosswise makes something under each set of hashes and checks it under the other.
func crosswise(t *testing.T, name string, produce func() []byte, check func([]byte) bool) {
	ours := produce()
	var theirs []byte
	withStandard(func() {
		if theirs = produce(); !check(ours) {
			t.Errorf("%s: the standard hashes refuse ours", name)
		}
	})
	if !check(theirs) {
		t.Errorf("%s: our hashes refuse the standard one", name)
	}
}

func TestRSA(t *testing.T) {
	key := rsaKey()
	forEachHash(t, func(t *testing.T, h crypto.Hash) {
		crosswise(t, "PKCS #1 v1.5",
			func() []byte { return must(rsa.SignPKCS1v15(nil, key, h, digestOf(h))) },
			func(sig []byte) bool { return rsa.VerifyPKCS1v15(&key.PublicKey, h, digestOf(h), sig) == nil })
		pss := &rsa.PSSOptions{SaltLength: rsa.PSSSaltLengthEqualsHash}
		crosswise(t, "PSS",
			func() []byte { return must(rsa.SignPSS(rand.Reader, key, h, digestOf(h), pss)) },
			func(sig []byte) bool { return rsa.VerifyPSS(&key.PublicKey, h, digestOf(h), sig, pss) == nil })
		crosswise(t, "OAEP",
			func() []byte { return must(rsa.EncryptOAEP(h.New(), rand.Reader, &key.PublicKey, message, nil)) },
			func(sealed []byte) bool {
				opened, err := key.Decrypt(nil, sealed, &rsa.OAEPOptions{Hash: h})
				return err == nil && bytes.Equal(opened, message)
			})
	})
}

func TestECDSA(t *testing.T) {
	key := ecdsaKey()
	forEachHash(t, func(t *testing.T, h crypto.Hash) {
		// Without a source of randomness the nonce comes from HMAC over h (RFC 6979).
		sign := func() []byte { return must(key.Sign(nil, digestOf(h), h)) }
		crosswise(t, "ECDSA", sign, func(sig []byte) bool {
			return ecdsa.VerifyASN1(&key.PublicKey, digestOf(h), sig) && bytes.Equal(sig, sign())
		})
	})
}

// These are the hashes of register/pooled, whose import would change the other tests.
func TestWrappedHashes(t *testing.T) {
	if digest.StandardIsValidated() {
		t.Skip("register/pooled does nothing beside a validated module")
	}
	var hashes pool.Pool
	for h := range standard {
		registered := h.New().(hash.Cloner)
		defer crypto.RegisterHash(h, func() hash.Hash { return must(registered.Clone()) })
		crypto.RegisterHash(h, func() hash.Hash { return hashes.Wrap(must(registered.Clone())) })
	}
	t.Run("RSA", TestRSA)
	t.Run("ECDSA", TestECDSA)
	t.Run("TLS", TestTLS)
}
