package checklist

import (
	"slices"
	"strings"
)

// The lines that divide a clearsigned message (RFC 9580, section 7).
const (
	beginMessage   = "-----BEGIN PGP SIGNED MESSAGE-----"
	beginSignature = "-----BEGIN PGP SIGNATURE-----"
	endSignature   = "-----END PGP SIGNATURE-----"
)

// A section is a part of a clearsigned list. The signature covers only signedText.
type section int

const (
	outsideArmor section = iota
	armorHeaders
	signedText
	signatureBlock
)

// An armor tracks the section that the parser has reached.
type armor struct {
	section section
}

// unwrap takes the next line of a list, and returns the text in it that is not part of the armor.
// It drops only what looks like armor, so that an entry is noticed wherever it stands.
// The error is for one of the dividing lines that is out of place or changed.
func (a *armor) unwrap(line string) (text string, err error) {
	// The signature does not cover the blanks at the end of a line, so anyone can add some.
	trimmed := strings.TrimRight(line, blanks+"\r")
	unindented := strings.TrimLeft(line, byteOrderMark+blanks)
	switch {
	case a.section == outsideArmor && trimmed == beginMessage:
		a.section = armorHeaders
	case a.section == armorHeaders && trimmed == "":
		a.section = signedText
	case a.section == signedText && trimmed == beginSignature:
		a.section = signatureBlock
	case a.section == signatureBlock && trimmed == endSignature:
		a.section = outsideArmor
	case a.section == signedText && trimmed != beginMessage:
		return strings.TrimPrefix(trimmed, "- "), nil
	case strings.HasPrefix(unindented, beginMessage) || strings.HasPrefix(unindented, beginSignature):
		return "", errBrokenArmor
	case a.section != outsideArmor && isArmorHeader(line):
	case a.section == signatureBlock && isSignatureData(trimmed):
	default:
		return line, nil
	}
	return "", nil
}

func isArmorHeader(line string) bool {
	key, _, ok := strings.Cut(line, ":")
	return ok && slices.Contains([]string{"Hash", "Version", "Comment", "Charset", "MessageID", "NotDashEscaped"}, key)
}

// isSignatureData reports whether line is base64, and not a digest in hex.
func isSignatureData(line string) bool {
	return strings.TrimLeft(line, base64Digits+"=") == "" && !(isHex(line) && decodeDigest(line) != nil)
}
