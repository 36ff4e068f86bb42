//go:build gc && !purego && (noasm || !(amd64 || arm64)) && !fips140v1.0 && !boringcrypto

package digest

import (
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"hash"

	"github.com/hashcore/hashcore/internal/kernel"
)

// In a build without our assembly, the constructors of the public packages return
// the standard library's digests. The build constraint leaves out two cryptographic
// modules whose digests cannot be cloned, since the public packages promise that.

func NewSHA224() hash.Hash     { return sha256.New224() }
func NewSHA256() hash.Hash     { return sha256.New() }
func NewSHA384() hash.Hash     { return sha512.New384() }
func NewSHA512() hash.Hash     { return sha512.New() }
func NewSHA512_224() hash.Hash { return sha512.New512_224() }
func NewSHA512_256() hash.Hash { return sha512.New512_256() }

// NewSHA1 returns our own digest if the plan lacks the standard SHA-1, which refuses
// all input under GODEBUG=fips140=only.
func NewSHA1() hash.Hash {
	if kernel.SHA1.Plan().Stream != kernel.SHA1Stdlib {
		return newOwnSHA1()
	}
	return sha1.New()
}

// Fresh returns h's algorithm, and whether h is a hash like those from the
// constructors above that is still in its initial state.
func Fresh(h hash.Hash) (kernel.Algorithm, bool) {
	d, ok := FromStandard(h)
	if !ok {
		return fresh(Own(h))
	}
	if _, err := h.Write(nil); err != nil { // as from SHA-1 under GODEBUG=fips140=only
		return 0, false
	}
	return fresh(&d)
}
