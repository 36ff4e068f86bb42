package checklist

import (
	"encoding/base32"
	"encoding/base64"
	"encoding/hex"
	"strings"

	"github.com/hashcore/hashcore/cmd/hashcore/internal/algo"
)

const (
	hexDigits    = "0123456789abcdefABCDEF"
	base64Digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

	md5Size = 16
	// maxHexDigits is the length of the longest digest in hex.
	maxHexDigits = 128
	// maxGroupSize is the most hex digits that gpg and certutil print without a blank.
	maxGroupSize = 8
)

// decode returns the bytes that s spells in hex or base64, or nil if it spells none.
func decode(s string) []byte {
	sum, err := hex.DecodeString(s)
	if err == nil {
		return sum
	}
	// SHA-256 in hex is as long as SHA-384 in base64, which has no padding. A hex digest with a
	// typing error must not pass for the other, so base64 has to show both cases of letter.
	if !strings.HasSuffix(s, "=") && (s == strings.ToLower(s) || s == strings.ToUpper(s)) {
		return nil
	}
	if strings.ContainsAny(s, "\r\n") { // The decoder would skip these.
		return nil
	}
	if sum, err = base64.StdEncoding.Strict().DecodeString(s); err != nil {
		return nil
	}
	return sum
}

// decodeDigest is like decode, but returns nil unless the result has the size of a known digest.
func decodeDigest(s string) []byte {
	if sum := decode(s); isDigestSize(len(sum)) {
		return sum
	}
	return nil
}

// decodeBase32 returns the digest that s spells in base32, as RHash can write it, or nil if it spells
// none. Such digests are never checked, but a line that has one must not be dropped.
func decodeBase32(s string) []byte {
	const tigerSize = 24
	sum, err := base32.StdEncoding.WithPadding(base32.NoPadding).DecodeString(strings.ToUpper(strings.TrimRight(s, "=")))
	hasOneCase := s == strings.ToLower(s) || s == strings.ToUpper(s)
	if err != nil || !hasOneCase || !isDigestSize(len(sum)) && len(sum) != tigerSize {
		return nil
	}
	return sum
}

// isDigestSize reports whether size is that of MD5's digests or of a supported algorithm's.
func isDigestSize(size int) bool { return size == md5Size || algo.BySize(algo.All, size) != nil }

func isHex(s string) bool { return s != "" && strings.TrimLeft(s, hexDigits) == "" }

// joinGroups returns the digits of text, if text holds only short groups of hex digits.
func joinGroups(text string) (digits string, ok bool) {
	for group := range strings.FieldsSeq(text) {
		if len(group) > maxGroupSize || !isHex(group) {
			return "", false
		}
	}
	digits = strings.Join(strings.Fields(text), "")
	return digits, digits != ""
}
