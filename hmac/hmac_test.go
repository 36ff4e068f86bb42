package hmac_test

import (
	"bytes"
	"crypto"
	stdhmac "crypto/hmac"
	"hash"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/hashcore/hashcore/hmac"
	"github.com/hashcore/hashcore/internal/testing/hashtest"
	"github.com/hashcore/hashcore/internal/testing/shatest"
	"github.com/hashcore/hashcore/sha256"
)

func TestMACLengths(t *testing.T) {
	const most = 300
	shatest.Algorithms.ForEachStreamKernel(t, func(t *testing.T, a shatest.Algorithm, r shatest.Random) {
		keys, msgs := hashtest.NewGuardedBuffer(t, most), hashtest.NewGuardedBuffer(t, most)
		for n := 0; n <= most; n += shatest.QuickStep(11) {
			for _, m := range []int{0, 32, n, most - n, r.IntN(most)} {
				for _, atEnd := range []bool{false, true} {
					x, y := keys.Place(r.Bytes(n), atEnd), msgs.Place(r.Bytes(m), atEnd)
					a.CheckMAC(t, x, y, a.StandardMAC(x, y))
					a.CheckMAC(t, y, x, a.StandardMAC(y, x))
				}
			}
		}
		long := r.Bytes(shatest.VeryLong)
		a.CheckMAC(t, long, long, a.StandardMAC(long, long))
	})
}

func TestMACMayOverwriteItsInput(t *testing.T) {
	shatest.Algorithms.ForEachStreamKernel(t, func(t *testing.T, a shatest.Algorithm, r shatest.Random) {
		for _, n := range []int{a.Size(), 64, 129, 300} {
			key, msg := r.Bytes(n), r.Bytes(n)
			want, k := a.StandardMAC(key, msg), a.NewKey(key)
			for name, call := range map[string]func(key, msg []byte) []byte{
				"Append on msg":      func(key, msg []byte) []byte { return hmac.Append(msg[:0], a.Hash, key, msg) },
				"Append on key":      func(key, msg []byte) []byte { return hmac.Append(key[:0], a.Hash, key, msg) },
				"Key.Append on msg":  func(_, msg []byte) []byte { return k.Append(msg[:0], msg) },
				"Key.Append on more": func(_, msg []byte) []byte { return k.Append(msg[:0], nil, msg[:7], msg[7:]) },
			} {
				shatest.WantEqual(t, name, call(bytes.Clone(key), bytes.Clone(msg)), want, n)
			}
			shatest.WantEqual(t, "after other bytes", k.Append([]byte("x"), msg), slices.Concat([]byte("x"), want), n)
		}
	})
}

func TestMACHash(t *testing.T) {
	shatest.Algorithms.ForEachStreamKernel(t, func(t *testing.T, a shatest.Algorithm, r shatest.Random) {
		key, x, y := r.Bytes(40), r.Bytes(100), r.Bytes(100)
		std := stdhmac.New(a.NewStandard, key)
		for _, h := range []hash.Hash{hmac.New(a.NewOurs, key), hmac.New(a.NewStandard, key), a.NewKey(key).New()} {
			if h.Size() != std.Size() || h.BlockSize() != std.BlockSize() || !shatest.HasMethodsOf(h, std) {
				t.Errorf("%T has sizes %d and %d and methods %v", h, h.Size(), h.BlockSize(), shatest.MethodNames(h))
			}
			shatest.WantEqual(t, "Sum", shatest.WriteAll(h, x).Sum([]byte("x")), slices.Concat([]byte("x"), a.StandardMAC(key, x)))
			var c hash.Hash // Only the standard library's own HMAC may lack Clone.
			if reflect.TypeOf(h) != reflect.TypeOf(std) || shatest.CanClone(std) {
				c = shatest.Clone(h)
			}
			shatest.WantEqual(t, "after Sum", shatest.WriteAll(h, y).Sum(nil), a.StandardMAC(key, x, y))
			h.Reset()
			shatest.WantEqual(t, "after Reset", shatest.WriteAll(h, y).Sum(nil), a.StandardMAC(key, y))
			if c != nil {
				shatest.WantEqual(t, "clone", c.Sum(nil), a.StandardMAC(key, x))
			}
		}
	})
}

