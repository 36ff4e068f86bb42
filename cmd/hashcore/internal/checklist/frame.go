package checklist

import (
	"slices"
	"strings"
)

// The lines that divide a clearsigned message (RFC 9580, section 7).
const (
	beginArmor     = "-----BEGIN PGP "
	beginMessage   = beginArmor + "SIGNED MESSAGE-----"
	beginSignature = beginArmor + "SIGNATURE-----"
	endSignature   = "-----END PGP SIGNATURE-----"
)

// maxSignedLine is just under the length at which gpg drops the rest of a line, and still calls the signature good.
const maxSignedLine = 19_990

// A section is a part of a clearsigned list. The signature covers only signedText.
type section int

const (
	beforeFrame section = iota
	messageHeaders
	signedText
	signatureBlock
	afterFrame
)

// A frame follows the lines around the signed text of a list. It accepts only what gpg reads in
// the same way, because otherwise a list could pass both programs with entries that nobody signed.
type frame struct {
	section section
	// startsInASCII is false if gpg may take the list's first bytes for a binary message, or for part of its first line.
	startsInASCII bool
	// inMidLine says that the previous line did not end in LF, which is the only line end that gpg knows.
	inMidLine bool
}

func (f *frame) isInside() bool { return f.section != beforeFrame && f.section != afterFrame }

// unwrap takes the next line of a list, and returns the text in it that is not part of the frame.
// ok is false if the line does not fit the frame.
func (f *frame) unwrap(line, lineEnd string) (text string, ok bool) {
	// The signature does not cover the blanks at the end of a line, so anyone can add some.
	trimmed := strings.TrimRight(line, blanks+"\r")
	endsInLF := strings.HasSuffix(lineEnd, "\n")
	isWholeLine := !f.inMidLine && (endsInLF || lineEnd == "") && len(line)+len(lineEnd) <= maxSignedLine
	f.inMidLine = !endsInLF
	key, value, _ := strings.Cut(trimmed, ":")
	switch {
	case f.section == beforeFrame && trimmed == beginMessage && isWholeLine && f.startsInASCII:
		f.section++
	case !f.isInside() && !strings.HasPrefix(strings.TrimLeft(line, byteOrderMark+blanks), beginArmor):
		return line, true
	case !f.isInside() || !isWholeLine:
		return "", false
	case f.section == messageHeaders && trimmed == "",
		f.section == signedText && trimmed == beginSignature,
		f.section == signatureBlock && trimmed == endSignature:
		f.section++
	case f.section == signedText && !strings.HasPrefix(line, "-"):
		return trimmed, true
	case f.section == signedText && strings.HasPrefix(line, "- "):
		return strings.TrimPrefix(trimmed[1:], " "), true
	case f.section == messageHeaders && key == "Hash" && consistsOf(value, base64Digits+"-, "):
	case f.section == signatureBlock && slices.Contains([]string{"Version", "Comment", "Charset", "MessageID", "Hash"}, key):
	case f.section == signatureBlock && (trimmed == "" || consistsOf(trimmed, base64Digits+"=")):
	default:
		return "", false
	}
	return "", true
}
