package pbkdf2_test

import (
	"crypto/sha3"
	"fmt"
	"hash"
	"math"
	"testing"

	"github.com/hashcore/hashcore/internal/testing/hashtest"
	"github.com/hashcore/hashcore/internal/testing/shatest"
	"github.com/hashcore/hashcore/pbkdf2"
)

func TestEveryLength(t *testing.T) {
	shatest.Algorithms.ForEachPlan(t, func(t *testing.T, a shatest.Algorithm, r shatest.Random) {
		shatest.ForEachKeyLength(t, a, r, func(password, salt []byte, n int) {
			shatest.CheckPBKDF2(t, a.NewOurs, a.NewStandard, password, salt, r.IntN(7)-1, n)
		})
		shatest.CheckPBKDF2(t, a.NewOurs, a.NewStandard, nil, nil, 2, 255*a.Size())
	})
}

func TestAnyHashWorks(t *testing.T) {
	r := shatest.NewRandom(5)
	shatest.CheckPBKDF2(t, sha3.New256, sha3.New256, r.Bytes(20), r.Bytes(20), 3, 100)
	shatest.ForEachUnusualHash(func(ours, std func() hash.Hash) {
		shatest.CheckPBKDF2(t, ours, std, r.Bytes(20), nil, 3, 100)
	})
}

func TestBadLengthsAreRefused(t *testing.T) {
	allocated := hashtest.Allocated(func() {
		for _, a := range shatest.Algorithms {
			tooManyBlocks := int(min(math.MaxInt, math.MaxUint32*uint64(a.Size())+1))
			for _, h := range []func() hash.Hash{a.NewOurs, a.NewStandard} {
				for _, n := range []int{math.MinInt, -1, 0, tooManyBlocks, math.MaxInt} {
					key, want := pbkdf2.Key(h, "", nil, 1, n)
					if key != nil || want == nil {
						t.Errorf("got %d bytes and %v, want an error", len(key), want)
					}
					for count := range 3 {
						keys, err := pbkdf2.KeyBatch(h, make([]string, count), make([][]byte, count), 1, n)
						if keys != nil || fmt.Sprint(err) != fmt.Sprint(want) {
							t.Errorf("%d keys of %d bytes: got %d and %v, want %v", count, n, len(keys), err, want)
						}
					}
				}
			}
		}
	})
	if allocated > 1<<24 {
		t.Errorf("%d bytes were allocated for keys that were refused", allocated)
	}
}

// One kernel call makes a limited number of iterations, which depends on the lanes in use.
// These iteration counts lie around that limit.
func TestIterationsAcrossKernelCalls(t *testing.T) {
	shatest.Algorithms.ForEachPlan(t, func(t *testing.T, a shatest.Algorithm, r shatest.Random) {
		for blocks := 1; blocks <= a.Plan().Lanes+1; blocks += shatest.QuickStep(5) {
			id, _ := a.Plan().Next(blocks)
			run := 32 << 10 / a.BlockSize() / id.Info().Lanes
			for _, iter := range []int{run + 2, run + 1, 2*run + 5}[:3/shatest.QuickStep(3)] {
				shatest.CheckPBKDF2(t, a.NewOurs, a.NewStandard, r.Bytes(12), r.Bytes(16), iter, blocks*a.Size())
			}
		}
	})
}
