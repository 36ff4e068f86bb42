package pbkdf2_test

import (
	"crypto"
	"crypto/sha3"
	"hash"
	"testing"

	"github.com/hashcore/hashcore/internal/testing/shatest"
	"github.com/hashcore/hashcore/pbkdf2"
	"github.com/hashcore/hashcore/sha256"
)

// Each block of a key is computed in its own lane, so one key may span two groups of lanes.
func TestKeyBatch(t *testing.T) {
	shatest.Algorithms.ForEachPlan(t, func(t *testing.T, a shatest.Algorithm, r shatest.Random) {
		d := a.Size()
		for count := 0; count <= 2*a.Plan().Lanes+2; count += shatest.QuickStep(3) {
			for _, length := range []int{d, 2*d + 1, 1, d - 1, d + 1, 5 * d}[:6/shatest.QuickStep(3)] {
				shatest.CheckKeyBatch(t, a.NewOurs, a.NewStandard, r, count, r.IntN(6)-1, length)
			}
		}
		if !shatest.IsQuickRun() {
			shatest.CheckKeyBatch(t, a.NewOurs, a.NewStandard, r, a.Plan().Lanes+1, 600, d)
			shatest.CheckKeyBatch(t, a.NewOurs, a.NewStandard, r, 2, 2, 257*d+1) // The last block's number needs two bytes.
		}
	})
}

func TestKeyBatchTakesAnyHash(t *testing.T) {
	r := shatest.NewRandom(9)
	for count := range 4 {
		shatest.CheckKeyBatch(t, sha3.New256, sha3.New256, r, count, 3, 70)
		shatest.CheckKeyBatch(t, crypto.SHA512.New, crypto.SHA512.New, r, count, 3, 70)
		shatest.ForEachUnusualHash(func(ours, std func() hash.Hash) { shatest.CheckKeyBatch(t, ours, std, r, count, 3, 70) })
	}
}

func TestKeyBatchRefusesMisuse(t *testing.T) {
	for _, h := range []func() hash.Hash{sha256.New, crypto.MD5.New} {
		for _, salts := range []int{0, 1, 3} {
			shatest.WantPanic(t, "passwords and salts have different lengths", func() { pbkdf2.KeyBatch(h, make([]string, 2), make([][]byte, salts), 1, 1) })
		}
	}
	shared := sha256.New()
	shatest.WantPanic(t, "does not produce unique values", func() { pbkdf2.KeyBatch(func() hash.Hash { return shared }, []string{""}, [][]byte{nil}, 1, 1) })
}
