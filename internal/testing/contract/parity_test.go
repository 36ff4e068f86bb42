//go:build !race

package contract

import (
	stdhkdf "crypto/hkdf"
	stdhmac "crypto/hmac"
	"crypto/md5"
	stdpbkdf2 "crypto/pbkdf2"
	stdsha1 "crypto/sha1"
	stdsha256 "crypto/sha256"
	stdsha512 "crypto/sha512"
	"encoding"
	"fmt"
	"hash"
	"math"
	"regexp"
	"runtime"
	"testing"

	"github.com/hashcore/hashcore/hkdf"
	"github.com/hashcore/hashcore/hmac"
	"github.com/hashcore/hashcore/internal/testing/shatest"
	"github.com/hashcore/hashcore/pbkdf2"
	"github.com/hashcore/hashcore/sha1"
	"github.com/hashcore/hashcore/sha256"
	"github.com/hashcore/hashcore/sha512"
)

// These tests check that no replacement for a standard function allocates more than the
// original does, in count or in bytes.

// A digest of ours has room for the block and state of any family. extraPerDigest is the
// most by which that exceeds a standard allocation.
const extraPerDigest = 208 - 96

type heapUse struct{ count, bytes uint64 }

// heapUseOf returns what one call of f allocates. It takes the least of several tries,
// because the runtime allocates too.
func heapUseOf(f func()) heapUse {
	const calls = 16 // the smallest objects share blocks of 16 bytes
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	least := heapUse{math.MaxUint64, math.MaxUint64}
	for range 3 {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		for range calls {
			f()
		}
		runtime.ReadMemStats(&after)
		least.count = min(least.count, (after.Mallocs-before.Mallocs)/calls)
		least.bytes = min(least.bytes, (after.TotalAlloc-before.TotalAlloc)/calls)
	}
	return least
}

func noMoreThanStandard(t *testing.T, name string, ours, std func()) {
	t.Helper()
	withRoomFor(t, 0, name, ours, std)
}

// makesHMAC matches the names of the calls that return a new HMAC.
var makesHMAC = regexp.MustCompile(`^hmac\.New over |^HMAC-.*key of \d+(: Clone)?$`)

// withRoomFor is noMoreThanStandard for a call that allocates the given number of digests.
func withRoomFor(t *testing.T, digests uint64, name string, ours, std func()) {
	t.Helper()
	got, limit := heapUseOf(ours), heapUseOf(std)
	if makesHMAC.MatchString(name) && shatest.ForwardsHMAC() {
		limit.count++ // for the wrapper that hides a standard HMAC's key from fmt
	}
	if got.count > limit.count || got.bytes > limit.bytes+digests*extraPerDigest {
		t.Errorf("%s: %d allocations of %d bytes, against %d of %d", name, got.count, got.bytes, limit.count, limit.bytes)
	}
}

var keptHash hash.Hash

type constantTimeSummer interface{ ConstantTimeSum([]byte) []byte }

// methodCalls returns a call of each method of a hash whose type the compiler does not know.
func methodCalls(h hash.Hash) map[string]func() {
	buf := make([]byte, 300)
	calls := map[string]func(){
		"Size, BlockSize": func() { _, _ = h.Size(), h.BlockSize() },
		"Write":           func() { h.Write(buf) },
		"Reset":           h.Reset,
		"Sum with room":   func() { h.Sum(buf[:0]) },
	}
	if shatest.CanClone(h) {
		calls["Clone"] = func() { keptHash = shatest.Clone(h) }
	}
	for _, n := range []int{1, 2, 3, 4, 9, 100} {
		calls[fmt.Sprint(n, " of Sum, appended")] = func() {
			var all []byte
			for range n {
				all = h.Sum(all)
			}
		}
	}
	if appender, ok := h.(encoding.BinaryAppender); ok {
		state := shatest.Marshal(h)
		calls["MarshalBinary"] = func() { shatest.Marshal(h) }
		calls["AppendBinary"] = func() { appender.AppendBinary(nil) }
		calls["AppendBinary with room"] = func() { appender.AppendBinary(buf[:0]) }
		calls["UnmarshalBinary"] = func() { shatest.Unmarshal(h, state) }
		calls["UnmarshalBinary of a wrong identifier"] = func() { shatest.Unmarshal(h, state[1:]) }
		calls["UnmarshalBinary of a wrong size"] = func() { shatest.Unmarshal(h, state[:9]) }
	}
	if summer, ok := h.(constantTimeSummer); ok {
		calls["ConstantTimeSum"] = func() { summer.ConstantTimeSum(nil) }
		calls["ConstantTimeSum with room"] = func() { summer.ConstantTimeSum(buf[:0]) }
	}
	return calls
}

