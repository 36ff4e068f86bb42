package hmac_test

import (
	"context"
	"hash"
	"io"
	"slices"
	"testing"

	"github.com/hashcore/hashcore/filehash"
	"github.com/hashcore/hashcore/hmac"
	"github.com/hashcore/hashcore/internal/testing/shatest"
	"github.com/hashcore/hashcore/pool"
)

func TestWipeEndsStreams(t *testing.T) {
	shatest.Algorithms.ForEach(t, func(t *testing.T, a shatest.Algorithm, r shatest.Random) {
		secret, msg := r.Bytes(32), r.Bytes(10<<10)
		key, other := a.NewKey(secret), a.NewKey(secret)
		streams := []hash.Hash{key.New(), new(pool.Pool).Wrap(key.New())}
		for _, h := range streams {
			streams = append(streams, shatest.Clone(shatest.WriteAll(h, msg)))
		}
		unaffected := other.New()
		key.Wipe()

		for _, h := range streams {
			h.Write(msg) // It needs nothing from the key.
			room := make([]byte, a.Size())
			shatest.WantPanic(t, "wiped Key", func() { h.Sum(room[:0]) })
			shatest.WantEqual(t, "the output of a Sum that panicked", room, make([]byte, a.Size()))
			shatest.WantPanic(t, "wiped Key", func() { h.(hash.Cloner).Clone() })
			shatest.WantPanic(t, "wiped Key", h.Reset)
			shatest.WantPanic(t, "wiped Key", func() { h.Sum(nil) })
		}
		shatest.WantEqual(t, "a stream of another Key", unaffected.Sum(nil), a.StandardMAC(secret))
	})
}

// A wipingReader is empty, and wipes its key when it is read. A hash that takes its bytes
// has then begun, and has not yet been summed.
type wipingReader struct{ key *hmac.Key }

func (r wipingReader) Read([]byte) (int, error) {
	r.key.Wipe()
	return 0, io.EOF
}

func TestWipeEndsTheHashesOfFiles(t *testing.T) {
	key := shatest.SHA256.NewKey([]byte("secret"))
	hasher := filehash.Hasher{Hashes: []func() hash.Hash{key.New}}
	open := func(context.Context, string) (io.ReadCloser, error) { return io.NopCloser(wipingReader{key}), nil }
	shatest.WantPanic(t, "wiped Key", func() {
		for result := range hasher.Readers(t.Context(), slices.Values([]string{"file"}), open) {
			t.Errorf("a wiped key gave the result %+v", result)
		}
	})
}
