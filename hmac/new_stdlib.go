//go:build gc && !purego && (noasm || !(amd64 || arm64)) && !fips140v1.0 && !boringcrypto

package hmac

import (
	"crypto/fips140"
	stdhmac "crypto/hmac"
	"hash"
	"unsafe"

	"github.com/hashcore/hashcore/internal/digest"
)

// newMAC is [New] in a build without our assembly, where it forwards the whole call.
func newMAC(h func() hash.Hash, key []byte) hash.Hash {
	if fips140.Enabled() { // The standard library may then refuse the key or the hash.
		return newOnKernels(h, key)
	}
	return hide(stdhmac.New(h, key))
}

// A hiddenMAC is an HMAC of the standard library whose key cannot be printed. Its pointer
// is an unsafe.Pointer only because fmt, and loggers that use reflection, follow every
// other kind.
type hiddenMAC struct{ mac unsafe.Pointer }

func hide(mac hash.Hash) hiddenMAC { return hiddenMAC{unsafe.Pointer(&mac)} }

func (h hiddenMAC) open() hash.Hash { return *(*hash.Hash)(h.mac) }

func (h hiddenMAC) Write(p []byte) (int, error) { return h.open().Write(p) }
func (h hiddenMAC) Sum(b []byte) []byte         { return h.open().Sum(b) }
func (h hiddenMAC) Reset()                      { h.open().Reset() }
func (h hiddenMAC) Size() int                   { return h.open().Size() }
func (h hiddenMAC) BlockSize() int              { return h.open().BlockSize() }

func (h hiddenMAC) Clone() (hash.Cloner, error) {
	clone, err := digest.TryClone(h.open())
	if err != nil {
		return nil, err
	}
	return hide(clone), nil
}
