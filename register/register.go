// Package register makes package crypto return hashcore's hashes, so that RSA,
// ECDSA, X.509 and TLS use them too. Import it for that effect:
//
//	import _ "github.com/hashcore/hashcore/register"
//
// From the start of main, crypto.SHA1.New, crypto.SHA256.New and the same call for
// the other SHA-2 hashes return hashcore's digests, whatever the order of imports.
// Package register/pooled also lets those digests share lanes between goroutines.
//
// hashcore is not a validated module, so the package does nothing where the
// standard hashes may come from one: in FIPS 140 mode, with BoringCrypto, with
// the system cryptography of Microsoft's toolchain, and when Red Hat's uses
// OpenSSL or is built with strictfipsruntime.
package register

import (
	"crypto"

	"github.com/hashcore/hashcore/internal/digest"
	"github.com/hashcore/hashcore/sha1"
	"github.com/hashcore/hashcore/sha256"
	"github.com/hashcore/hashcore/sha512"
)

// The last registration of a hash wins. Our packages import the standard packages
// of the same names, so those have registered by now and cannot do so later.
func init() {
	if digest.StandardIsValidated() {
		return
	}
	crypto.RegisterHash(crypto.SHA1, sha1.New)
	crypto.RegisterHash(crypto.SHA224, sha256.New224)
	crypto.RegisterHash(crypto.SHA256, sha256.New)
	crypto.RegisterHash(crypto.SHA384, sha512.New384)
	crypto.RegisterHash(crypto.SHA512, sha512.New)
	crypto.RegisterHash(crypto.SHA512_224, sha512.New512_224)
	crypto.RegisterHash(crypto.SHA512_256, sha512.New512_256)
}
