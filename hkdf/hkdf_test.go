package hkdf_test

import (
	"crypto/sha3"
	"hash"
	"math"
	"testing"

	"github.com/hashcore/hashcore/hkdf"
	"github.com/hashcore/hashcore/internal/testing/hashtest"
	"github.com/hashcore/hashcore/internal/testing/shatest"
)

func TestEveryLength(t *testing.T) {
	shatest.Algorithms.ForEachPlan(t, func(t *testing.T, a shatest.Algorithm, r shatest.Random) {
		shatest.ForEachKeyLength(t, a, r, func(secret, salt []byte, n int) {
			shatest.CheckHKDF(t, a.NewOurs, a.NewStandard, secret, salt, string(r.Bytes(r.IntN(301))), n)
		})
		shatest.CheckHKDF(t, a.NewOurs, a.NewStandard, nil, nil, "", 255*a.Size())
	})
}

func TestAnyHashWorks(t *testing.T) {
	r := shatest.NewRandom(5)
	shatest.CheckHKDF(t, sha3.New256, sha3.New256, r.Bytes(20), r.Bytes(20), "info", 100)
	shatest.ForEachUnusualHash(func(ours, std func() hash.Hash) {
		shatest.CheckHKDF(t, ours, std, r.Bytes(20), nil, "info", 100)
	})
}

func TestBadLengthsAreRefused(t *testing.T) {
	wantError := func(key []byte, err error) {
		t.Helper()
		if key != nil || err == nil {
			t.Errorf("got %d bytes and %v, want an error", len(key), err)
		}
	}
	allocated := hashtest.Allocated(func() {
		for _, a := range shatest.Algorithms {
			for _, h := range []func() hash.Hash{a.NewOurs, a.NewStandard} {
				for _, n := range []int{math.MinInt, -1, 255*a.Size() + 1, 1 << 30, math.MaxInt} {
					wantError(hkdf.Key(h, nil, nil, "", n))
					wantError(hkdf.Expand(h, nil, "", n))
				}
				if key := shatest.Must(hkdf.Key(h, nil, nil, "", 0)); key == nil || len(key) != 0 {
					t.Errorf("length 0 gave %#v, want an empty key", key)
				}
			}
		}
	})
	if allocated > 1<<24 {
		t.Errorf("%d bytes were allocated for keys that were refused", allocated)
	}
}