func TestAllocationParityOfMethods(t *testing.T) {
	if shatest.UsesBoringCrypto() {
		t.Skip("BoringCrypto's HMAC allocates in C, which Go does not count")
	}
	compare := func(name string, ours, std func() hash.Hash) {
		withRoomFor(t, 1, name, func() { keptHash = ours() }, func() { keptHash = std() })
		calls := methodCalls(ours())
		for method, call := range methodCalls(std()) {
			digests := map[string]uint64{"Clone": 1, "MarshalBinary": 1}[method]
			withRoomFor(t, digests, name+": "+method, calls[method], call)
		}
	}
	for _, a := range shatest.Algorithms {
		std := a.NewStandard
		compare(a.String(), a.NewOurs, std)
		for _, key := range [][]byte{nil, make([]byte, 200)} {
			compare(fmt.Sprintf("HMAC-%v, key of %d", a, len(key)),
				func() hash.Hash { return hmac.New(a.NewOurs, key) }, func() hash.Hash { return stdhmac.New(std, key) })
		}
	}
}

// keyedCalls returns each call that takes a hash constructor, as ours and as the standard
// one. The secrets start on the stack. The compiler moves them to the heap for the standard
// call, and ours makes the same one copy when the hash is not one of ours.
func keyedCalls(ours, std func() hash.Hash, length int) map[string][2]func() {
	secret := func() []byte { return make([]byte, 32) }
	return map[string][2]func(){
		"hmac.New": {
			func() { hmac.New(ours, secret()) },
			func() { stdhmac.New(std, secret()) }},
		"hkdf.Extract": {
			func() { hkdf.Extract(ours, secret(), secret()) },
			func() { stdhkdf.Extract(std, secret(), secret()) }},
		"hkdf.Expand": {
			func() { hkdf.Expand(ours, secret(), "info", length) },
			func() { stdhkdf.Expand(std, secret(), "info", length) }},
		"hkdf.Key": {
			func() { hkdf.Key(ours, secret(), secret(), "info", length) },
			func() { stdhkdf.Key(std, secret(), secret(), "info", length) }},
		"pbkdf2.Key": {
			func() { pbkdf2.Key(ours, "password", secret(), 2, length) },
			func() { stdpbkdf2.Key(std, "password", secret(), 2, length) }},
	}
}

func TestAllocationParityOfKeyedCalls(t *testing.T) {
	if shatest.UsesBoringCrypto() {
		t.Skip("BoringCrypto's HMAC allocates in C, which Go does not count")
	}
	compare := func(over string, ours, std func() hash.Hash) {
		for _, length := range []int{0, 16, 200, 1 << 14} { // the first or the last is an error
			for name, calls := range keyedCalls(ours, std, length) {
				withRoomFor(t, 1, fmt.Sprintf("%s over %s, %d bytes", name, over, length), calls[0], calls[1])
			}
		}
	}
	for _, a := range shatest.Algorithms {
		compare(a.String(), a.NewOurs, a.NewStandard)
	}
	compare("the standard SHA-256", stdsha256.New, stdsha256.New)
	compare("MD5", md5.New, md5.New)

	noMoreThanStandard(t, "hmac.Equal",
		func() { hmac.Equal(make([]byte, 32), make([]byte, 32)) }, func() { stdhmac.Equal(make([]byte, 32), make([]byte, 32)) })
}

