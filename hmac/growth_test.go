package hmac_test

import (
	"crypto"
	stdhmac "crypto/hmac"
	"fmt"
	"strings"
	"testing"

	"github.com/hashcore/hashcore/hmac"
	"github.com/hashcore/hashcore/internal/kernel"
	"github.com/hashcore/hashcore/internal/testing/keysearch"
)

// callFromDepth calls f below the given number of frames, which take 24 to 32 bytes each.
//
//go:noinline
func callFromDepth(frames int, f func()) {
	if frames > 0 {
		callFromDepth(frames-1, f)
	} else {
		f()
	}
}

// Go moves a stack that must grow, and leaves the old copy as it was. Where in a call that
// happens depends on how much stack is left, so these calls start at many depths.
func TestGrowingStacksLeaveNoKey(t *testing.T) {
	if !keysearch.Ready(t) {
		return
	}
	// A long message takes several calls of a kernel, and so goes deeper than a short one.
	short, long := zeros[:10], zeros[:kernel.MaxCallBytes+1]
	msgs := [][]byte{short, long}
	uses := map[string]func(h crypto.Hash, secret []byte, key *hmac.Key){
		"Append":              func(h crypto.Hash, secret []byte, _ *hmac.Key) { hmac.Append(nil, h, secret, long) },
		"Key.Append":          func(_ crypto.Hash, _ []byte, key *hmac.Key) { key.Append(nil, long) },
		"Key.Append in parts": func(_ crypto.Hash, _ []byte, key *hmac.Key) { key.Append(nil, short, long) },
		"Key.AppendBatch":     func(_ crypto.Hash, _ []byte, key *hmac.Key) { key.AppendBatch(nil, msgs) },
		"Verify":              func(_ crypto.Hash, _ []byte, key *hmac.Key) { key.Verify(zeros[:key.Size()], short) },
		"VerifyBatch": func(_ crypto.Hash, _ []byte, key *hmac.Key) {
			hmac.VerifyBatch(make([]bool, 2), []*hmac.Key{key, key}, msgs, msgs)
		},
	}
	for _, h := range []crypto.Hash{crypto.SHA256, crypto.SHA384} {
		for name, use := range uses {
			values := func(s *keysearch.Secrets) []keysearch.Value {
				values := keysearch.StateValues(h, "key", s.Key(0, 32), nil)
				if strings.HasPrefix(name, "Verify") {
					mac := stdhmac.New(h.New, s.Key(0, 32))
					mac.Write(short)
					values = append(values, keysearch.Value{Name: "right tag", Bytes: mac.Sum(nil)})
				}
				return values
			}
			var calls []keysearch.Call
			for frames := 0; frames < 256; frames += 3 {
				calls = append(calls, keysearch.Call{Name: fmt.Sprintf("%s over %v below %d frames", name, h, frames), Values: values, Run: func(s *keysearch.Secrets) {
					prepared := make(chan *hmac.Key)
					go func() { prepared <- prepare(s, h, 0) }() // It would grow this goroutine's stack.
					key := <-prepared
					secret := s.Key(0, 32)
					callFromDepth(frames, func() { use(h, secret, key) })
				}})
			}
			for _, found := range keysearch.Search(t, keysearch.NewStack, calls...) {
				t.Error(found)
			}
		}
	}
}
