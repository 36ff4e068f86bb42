package pbkdf2_test

import (
	"crypto"
	"crypto/hmac"
	"crypto/subtle"
	"fmt"
	"hash"
	"slices"
	"testing"
	"unsafe"

	"github.com/hashcore/hashcore/internal/testing/keysearch"
	"github.com/hashcore/hashcore/pbkdf2"
)

// passwordValues returns the forms of password, and for the first two blocks of the
// derived key, every U and T of RFC 8018. A leftover U would let a guess at the
// password be checked without all the iterations.
func passwordValues(h crypto.Hash, password, salt []byte, iterations int) []keysearch.Value {
	values := keysearch.KeyValues(h, "password", password, nil)
	for block := range byte(2) {
		u, t := slices.Concat(salt, []byte{0, 0, 0, block + 1}), make([]byte, h.Size())
		for range iterations {
			mac := hmac.New(h.New, password)
			mac.Write(u)
			u = mac.Sum(nil)
			subtle.XORBytes(t, t, u)
			values = append(values, keysearch.MessageValues(h, "U", u)...)
			values = append(values, keysearch.Value{Name: "T", Bytes: slices.Clone(t)})
		}
	}
	return values
}

func TestDerivationLeavesNoPassword(t *testing.T) {
	salt := []byte("sixteen bytes...")
	keysearch.CheckEveryKernel(t, func(h crypto.Hash, newHash func() hash.Hash) (calls []keysearch.Call) {
		for _, c := range []struct{ passwords, size, iterations, blocks int }{
			{1, 32, 1, 1}, {1, 32, 3, 1}, {1, 150, 3, 2}, {3, 32, 3, 1}, {8, 32, 3, 1}, {35, 32, 3, 1}, {35, 150, 1, 2},
		} {
			run := func(s *keysearch.Secrets) {
				passwords := make([]string, c.passwords)
				for i := range passwords {
					// The string shares the slice's memory, so that it is cleared with it.
					passwords[i] = unsafe.String(&s.Key(i%2, c.size)[0], c.size)
				}
				keys, err := make([][]byte, 1), error(nil)
				if length := c.blocks*h.Size() - 1; len(passwords) == 1 {
					keys[0], err = pbkdf2.Key(newHash, passwords[0], salt, c.iterations, length)
				} else {
					keys, err = pbkdf2.KeyBatch(newHash, passwords, slices.Repeat([][]byte{salt}, len(passwords)), c.iterations, length)
				}
				if err != nil {
					panic(err)
				}
				for _, key := range keys {
					s.Cleanup(func() { clear(key) })
				}
			}
			calls = append(calls, keysearch.Call{Name: fmt.Sprintf("%+v", c), Run: run, Values: func(s *keysearch.Secrets) []keysearch.Value {
				return append(passwordValues(h, s.Key(0, c.size), salt, c.iterations), passwordValues(h, s.Key(1, c.size), salt, c.iterations)...)
			}})
		}
		return calls
	})
}
