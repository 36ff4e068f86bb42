//go:build !(gc && !purego && (noasm || !(amd64 || arm64)) && !fips140v1.0 && !boringcrypto)

package hmac

import "hash"

// newMAC is [New]. new_stdlib.go has it for the builds that forward to the standard library.
func newMAC(h func() hash.Hash, key []byte) hash.Hash { return newOnKernels(h, key) }
