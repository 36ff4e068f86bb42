package checklist

import (
	"encoding/base64"
	"encoding/hex"
	"strings"

	"github.com/hashcore/hashcore/cmd/hashcore/internal/algo"
)

const (
	hexDigits    = "0123456789abcdefABCDEF"
	letters      = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
	base64Digits = letters + "0123456789+/"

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
	if sum, err = base64.StdEncoding.Strict().DecodeString(s); err != nil || strings.ContainsAny(s, "\r\n") { // The decoder skips line ends.
		return nil
	}
	return sum
}

// decodeDigest is like decode, but returns nil unless the result has the size of an MD5 or of a supported digest.
func decodeDigest(s string) []byte {
	if sum := decode(s); len(sum) == md5Size || algo.BySize(algo.All, len(sum)) != nil {
		return sum
	}
	return nil
}

func isHex(s string) bool { return consistsOf(s, hexDigits) }

// consistsOf reports whether s is not empty and has only characters from set.
func consistsOf(s, set string) bool { return s != "" && strings.TrimLeft(s, set) == "" }