// What stays on the stack depends on the compiler seeing which constructor made a
// hash, so these calls cannot share a function or come from a table.
func TestAllocationParityOfLocalHashes(t *testing.T) {
	if shatest.UsesStandardLibrary() {
		t.Skip("this build returns the standard digests themselves, and SHA-1's on the heap")
	}
	if !shatest.CanClone(stdsha256.New()) {
		t.Skip("the standard digests of this build lack methods that the comparison calls")
	}
	var escaping uint64
	if assertionsEscape {
		escaping = 3 // The digest, its clone and its marshalled state then go to the heap.
	}
	withRoomFor(t, escaping, "sha1.New", func() {
		var buf [300]byte
		h := sha1.New()
		h.Write(h.Sum(buf[:h.Size()+h.BlockSize()]))
		h.(constantTimeSummer).ConstantTimeSum(buf[:0])
		state, _ := h.(encoding.BinaryMarshaler).MarshalBinary()
		state, _ = h.(encoding.BinaryAppender).AppendBinary(state[:0])
		h.(encoding.BinaryUnmarshaler).UnmarshalBinary(state)
		h.(hash.Cloner).Clone()
		h.Reset()
	}, func() {
		var buf [300]byte
		h := stdsha1.New()
		h.Write(h.Sum(buf[:h.Size()+h.BlockSize()]))
		h.(constantTimeSummer).ConstantTimeSum(buf[:0])
		state, _ := h.(encoding.BinaryMarshaler).MarshalBinary()
		state, _ = h.(encoding.BinaryAppender).AppendBinary(state[:0])
		h.(encoding.BinaryUnmarshaler).UnmarshalBinary(state)
		h.(hash.Cloner).Clone()
		h.Reset()
	})
	withRoomFor(t, escaping, "sha256.New", func() {
		var buf [300]byte
		h := sha256.New()
		h.Write(h.Sum(buf[:h.Size()+h.BlockSize()]))
		state, _ := h.(encoding.BinaryMarshaler).MarshalBinary()
		state, _ = h.(encoding.BinaryAppender).AppendBinary(state[:0])
		h.(encoding.BinaryUnmarshaler).UnmarshalBinary(state)
		h.(hash.Cloner).Clone()
		h.Reset()
	}, func() {
		var buf [300]byte
		h := stdsha256.New()
		h.Write(h.Sum(buf[:h.Size()+h.BlockSize()]))
		state, _ := h.(encoding.BinaryMarshaler).MarshalBinary()
		state, _ = h.(encoding.BinaryAppender).AppendBinary(state[:0])
		h.(encoding.BinaryUnmarshaler).UnmarshalBinary(state)
		h.(hash.Cloner).Clone()
		h.Reset()
	})
	noMoreThanStandard(t, "sha512.New", func() {
		var buf [300]byte
		h := sha512.New()
		h.Write(h.Sum(buf[:h.Size()+h.BlockSize()]))
		state, _ := h.(encoding.BinaryMarshaler).MarshalBinary()
		state, _ = h.(encoding.BinaryAppender).AppendBinary(state[:0])
		h.(encoding.BinaryUnmarshaler).UnmarshalBinary(state)
		h.(hash.Cloner).Clone()
		h.Reset()
	}, func() {
		var buf [300]byte
		h := stdsha512.New()
		h.Write(h.Sum(buf[:h.Size()+h.BlockSize()]))
		state, _ := h.(encoding.BinaryMarshaler).MarshalBinary()
		state, _ = h.(encoding.BinaryAppender).AppendBinary(state[:0])
		h.(encoding.BinaryUnmarshaler).UnmarshalBinary(state)
		h.(hash.Cloner).Clone()
		h.Reset()
	})
	noMoreThanStandard(t, "the other constructors, and the one-shots", func() {
		var buf [300]byte
		sha256.New224().Sum(buf[:0])
		sha512.New384().Sum(buf[:0])
		sha512.New512_224().Sum(buf[:0])
		sha512.New512_256().Sum(buf[:0])
		sha1.Sum(buf[:])
		sha256.Sum224(buf[:])
		sha256.Sum256(buf[:])
		sha512.Sum384(buf[:])
		sha512.Sum512(buf[:])
		sha512.Sum512_224(buf[:])
		sha512.Sum512_256(buf[:])
	}, func() {
		var buf [300]byte
		stdsha256.New224().Sum(buf[:0])
		stdsha512.New384().Sum(buf[:0])
		stdsha512.New512_224().Sum(buf[:0])
		stdsha512.New512_256().Sum(buf[:0])
		stdsha1.Sum(buf[:])
		stdsha256.Sum224(buf[:])
		stdsha256.Sum256(buf[:])
		stdsha512.Sum384(buf[:])
		stdsha512.Sum512(buf[:])
		stdsha512.Sum512_224(buf[:])
		stdsha512.Sum512_256(buf[:])
	})
}
