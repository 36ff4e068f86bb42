package digest_test

import (
	stdhmac "crypto/hmac"
	"crypto/md5"
	"hash"
	"slices"
	"testing"

	"github.com/hashcore/hashcore/hmac"
	"github.com/hashcore/hashcore/internal/digest"
	"github.com/hashcore/hashcore/internal/kernel"
	"github.com/hashcore/hashcore/internal/testing/hashtest"
	"github.com/hashcore/hashcore/internal/testing/shatest"
)

// newDigest returns a Digest of a, even in a build whose constructors return standard hashes.
func newDigest(a shatest.Algorithm) *digest.Digest {
	alg, _ := kernel.ForHash(a.Hash)
	return digest.New(alg)
}

func TestAssignmentMakesAnIndependentCopy(t *testing.T) {
	shatest.Algorithms.ForEach(t, func(t *testing.T, a shatest.Algorithm, r shatest.Random) {
		for n := range 2 * a.BlockSize() {
			head, x, y := r.Bytes(n), r.Bytes(150), r.Bytes(150)
			original := newDigest(a)
			original.Write(head)
			copied := *original
			shatest.WantEqual(t, "original", shatest.WriteAll(original, x).Sum(nil), a.StandardSum(head, x), n)
			shatest.WantEqual(t, "copy", shatest.WriteAll(&copied, y).Sum(nil), a.StandardSum(head, y), n)
		}
	})
}

func TestResumeContinuesFromProgress(t *testing.T) {
	shatest.Algorithms.ForEach(t, func(t *testing.T, a shatest.Algorithm, r shatest.Random) {
		for n := range 2*a.BlockSize() + 2 {
			msg, d := r.Bytes(n), newDigest(a)
			d.Write(msg)
			state, hashed, buffered := digest.Progress(d)
			shatest.WantEqual(t, "buffered bytes", buffered, msg[n-n%a.BlockSize():], n)

			resumed := newDigest(shatest.SHA512_224)
			resumed.Write(r.Bytes(99)) // Resume must discard all of this.
			digest.Resume(resumed, digest.AlgorithmOf(d), state, hashed)
			shatest.WantEqual(t, "digest", shatest.WriteAll(resumed, buffered).Sum(nil), a.StandardSum(msg), n)
		}
	})
}

func TestFromStandard(t *testing.T) {
	shatest.Algorithms.ForEach(t, func(t *testing.T, a shatest.Algorithm, r shatest.Random) {
		for n := 0; n <= 2*a.BlockSize(); n += shatest.QuickStep(7) {
			head, tail := r.Bytes(n), r.Bytes(70)
			std := shatest.WriteAll(a.NewStandard(), head)
			d, ok := digest.FromStandard(std)
			if !ok {
				t.Fatalf("a %T was refused", std)
			}
			shatest.WantEqual(t, "converted", shatest.WriteAll(&d, tail).Sum(nil), a.StandardSum(head, tail), n)
			shatest.WantEqual(t, "the standard hash afterwards", std.Sum(nil), a.StandardSum(head), n)
		}
		for _, h := range []hash.Hash{nil, md5.New(), shatest.Wrapper{Hash: a.NewStandard()}, stdhmac.New(a.NewStandard, nil)} {
			if _, ok := digest.FromStandard(h); ok {
				t.Errorf("a %T was taken for a standard SHA digest", h)
			}
		}
	})
}

// Whoever writes to the result of Of clears the stack only if that Digest is marked as keyed.
func TestOfGivesNoUnmarkedInnerHash(t *testing.T) {
	hashtest.EachPlan(t, func(t *testing.T) {
		for _, a := range shatest.Algorithms {
			for _, mac := range []hash.Hash{hmac.New(a.NewOurs, nil), a.NewKey(nil).New()} {
				if d := digest.Of(mac); d != nil && !digest.IsKeyed(d) {
					t.Errorf("the inner hash of an HMAC over %v is not marked as keyed", a)
				}
			}
		}
	})
}

func TestOfReturnsTheDigestThatWriteFeeds(t *testing.T) {
	if shatest.UsesStandardLibrary() {
		t.Skip("this build's constructors return the standard library's hashes")
	}
	shatest.Algorithms.ForEach(t, func(t *testing.T, a shatest.Algorithm, r shatest.Random) {
		key, msg := r.Bytes(20), r.Bytes(200)
		plain, macs := a.NewOurs(), []hash.Hash{hmac.New(a.NewOurs, key), a.NewKey(key).New()}
		digest.Of(plain).Write(msg)
		shatest.WantEqual(t, "digest", plain.Sum(nil), a.StandardSum(msg))
		if digest.Own(plain) != digest.Of(plain) {
			t.Error("Own and Of differ for a plain digest")
		}
		for i, mac := range macs {
			digest.Of(mac).Write(msg)
			shatest.WantEqual(t, "MAC", mac.Sum(nil), a.StandardMAC(key, msg), i)
		}
		others := []hash.Hash{nil, md5.New(), a.NewStandard(), shatest.Wrapper{Hash: a.NewOurs()}}
		for _, h := range others {
			if digest.Of(h) != nil {
				t.Errorf("Of found a Digest in a %T", h)
			}
		}
		for _, h := range slices.Concat(others, macs) {
			if digest.Own(h) != nil {
				t.Errorf("Own took a %T for a Digest", h)
			}
		}
	})
}

func TestTryBufferTakesOnlyWhatLeavesTheBlockIncomplete(t *testing.T) {
	shatest.Algorithms.ForEach(t, func(t *testing.T, a shatest.Algorithm, r shatest.Random) {
		head := r.Bytes(a.BlockSize() + 5)
		for n := range a.BlockSize() + 1 {
			d, p := newDigest(a), r.Bytes(n)
			d.Write(head)
			taken := digest.TryBuffer(d, p)
			if want := 5+n < a.BlockSize(); taken != want {
				t.Fatalf("TryBuffer of %d bytes after 5 returns %v", n, taken)
			}
			if !taken {
				d.Write(p)
			}
			shatest.WantEqual(t, "digest", d.Sum(nil), a.StandardSum(head, p), n)
		}
	})
}
