//go:build enclave

package enclave

import (
	"github.com/hashcore/hashcore/hkdf"
	"github.com/hashcore/hashcore/sha256"
)

const (
	// secretSize is the length of the HMAC key. It is enough for every hash,
	// because the seal key that it comes from has only 16 bytes.
	secretSize = 32
	checkSize  = 16

	secretSalt = "hashcore enclave key"
	checkSalt  = "hashcore enclave check"
)

// deriveSecret returns the bytes of the HMAC key that c and p describe. The
// caller must clear them.
func deriveSecret(sealKey []byte, c Config, p keyParams) ([]byte, error) {
	// Only the label varies in length and it comes last, so the encoding is
	// unambiguous.
	context := p.appendHeader([]byte{byte(c.Hash), byte(c.Policy)})
	return hkdf.Key(sha256.New, sealKey, []byte(secretSalt), string(context)+c.Label, secretSize)
}

// deriveCheck returns the check value of secret, which info stores so that a
// wrong key can be recognized. The secret is HKDF's input and not an HMAC key
// here, since the host would otherwise hold a valid tag for some message.
func deriveCheck(secret []byte) ([]byte, error) {
	return hkdf.Key(sha256.New, secret, []byte(checkSalt), "", checkSize)
}
