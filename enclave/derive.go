//go:build enclave

package enclave

import (
	"github.com/hashcore/hashcore/hkdf"
	"github.com/hashcore/hashcore/sha256"
)

const (
	// secretSize serves every hash: the seal key has only 16 bytes to give.
	secretSize = 32
	checkSize  = 16

	secretSalt = "hashcore enclave key"
	checkSalt  = "hashcore enclave check"
)

// deriveSecret returns the bytes of the HMAC key.
func deriveSecret(sealKey []byte, c Config, p keyParams) ([]byte, error) {
	// Only the label varies in length and it comes last, so the encoding is
	// unambiguous.
	context := p.appendHeader([]byte{byte(c.Hash), byte(c.Policy)})
	return expand(sealKey, secretSalt, string(context)+c.Label, secretSize)
}

// deriveCheck returns the check value of a key. The key enters as HKDF's input
// and not as an HMAC key, which would hand the host a valid tag for some message.
func deriveCheck(secret []byte) ([]byte, error) {
	return expand(secret, checkSalt, "", checkSize)
}

// expand is HKDF-SHA-256, in two steps so that the key between them is cleared.
func expand(secret []byte, salt, context string, size int) ([]byte, error) {
	prk, err := hkdf.Extract(sha256.New, secret, []byte(salt))
	if err != nil {
		return nil, err
	}
	defer clear(prk)
	return hkdf.Expand(sha256.New, prk, context, size)
}
