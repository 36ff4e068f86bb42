//go:build !race

package contract

import (
	"bytes"
	"crypto"
	"encoding"
	"hash"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/hashcore/hashcore"
	"github.com/hashcore/hashcore/hkdf"
	"github.com/hashcore/hashcore/hmac"
	"github.com/hashcore/hashcore/internal/testing/hashtest"
	"github.com/hashcore/hashcore/internal/testing/shatest"
	"github.com/hashcore/hashcore/pbkdf2"
	"github.com/hashcore/hashcore/sha1"
	"github.com/hashcore/hashcore/sha256"
	"github.com/hashcore/hashcore/sha512"
)

// Go 1.25 sends whatever goes through a type assertion to the heap.
var assertionsEscape = strings.HasPrefix(runtime.Version(), "go1.25")

// Every buffer below is on the stack, so one that escapes counts as an allocation.
func TestAllocations(t *testing.T) { hashtest.EachPlan(t, testAllocations) }

func testAllocations(t *testing.T) {
	if assertionsEscape && hashcore.Active().SHA256 == hashcore.Stdlib {
		t.Skip("with Go 1.25, forwarding to the standard library allocates")
	}
	atMost := func(limit float64, name string, f func()) {
		if got := hashtest.Allocations(f); got > limit {
			t.Errorf("%s: %v allocations, want at most %v", name, got, limit)
		}
	}
	// forwarding returns the limit for a build that forwards to the standard library.
	// There sha1.New and Key.New choose a hash at run time, which puts it on the heap.
	forwarding := func(limit float64) float64 {
		if shatest.UsesStandardLibrary() {
			return limit
		}
		return 0
	}
	atMost(0, "one-shots", func() {
		var msg [300]byte
		sha1.Sum(msg[:])
		sha256.Sum224(msg[:])
		sha256.Sum256(msg[:])
		sha512.Sum384(msg[:])
		sha512.Sum512(msg[:])
		sha512.Sum512_224(msg[:])
		sha512.Sum512_256(msg[:])
	})
	atMost(forwarding(2), "streams", func() {
		var buf [300]byte
		h1, h256, h512 := sha1.New(), sha256.New(), sha512.New384()
		h1.Write(buf[:])
		h256.Write(h1.Sum(buf[:200]))
		h512.Write(h256.Sum(buf[:200]))
		h512.Sum(buf[:0])
		h512.Reset()
	})
	if !assertionsEscape && !shatest.UsesStandardLibrary() { // Such a build returns the standard SHA-2 digests.
		atMost(0, "marshalling", func() {
			var buf [300]byte
			h1, h256, h512 := sha1.New(), sha256.New224(), sha512.New()
			state, _ := h1.(encoding.BinaryAppender).AppendBinary(buf[:0])
			h1.(encoding.BinaryUnmarshaler).UnmarshalBinary(state)
			state, _ = h256.(encoding.BinaryMarshaler).MarshalBinary()
			h256.(encoding.BinaryUnmarshaler).UnmarshalBinary(state)
			state, _ = h512.(encoding.BinaryAppender).AppendBinary(buf[:0])
			h512.(encoding.BinaryUnmarshaler).UnmarshalBinary(state)
			h256.(hash.Cloner).Clone()
		})
	}
	atMost(0, "batches", func() {
		var buf [640]byte
		var msgs [10][]byte
		for i := range msgs {
			msgs[i] = buf[:60*i]
		}
		sha1.SumBatch(make([][20]byte, 10), msgs[:])
		sha256.Sum256Batch(make([][32]byte, 10), msgs[:])
		sha512.Sum384Batch(make([][48]byte, 10), msgs[:])
		prefix := sha256.New()
		prefix.Write(buf[:1])
		sha256.AppendBatch(make([]byte, 0, 320), prefix, msgs[:])
		sha256.SumPairs(buf[:], buf[:])
	})
	atMost(forwarding(1), "parts and chunks", func() {
		var buf [3000]byte
		var out [40 * 64]byte
		var heads, bodies [40][]byte
		for i := range heads {
			heads[i], bodies[i] = buf[:i%9], buf[:i*i*i%len(buf)]
		}
		h1, h256, h512 := sha1.New(), sha256.New224(), sha512.New()
		h256.Write(buf[:1])
		sha1.AppendBatchParts(out[:0], h1, heads[:], bodies[:])
		sha256.AppendBatchParts(out[:0], h256, heads[:], heads[:])
		sha512.AppendBatchParts(out[:0], h512, heads[:], bodies[:], heads[:])
		sha1.AppendChunks(out[:0], h1, buf[:], 100)
		sha256.AppendChunks(buf[:0], h256, buf[:], 40)
		sha512.AppendChunks(buf[:0], h512, buf[:2900], 64)
	})
	for _, a := range shatest.OnePerFamily {
		// This is long enough for the lanes of any plan, and leaves one byte buffered.
		data := make([]byte, a.BlockSize()*(4*a.Plan().MinRefillBlocks+2)+1)
		streams, chunks := append(a.NewStreams(17), a.NewKey(nil).New(), hmac.New(a.NewOurs, nil)), slices.Repeat([][]byte{data}, 19)
		atMost(0, "WriteBatch", func() { a.WriteBatch(streams, chunks) })

		reader, dst, prefix := bytes.NewReader(data), make([]byte, 0, len(data)*a.Size()), a.NewOurs()
		atMost(1, "AppendChunksAt", func() { a.AppendChunksAt(dst, prefix, reader, int64(len(data)), 100) })
	}

	k := shatest.SHA256.NewKey([]byte("key"))
	atMost(forwarding(3), "one-shot and prepared HMAC", func() {
		var key, msg, tag [200]byte
		hmac.Append(tag[:0], crypto.SHA384, key[:], msg[:])
		k.Verify(k.Append(tag[:0], msg[:]), msg[:], key[:])
		k.AppendBatch(tag[:0], [][]byte{key[:], msg[:], nil})
		h := k.New()
		h.Write(msg[:])
		h.Sum(tag[:0])
	})
	for _, count := range []int{1, 5, 9, 70} {
		atMost(0, "a key for each message", func() {
			var buf [200]byte
			var out [70 * 32]byte
			var keys [70]*hmac.Key
			var msgs [70][]byte
			var ok [70]bool
			for i := range count {
				keys[i], msgs[i] = k, buf[:i*2]
			}
			hmac.AppendBatch(out[:0], keys[:count], msgs[:count])
			hmac.VerifyBatch(ok[:count], keys[:count], msgs[:count], msgs[:count])
		})
	}
	if !shatest.ForwardsHMAC() { // The parity tests compare a forwarded call with the standard one.
		atMost(3, "hmac.New", func() {
			var key [200]byte
			hmac.New(sha512.New, key[:])
		})
	}
	info := strings.Repeat("info", 100)
	atMost(3, "hkdf.Key", func() {
		var secret, salt [200]byte
		hkdf.Key(sha256.New, secret[:], salt[:], info, 500)
	})
	atMost(3, "pbkdf2.Key", func() {
		var salt [200]byte
		pbkdf2.Key(sha1.New, info, salt[:], 10, 500)
	})
	atMost(3+4, "pbkdf2.KeyBatch of four", func() {
		var salt [200]byte
		pbkdf2.KeyBatch(sha512.New, []string{info, "a", "b", ""}, [][]byte{salt[:], nil, salt[:9], nil}, 3, 100)
	})
}
