//go:build gc && !purego && ((noasm && !boringcrypto) || !(amd64 || arm64))

package cpu

import (
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding"
	"hash"
)

// Detect returns a CPU whose features name the families that the standard library can
// hash. This build has no assembly of its own.
func Detect() CPU {
	return CPU{Features: when(usable(sha1.New()), StdlibSHA1) | when(usable(sha256.New()), StdlibSHA256) | when(usable(sha512.New()), StdlibSHA512)}
}

// usable reports whether h takes input, and can save and restore its state. SHA-1 refuses
// input under GODEBUG=fips140=only, and another vendor's toolchain may not save states.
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
