package contract

import (
	"crypto"
	stdhkdf "crypto/hkdf"
	stdpbkdf2 "crypto/pbkdf2"
	"crypto/sha3"
	"fmt"
	"hash"
	"math"
	"runtime"
	"testing"

	"github.com/hashcore/hashcore/hkdf"
	"github.com/hashcore/hashcore/internal/hashtest"
	"github.com/hashcore/hashcore/pbkdf2"
	"github.com/hashcore/hashcore/sha256"
)

func derived(key []byte, err error) []byte {
	if err != nil {
		panic(err)
	}
	return key
}

// checkKDFs compares all four functions with the standard library's.
func checkKDFs[H hash.Hash](t *testing.T, ours, std func() H, secret, salt []byte, info string, iter, n int) {
	which := []int{len(secret), len(salt), len(info), iter, n}
	same(t, "Extract", derived(hkdf.Extract(ours, secret, salt)), derived(stdhkdf.Extract(std, secret, salt)), which...)
	same(t, "Expand", derived(hkdf.Expand(ours, secret, info, n)), derived(stdhkdf.Expand(std, secret, info, n)), which...)
	same(t, "HKDF", derived(hkdf.Key(ours, secret, salt, info, n)), derived(stdhkdf.Key(std, secret, salt, info, n)), which...)
	same(t, "PBKDF2", derived(pbkdf2.Key(ours, string(secret), salt, iter, n)), derived(stdpbkdf2.Key(std, string(secret), salt, iter, n)), which...)
}

func TestKDFLengths(t *testing.T) {
	forEach(t, func(t *testing.T, a algorithm, r random) {
		secrets, salts := hashtest.NewFence(t, 300), hashtest.NewFence(t, 300)
		for n := 1; n <= 17*a.Size(); n += 1 + n/(2*a.Size())*2 + stride(40) - 1 {
			secret, salt := secrets.Place(r.bytes(n%301), r.coin()), salts.Place(r.bytes(r.IntN(301)), r.coin())
			checkKDFs(t, a.ours, a.New, secret, salt, string(r.bytes(r.IntN(301))), r.IntN(7)-1, n)
		}
		checkKDFs(t, a.ours, a.New, nil, nil, "", 2, 255*a.Size())
	})
}

// Iterations are cut into runs, whose length depends on the lanes in use.
func TestPBKDF2AcrossRuns(t *testing.T) {
	forEach(t, func(t *testing.T, a algorithm, r random) {
		for blocks := 1; blocks <= a.choice().Lanes+1; blocks += stride(5) {
			id, _ := a.choice().Next(blocks)
			run := 32 << 10 / a.blockSize() / id.Info().Lanes
			for _, iter := range []int{run + 2, run + 1, 2*run + 5}[:3/stride(3)] {
				checkKDFs(t, a.ours, a.New, r.bytes(12), r.bytes(16), "", iter, blocks*a.Size())
			}
		}
	})
}

func TestKDFsTakeAnyHash(t *testing.T) {
	r := seeded(5)
	checkKDFs(t, sha3.New256, sha3.New256, r.bytes(20), r.bytes(20), "info", 3, 100)
	std := oddFactories(crypto.SHA256.New, crypto.SHA224.New)
	for name, factory := range oddFactories(sha256.New, sha256.New224) {
		if name != "alternating" { // it has no one digest size
			checkKDFs(t, factory, std[name], r.bytes(20), nil, "info", 3, 100)
		}
	}
}

func TestKDFRefusesLengths(t *testing.T) {
	forAlgorithms(t, func(t *testing.T, a algorithm, _ random) {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		refused := func(key []byte, err error) {
			t.Helper()
			if key != nil || err == nil {
				t.Errorf("got %d bytes and %v, want an error", len(key), err)
			}
		}
		tooManyBlocks := int(min(math.MaxInt, math.MaxUint32*uint64(a.Size())+1))
		for _, h := range []func() hash.Hash{a.ours, a.New} {
			for _, n := range []int{math.MinInt, -1, 255*a.Size() + 1, 1 << 30, math.MaxInt} {
				refused(hkdf.Key(h, nil, nil, "", n))
				refused(hkdf.Expand(h, nil, "", n))
			}
			for _, n := range []int{math.MinInt, -1, 0, tooManyBlocks, math.MaxInt} {
				refused(pbkdf2.Key(h, "", nil, 1, n))
				_, want := pbkdf2.Key(h, "", nil, 1, n)
				for count := range 3 {
					if keys, err := pbkdf2.KeyBatch(h, make([]string, count), make([][]byte, count), 1, n); keys != nil || fmt.Sprint(err) != fmt.Sprint(want) {
						t.Errorf("%d keys of %d bytes: got %d and %v, want %v", count, n, len(keys), err, want)
					}
				}
			}
			if key := derived(hkdf.Key(h, nil, nil, "", 0)); key == nil || len(key) != 0 {
				t.Errorf("length 0 gave %#v, want an empty key", key)
			}
		}
		runtime.ReadMemStats(&after)
		if n := after.TotalAlloc - before.TotalAlloc; n > 1<<24 {
			t.Errorf("%d bytes were allocated on the way", n)
		}
	})
}
