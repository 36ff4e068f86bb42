package keysearch

import (
	"crypto"
	"hash"
	"runtime/debug"
	"testing"

	"github.com/hashcore/hashcore/hmac"
	"github.com/hashcore/hashcore/internal/digest"
	"github.com/hashcore/hashcore/internal/kernel"
	"github.com/hashcore/hashcore/internal/testing/hashtest"
	"github.com/hashcore/hashcore/internal/testing/shatest"
	"github.com/hashcore/hashcore/sha1"
	"github.com/hashcore/hashcore/sha256"
	"github.com/hashcore/hashcore/sha512"
)

// CheckEveryKernel runs [Check] under every plan that this CPU can use, on the calls
// that makeCalls returns for a hash and for hashcore's constructor of that hash.
func CheckEveryKernel(t *testing.T, makeCalls func(h crypto.Hash, newHash func() hash.Hash) []Call) {
	if !Ready(t) {
		return
	}
	// These are the three families, and the two state sizes with a truncated digest.
	constructors := map[crypto.Hash]func() hash.Hash{
		crypto.SHA1: sha1.New, crypto.SHA256: sha256.New, crypto.SHA512: sha512.New,
		crypto.SHA224: sha256.New224, crypto.SHA384: sha512.New384,
	}
	if testing.Short() {
		constructors = map[crypto.Hash]func() hash.Hash{crypto.SHA256: sha256.New}
	}
	// Plans often differ in one family only, and the others need no second search.
	type search struct {
		h    crypto.Hash
		plan kernel.FamilyPlan
	}
	done := map[search]bool{}
	hashtest.EachPlan(t, func(t *testing.T) {
		for h, newHash := range constructors {
			a, _ := kernel.ForHash(h)
			if s := (search{h, *a.Plan()}); !done[s] {
				done[s] = true
				t.Run(h.String(), func(t *testing.T) {
					// makeCalls may use keys too, and the wipecheck tag cannot measure a call's
					// depth if a collection moves the stack.
					defer debug.SetGCPercent(debug.SetGCPercent(-1))
					Check(t, makeCalls(h, newHash)...)
				})
			}
		}
	})
}

// Discard arranges for the inner hash of mac, which is one of hashcore's HMACs, to be
// overwritten before the search, and returns mac. An HMAC is documented to keep that
// running state, so the search must not count it.
func (s *Secrets) Discard(mac hash.Hash) hash.Hash {
	h := mac.(digest.HMAC)
	s.Cleanup(func() { digest.StartHMAC(h, &digest.Key{Alg: digest.KeyOf(h).Alg}) })
	return mac
}

// NewMAC returns an HMAC from hmac.New under the first key, which has the given size. It
// arranges for the HMAC's own key to be wiped, and calls [Secrets.Discard]. Where hmac.New
// forwards to the standard library, which is documented to clear nothing, the HMAC comes
// from a prepared key.
func (s *Secrets) NewMAC(h crypto.Hash, newHash func() hash.Hash, keySize int) hash.Hash {
	var mac hash.Hash
	if !shatest.ForwardsHMAC() {
		mac = hmac.New(newHash, s.Key(0, keySize))
	} else if key, err := hmac.NewKey(h, s.Key(0, keySize)); err == nil {
		mac = key.New()
	} else {
		panic(err)
	}
	s.Cleanup(digest.KeyOf(mac.(digest.HMAC)).Wipe)
	return s.Discard(mac)
}
