package contract

import (
	"bytes"
	"hash"
	"slices"
	"sync"
	"testing"

	"github.com/hashcore/hashcore/hkdf"
	"github.com/hashcore/hashcore/hmac"
	"github.com/hashcore/hashcore/internal/testing/hashtest"
	"github.com/hashcore/hashcore/internal/testing/shatest"
	"github.com/hashcore/hashcore/pbkdf2"
	"github.com/hashcore/hashcore/sha256"
)

// Under -race, a write to anything that the goroutines share fails this test.
func TestManyGoroutines(t *testing.T) {
	shatest.Algorithms.ForEachPlan(t, func(t *testing.T, a shatest.Algorithm, r shatest.Random) {
		secret, data := r.Bytes(32), r.Bytes(1280)
		k, prefix, msgs := a.NewKey(secret), shatest.WriteAll(a.NewOurs(), secret), slices.Collect(slices.Chunk(data, 150))
		keys := slices.Repeat([]*hmac.Key{k}, len(msgs))
		everything := func() []byte {
			batch, pairs := make([]byte, len(msgs)*a.Size()), make([]byte, len(data)/2)
			a.SumBatch(batch, msgs)
			sha256.SumPairs(pairs, data)
			streams, ok := []hash.Hash{a.NewOurs(), k.New(), shatest.Clone(prefix)}, make([]bool, len(msgs))
			a.WriteBatch(streams, [][]byte{data, data, data})
			macs := hmac.AppendBatch(nil, keys, msgs)
			if !hmac.VerifyBatch(ok, keys, slices.Collect(slices.Chunk(macs, a.Size())), msgs) {
				return nil
			}
			passwords, _ := pbkdf2.KeyBatch(a.NewOurs, []string{"a", "b", "c"}, msgs[:3], 2, 70)
			return slices.Concat(batch, pairs, shatest.SumAll(streams), a.Sum(data), a.AppendBatch(nil, prefix, msgs),
				a.AppendParts(nil, prefix, msgs, msgs), a.AppendChunks(nil, prefix, data, 70), macs, slices.Concat(passwords...),
				shatest.Must(a.AppendChunksAt(nil, prefix, bytes.NewReader(data), 1000, 70)),
				shatest.Must(a.AppendChunksFrom(nil, prefix, bytes.NewReader(data), 70)),
				k.Append(nil, data), k.AppendBatch(nil, msgs), shatest.WriteAll(k.New(), data).Sum(nil),
				hmac.Append(nil, a.Hash, secret, data), shatest.WriteAll(hmac.New(a.NewOurs, secret), data).Sum(nil),
				shatest.Must(hkdf.Key(a.NewOurs, secret, data, "info", 100)), shatest.Must(pbkdf2.Key(a.NewOurs, "pw", data, 3, 200)))
		}
		want, tag := everything(), a.StandardMAC(secret, data)
		goroutines := 24
		if testing.Short() && !hashtest.RaceDetector {
			goroutines = 2
		}
		var wg sync.WaitGroup
		for range goroutines {
			wg.Go(func() {
				for range 4 / shatest.QuickStep(4) {
					if want == nil || !bytes.Equal(everything(), want) || !k.Verify(tag, data) {
						t.Error("a result differs among goroutines")
					}
				}
			})
		}
		wg.Wait()
	})
}
