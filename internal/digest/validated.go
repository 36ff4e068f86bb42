package digest

import (
	"crypto/fips140"
	"crypto/sha256"
	"hash"
	"strings"
)

// StandardIsValidated reports whether the standard library's hashes may come from a
// validated cryptographic module. hashcore is not one, so it must then not take the
// place of a standard hash unasked.
func StandardIsValidated() bool {
	return ValidatedBuild || fips140.Enabled() || !isGoImplementation(sha256.New())
}

// Substitute returns a Digest that can take the place of h, if h is a standard digest that
// cannot come from a validated module. It does not change h.
func Substitute(h hash.Hash) (d Digest, ok bool) {
	if StandardIsValidated() {
		return d, false
	}
	return FromStandard(h)
}

// isGoImplementation reports whether h is Go's own SHA-2. Red Hat's toolchain sets no
// build tag and turns to OpenSSL at run time, which shows only in the hash's type.
func isGoImplementation(h hash.Hash) bool {
	return strings.HasPrefix(packageOf(h), "crypto/internal/fips140/")
}
