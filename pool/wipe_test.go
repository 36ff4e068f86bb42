package pool

import (
	"crypto"
	"hash"
	"testing"

	"github.com/hashcore/hashcore"
	"github.com/hashcore/hashcore/hmac"
	"github.com/hashcore/hashcore/internal/kernel"
	"github.com/hashcore/hashcore/internal/testing/hashtest"
	"github.com/hashcore/hashcore/internal/testing/keysearch"
	"github.com/hashcore/hashcore/internal/wipe"
)

func TestWrappedHMACsLeaveNoKey(t *testing.T) {
	keysearch.CheckEveryKernel(t, func(h crypto.Hash, newHash func() hash.Hash) (calls []keysearch.Call) {
		chunk := testData[:minChunk]
		wrap := func(s *keysearch.Secrets) hash.Hash {
			return new(Pool).Wrap(s.NewMAC(h, newHash, 32))
		}
		// lead hashes a full group, whose last member writes lastChunk.
		lead := func(s *keysearch.Secrets, lastChunk []byte) {
			var g group
			for range kernel.MaxLanes {
				w := writerOf(wrap(s))
				w.unhashed = chunk
				g.add(w)
			}
			g.writers[g.count-1].unhashed = lastChunk
			g.lead(g.writers[0])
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
		if writerOf(new(Pool).Wrap(hmac.New(newHash, nil))) == nil {
			return calls // This plan has one lane, so Wrap returns its argument.
		}
		add("Clone", func(s *keysearch.Secrets) {
			clone, _ := wrap(s).(hash.Cloner).Clone()
			s.Discard(clone.(*wrappedHMAC).mac)
		})
		add("a batch", func(s *keysearch.Secrets) { lead(s, chunk) })
		if hashcore.Enclave {
			return calls // There are no guard pages to fault on.
		}
		faulty := hashtest.Overrun(t, 10, minChunk)
		add("a batch that faults", func(s *keysearch.Secrets) {
			// A fault is a signal, which saves the registers, and a panic may move a
			// small stack. Both copies are beyond the library's reach.
			wipe.After(wipe.MaxDepth, func() {})
			lead(s, faulty)
			lead(s, chunk) // The writers go on, and only a kernel that returns clears its registers.
			if err := keysearch.ClearSignalStack(); err != nil {
				t.Error(err)
			}
		})
		return calls
	})
}
