package hkdf_test

import (
	"crypto"
	stdhkdf "crypto/hkdf"
	"fmt"
	"hash"
	"slices"
	"strings"
	"testing"

	"github.com/hashcore/hashcore/hkdf"
	"github.com/hashcore/hashcore/internal/testing/keysearch"
)

func TestDerivationLeavesNoKey(t *testing.T) {
	keysearch.CheckEveryKernel(t, func(h crypto.Hash, newHash func() hash.Hash) (calls []keysearch.Call) {
		for _, size := range []int{32, 150} {
			info, length := strings.Repeat("i", size), size
			secretAndSalt := func(s *keysearch.Secrets) ([]byte, []byte) { return s.Key(0, size), s.Key(1, size) }
			extractValues := func(s *keysearch.Secrets) (values []keysearch.Value, prk []byte) {
				secret, salt := secretAndSalt(s)
				prk, _ = stdhkdf.Extract(h.New, secret, salt)
				return append(keysearch.MessageValues(h, "secret", secret), keysearch.KeyValues(h, "salt", salt, secret)...), prk
			}
			expandValues := func(prk []byte) []keysearch.Value {
				// The last block is longer than the part of it that is returned.
				key, _ := stdhkdf.Expand(h.New, prk, info, length+h.Size())
				values := keysearch.KeyValues(h, "pseudorandom key", prk, nil)
				for block := range slices.Chunk(key, h.Size()) {
					values = append(values, keysearch.MessageValues(h, "derived key", block)...)
				}
				return values
			}
			add := func(name string, derive func(*keysearch.Secrets) ([]byte, error), values func(*keysearch.Secrets) []keysearch.Value) {
				calls = append(calls, keysearch.Call{Name: fmt.Sprintf("%s of %d bytes", name, size), Values: values, Run: func(s *keysearch.Secrets) {
					key, err := derive(s)
					if err != nil {
						panic(err)
					}
					s.Cleanup(func() { clear(key) })
				}})
			}

			add("Extract", func(s *keysearch.Secrets) ([]byte, error) {
				secret, salt := secretAndSalt(s)
				return hkdf.Extract(newHash, secret, salt)
			}, func(s *keysearch.Secrets) []keysearch.Value {
				values, prk := extractValues(s)
				return append(values, keysearch.Value{Name: "pseudorandom key", Bytes: prk})
			})
			add("Expand", func(s *keysearch.Secrets) ([]byte, error) {
				return hkdf.Expand(newHash, s.Key(0, size), info, length)
			}, func(s *keysearch.Secrets) []keysearch.Value {
				return expandValues(s.Key(0, size))
			})
			add("Key", func(s *keysearch.Secrets) ([]byte, error) {
				secret, salt := secretAndSalt(s)
				return hkdf.Key(newHash, secret, salt, info, length)
			}, func(s *keysearch.Secrets) []keysearch.Value {
				values, prk := extractValues(s)
				return append(values, expandValues(prk)...)
			})
		}
		return calls
	})
}
