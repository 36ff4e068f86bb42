// Package pbkdf2 is the password-based key derivation function of RFC 8018. It
// replaces crypto/pbkdf2. With hashcore's hashes it takes a fast path, and with
// any other it calls crypto/pbkdf2.
package pbkdf2

import (
	"bytes"
	stdpbkdf2 "crypto/pbkdf2"
	"encoding/binary"
	"errors"
	"hash"
	"math"

	"github.com/hashcore/hashcore/internal/digest"
	"github.com/hashcore/hashcore/internal/kernel"
	"github.com/hashcore/hashcore/internal/mac"
)

// Key derives keyLength bytes from a password and a salt, with iter iterations
// of HMAC over h. The salt should be random and at least 16 bytes long. An iter
// below 1 acts as 1. A length below 1, or above 2^32-1 digests, is an error.
func Key[Hash hash.Hash](h func() Hash, password string, salt []byte, iter, keyLength int) ([]byte, error) {
	if keyLength <= 0 {
		return nil, errors.New("pbkdf2: keyLength must be larger than 0")
	}
	sample := mac.Draw(h)
	a, ours := sample.Algorithm()
	if !ours {
		// The copy goes to the heap, so that the caller's salt need not.
		return stdpbkdf2.Key(mac.Replay(sample, h), password, bytes.Clone(salt), iter, keyLength)
	}
	if keyLength > math.MaxInt-a.Size() || uint64(keyLength) > math.MaxUint32*uint64(a.Size()) {
		return nil, errors.New("pbkdf2: keyLength too long")
	}
	out := make([]byte, keyLength)
	derive(a, out, digest.StringBytes(password), salt, max(iter, 1))
	return out, nil
}

// derive gives each block of out a lane, since the blocks are independent.
func derive(a kernel.Algorithm, out, password, salt []byte, iter int) {
	var key mac.Key
	key.Set(a, password)
	chains := kernel.Chains{Pads: key.Pads}
	fewest, most := kernel.Width(a)
	size, block := a.Size(), uint32(0)
	for len(out) > 0 {
		n := min((len(out)+size-1)/size, most)
		if n < fewest {
			n = 1
		}
		for lane := range n {
			block++
			var index [4]byte
			binary.BigEndian.PutUint32(index[:], block)
			key.Sum(chains.U[lane][:size], salt, index[:])
			chains.T[lane] = chains.U[lane]
		}
		chains.Iterate(a, n, iter-1)
		for lane := range n {
			out = out[copy(out, chains.T[lane][:size]):]
		}
	}
}
