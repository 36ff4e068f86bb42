// Package pooled does what package register does, and also puts the hashes that
// package crypto returns in one [pool.Pool]. Import it for that effect:
//
//	import _ "github.com/hashcore/hashcore/register/pooled"
//
// Libraries that call crypto.SHA256.New, as go-digest does, then share the CPU's lanes
// whenever several goroutines hash long streams at once. Short messages, such as those
// of RSA and TLS, never touch the Pool.
//
// The order of imports does not matter, and a program may import register as well. Like
// register, this package does nothing where the standard hashes may come from a
// validated module.
package pooled

import (
	"crypto"
	"hash"

	"github.com/hashcore/hashcore/internal/digest"
	"github.com/hashcore/hashcore/internal/kernel"
	"github.com/hashcore/hashcore/pool"
	_ "github.com/hashcore/hashcore/register" // so that it cannot register after this package
)

func init() {
	if digest.StandardIsValidated() {
		return
	}
	hashes := new(pool.Pool)
	for _, a := range kernel.Algorithms {
		// Copying a wrapped digest takes one allocation, where wrapping a new one takes two.
		// An algorithm without lanes is not wrapped, and keeps register's constructor.
		switch initial := hashes.Wrap(digest.New(a)).(type) {
		case *digest.Pooled:
			crypto.RegisterHash(a.Hash(), func() hash.Hash { h := *initial; return &h })
		case *digest.PooledSHA1:
			crypto.RegisterHash(a.Hash(), func() hash.Hash { h := *initial; return &h })
		}
	}
}
