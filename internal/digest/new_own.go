//go:build !(gc && !purego && (noasm || !(amd64 || arm64)) && !fips140v1.0 && !boringcrypto)

package digest

import (
	"hash"

	"github.com/hashcore/hashcore/internal/kernel"
)

// These are the constructors of the public packages. new_stdlib.go has the same
// functions for the builds that forward to the standard library.

func NewSHA1() hash.Hash       { return newOwnSHA1() }
func NewSHA224() hash.Hash     { return New(kernel.SHA224) }
func NewSHA256() hash.Hash     { return New(kernel.SHA256) }
func NewSHA384() hash.Hash     { return New(kernel.SHA384) }
func NewSHA512() hash.Hash     { return New(kernel.SHA512) }
func NewSHA512_224() hash.Hash { return New(kernel.SHA512_224) }
func NewSHA512_256() hash.Hash { return New(kernel.SHA512_256) }

// Fresh returns h's algorithm, and whether h is a hash from one of the constructors
// above that is still in its initial state.
func Fresh(h hash.Hash) (kernel.Algorithm, bool) { return fresh(Own(h)) }
