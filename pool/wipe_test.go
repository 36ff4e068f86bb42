package pool

import (
	"crypto"
	"hash"
	"runtime"
	"testing"

	"github.com/hashcore/hashcore"
	"github.com/hashcore/hashcore/hmac"
	"github.com/hashcore/hashcore/internal/digest"
	"github.com/hashcore/hashcore/internal/kernel"
	"github.com/hashcore/hashcore/internal/testing/hashtest"
	"github.com/hashcore/hashcore/internal/testing/keysearch"
	"github.com/hashcore/hashcore/internal/wipe"
)

func TestWrappedHMACsLeaveNoKey(t *testing.T) {
	keysearch.CheckEveryKernel(t, func(h crypto.Hash, newHash func() hash.Hash) (calls []keysearch.Call) {
		chunk := testData[:minChunk]
		wrap := func(s *keysearch.Secrets) hash.Hash {
			return sharingPool().Wrap(s.NewMAC(h, newHash, 32))
		}
		// runGroup hashes a full group, whose last member writes lastChunk.
		runGroup := func(s *keysearch.Secrets, lastChunk []byte) {
			var g group
			var digests []*digest.Digest
			p := new(Pool)
			for i := range kernel.MaxLanes {
				digests = append(digests, digest.Of(wrap(s)))
				g.add(p.borrowWriter(digests[i], chunk))
			}
			g.writers[g.count-1].chunk = lastChunk
			before := g
			g.run()
			for i, w := range before.members() {
				p.finishWriter(w, digests[i])
			}
		}
		add := func(name string, run func(*keysearch.Secrets)) {
			calls = append(calls, keysearch.Call{Name: name, Run: run, Values: func(s *keysearch.Secrets) []keysearch.Value {
				return keysearch.KeyValues(h, "key", s.Key(0, 32), chunk)
			}})
		}

		add("Wrap", func(s *keysearch.Secrets) { wrap(s) })
		add("a short Write", func(s *keysearch.Secrets) { wrap(s).Write(chunk[:minChunk-1]) })
		add("a long Write", func(s *keysearch.Secrets) { wrap(s).Write(chunk) })
		add("Sum", func(s *keysearch.Secrets) { wrap(s).Sum(nil) })
		if p := new(Pool); !isIn(p, p.Wrap(hmac.New(newHash, nil))) {
			return calls // This plan has one lane, so Wrap returns its argument.
		}
		add("Clone", func(s *keysearch.Secrets) {
			clone, _ := wrap(s).(hash.Cloner).Clone()
			s.Discard(clone.(*digest.PooledHMAC).HMAC)
		})
		add("a batch", func(s *keysearch.Secrets) { runGroup(s, chunk) })
		add("writers on many goroutines", func(s *keysearch.Secrets) {
			p, _ := poolWithOneShard()
			hashes := make([]hash.Hash, kernel.MaxLanes)
			for i := range hashes {
				hashes[i] = p.Wrap(s.NewMAC(h, newHash, 32))
			}
			writeAtOnce(hashes, chunk)
		})
		if hashcore.Enclave {
			return calls // There are no guard pages to fault on.
		}
		faulty := hashtest.Overrun(t, 10, minChunk)
		add("a batch that faults", func(s *keysearch.Secrets) {
			runGroup(s, faulty)
			// A fault is a signal, which saves the registers where the library cannot reach
			// them. And only a kernel that returns clears its registers, as that of the next
			// batch does. That batch must not overwrite what the first left on the stack.
			farBelow(func() { runGroup(s, chunk) }, false)
			if err := keysearch.ClearSignalStack(); err != nil {
				t.Error(err)
			}
		})
		return calls
	})
}

// farBelow calls f from a frame that is larger than any batch's. Unless use is true, it
// writes nothing to that frame.
//
//go:noinline
func farBelow(f func(), use bool) {
	if use {
		var frame [wipe.MaxDepth]byte
		runtime.KeepAlive(&frame)
	}
	f()
}
