//go:build enclave

package enclave

import (
	"crypto"
	"crypto/hkdf"
	"crypto/sha256"
	"hash"
	"slices"
	"testing"

	"github.com/hashcore/hashcore/hmac"
	"github.com/hashcore/hashcore/internal/testing/keysearch"
)

// derivationValues returns every secret on the way from sealKey to the key that c and
// the zero keyParams describe, and on to its check value.
func derivationValues(sealKey []byte, c Config) []keysearch.Value {
	context := keyParams{}.appendHeader([]byte{byte(c.Hash), byte(c.Policy)})
	prk, _ := hkdf.Extract(sha256.New, sealKey, []byte(secretSalt))
	secret, _ := hkdf.Expand(sha256.New, prk, string(context), secretSize)
	checkPRK, _ := hkdf.Extract(sha256.New, secret, []byte(checkSalt))
	return slices.Concat(
		keysearch.MessageValues(crypto.SHA256, "seal key", sealKey),
		keysearch.KeyValues(crypto.SHA256, "pseudorandom key", prk, nil),
		keysearch.MessageValues(crypto.SHA256, "key", secret),
		keysearch.KeyValues(c.Hash, "key", secret, nil),
		keysearch.KeyValues(crypto.SHA256, "check's pseudorandom key", checkPRK, nil))
}

func TestDerivationLeavesNoKey(t *testing.T) {
	keysearch.CheckEveryKernel(t, func(h crypto.Hash, _ func() hash.Hash) (calls []keysearch.Call) {
		c := Config{Hash: h}
		for name, derive := range map[string]func(cpu fixedPlatform, info []byte) *hmac.Key{
			"NewKey": func(cpu fixedPlatform, _ []byte) *hmac.Key {
				key, _ := mustNewKey(t, cpu, c)
				return key
			},
			"OpenKey": func(cpu fixedPlatform, info []byte) *hmac.Key {
				key, _ := openKey(cpu, c, info)
				return key
			},
			"OpenKey of outdated info": func(cpu fixedPlatform, info []byte) *hmac.Key {
				cpu.params.isvSVN++
				key, _ := openKey(cpu, c, info)
				return key
			},
			"OpenOutdatedKey of altered info": func(cpu fixedPlatform, info []byte) *hmac.Key {
				info[infoCheck] ^= 1
				key, _ := openKeyOfAnyAge(cpu, c, info)
				return key
			},
		} {
			calls = append(calls, keysearch.Call{
				Name: name,
				Run: func(s *keysearch.Secrets) {
					cpu := fixedPlatform{key: s.Key(0, 16)}
					made, info := mustNewKey(t, cpu, c)
					s.Cleanup(made.Wipe)
					s.Cleanup(derive(cpu, info).Wipe)
				},
				Values: func(s *keysearch.Secrets) []keysearch.Value { return derivationValues(s.Key(0, 16), c) },
			})
		}
		return calls
	})
}
