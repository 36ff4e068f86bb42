//go:build gc && !purego && (noasm || hashcore_stdlib || !(amd64 || arm64))

package cpu

import (
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding"
	"hash"
)

// Detect finds the families that the standard library can hash for us, in a build
// without our assembly.
func Detect() CPU {
	return CPU{Features: when(usable(sha1.New()), StdlibSHA1) | when(usable(sha256.New()), StdlibSHA256) | when(usable(sha512.New()), StdlibSHA512)}
}

// usable reports whether h takes input, which SHA-1 does not under
// GODEBUG=fips140=only, and whether its state can be saved and restored, which
// another vendor's toolchain may not offer.
func usable(h hash.Hash) bool {
	resumable, ok := h.(interface {
		encoding.BinaryAppender
		encoding.BinaryUnmarshaler
	})
	if _, err := h.Write(nil); err != nil || !ok {
		return false
	}
	state, err := resumable.AppendBinary(nil)
	return err == nil && resumable.UnmarshalBinary(state) == nil
}