func TestMACOddFactories(t *testing.T) {
	if shatest.UsesBoringCrypto() {
		t.Skip("BoringCrypto's HMAC ignores the state of the factory's hashes, so it is no reference")
	}
	r := shatest.NewRandom(4)
	std := shatest.UnusualFactories(crypto.SHA256.New, crypto.SHA224.New)
	for name, factory := range shatest.UnusualFactories(sha256.New, sha256.New224) {
		for _, key := range [][]byte{r.Bytes(10), r.Bytes(100)} {
			shatest.WantEqual(t, name, shatest.WriteAll(hmac.New(factory, key), key).Sum(nil), shatest.WriteAll(stdhmac.New(std[name], key), key).Sum(nil))
		}
	}
	shared := sha256.New()
	shatest.WantPanic(t, "does not produce unique values", func() { hmac.New(func() hash.Hash { return shared }, nil) })
}

// hmac.New keeps its key in the memory of one of the factory's hashes, where a hash that
// has been reset still has the bytes that it once buffered.
func TestMACOfReusedHashes(t *testing.T) {
	shatest.Algorithms.ForEach(t, func(t *testing.T, a shatest.Algorithm, r shatest.Random) {
		reused := func() hash.Hash {
			h := a.NewOurs()
			h.Write(bytes.Repeat([]byte{1}, h.BlockSize()-1))
			h.Reset()
			return h
		}
		key, msg := r.Bytes(32), r.Bytes(100)
		shatest.WantEqual(t, "Sum", shatest.WriteAll(hmac.New(reused, key), msg).Sum(nil), a.StandardMAC(key, msg))
	})
}

func TestVerifyRefusesOtherTags(t *testing.T) {
	shatest.Algorithms.ForEach(t, func(t *testing.T, a shatest.Algorithm, r shatest.Random) {
		k, msg := a.NewKey(r.Bytes(32)), r.Bytes(50)
		tag := k.Append(nil, msg)
		if k.Size() != len(tag) || !k.Verify(tag, msg[:9], msg[9:]) || !hmac.Equal(tag, bytes.Clone(tag)) {
			t.Fatal("the right tag was refused")
		}
		bad := [][]byte{nil, append(bytes.Clone(tag), 0)}
		for i := range tag {
			flipped := bytes.Clone(tag)
			flipped[i] ^= 1 << (i % 8)
			bad = append(bad, tag[:i], flipped)
		}
		for _, b := range bad {
			if k.Verify(b, msg) || hmac.Equal(b, tag) {
				t.Fatalf("%x passed for %x", b, tag)
			}
		}
	})
}

func TestUnsupportedHash(t *testing.T) {
	for _, h := range []crypto.Hash{0, crypto.MD5, crypto.SHA3_256, 999} {
		if k, err := hmac.NewKey(h, nil); k != nil || err == nil || !strings.Contains(err.Error(), h.String()) {
			t.Errorf("NewKey(%v) = %v, %v", h, k, err)
		}
		shatest.WantPanic(t, h.String(), func() { hmac.Append(nil, h, nil, nil) })
	}
}

func TestZeroAndWipedKeysPanic(t *testing.T) {
	wiped := shatest.SHA256.NewKey([]byte("secret"))
	copied := *wiped
	wiped.Wipe()
	for k, message := range map[*hmac.Key]string{nil: "zero Key", {}: "zero Key", wiped: "wiped Key", &copied: "wiped Key"} {
		k.Wipe()
		shatest.WantPanic(t, message, func() { k.Append(nil, nil) })
		shatest.WantPanic(t, message, func() { k.Verify(nil, nil) })
		shatest.WantPanic(t, message, func() { k.AppendBatch(nil, nil) })
		shatest.WantPanic(t, message, func() { k.New() })
		shatest.WantPanic(t, message, func() { k.Size() })
	}
}
