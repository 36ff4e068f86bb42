package pool

import (
	"encoding"
	"hash"
	"sync/atomic"

	"github.com/hashcore/hashcore/internal/digest"
)

// Programs discover what a hash can do by type assertion, so there is one wrapper
// type for each set of methods that a hash may have.
type (
	marshaler interface {
		encoding.BinaryMarshaler
		encoding.BinaryAppender
		encoding.BinaryUnmarshaler
	}
	digestMethods interface {
		hash.Cloner
		marshaler
	}
	sha1Methods interface {
		digestMethods
		ConstantTimeSum(b []byte) []byte
	}
)

// A wrappedDigest is what Wrap returns for a SHA-2 digest. It holds the digest by
// value, because loading a pointer would slow the shortest writes by a third.
type wrappedDigest struct {
	digest digest.Digest
	writer writer
}

// start makes d continue from state, in p.
func (d *wrappedDigest) start(p *Pool, state *digest.Digest) {
	d.digest = *state
	d.writer.start(p, &d.digest)
}

func (d *wrappedDigest) Write(p []byte) (int, error) {
	if digest.TryBuffer(&d.digest, p) {
		return len(p), nil
	}
	if len(p) < minChunk {
		return d.digest.Write(p)
	}
	return d.writer.writeInChunks(p)
}

func (d *wrappedDigest) Sum(b []byte) []byte                   { return d.digest.Sum(b) }
func (d *wrappedDigest) Reset()                                { d.digest.Reset() }
func (d *wrappedDigest) Size() int                             { return d.digest.Size() }
func (d *wrappedDigest) BlockSize() int                        { return d.digest.BlockSize() }
func (d *wrappedDigest) MarshalBinary() ([]byte, error)        { return d.digest.MarshalBinary() }
func (d *wrappedDigest) AppendBinary(b []byte) ([]byte, error) { return d.digest.AppendBinary(b) }
func (d *wrappedDigest) UnmarshalBinary(state []byte) error    { return d.digest.UnmarshalBinary(state) }

func (d *wrappedDigest) Clone() (hash.Cloner, error) {
	clone := new(wrappedDigest)
	clone.start(d.writer.pool, &d.digest)
	return clone, nil
}

// A wrappedSHA1 is what Wrap returns for a SHA-1 digest.
type wrappedSHA1 struct{ wrappedDigest }

func (d *wrappedSHA1) Clone() (hash.Cloner, error) {
	clone := new(wrappedSHA1)
	clone.start(d.writer.pool, &d.digest)
	return clone, nil
}

func (d *wrappedSHA1) ConstantTimeSum(b []byte) []byte {
	sha1 := digest.SHA1{Digest: d.digest}
	return sha1.ConstantTimeSum(b)
}

// A wrappedHMAC is what Wrap returns for one of our HMACs.
type wrappedHMAC struct {
	mac hash.Cloner // hides its own state

	// These pointers never change. They are atomic only because fmt, and loggers that
	// use reflection, cannot follow an atomic.Pointer to print the keyed state.
	inner  atomic.Pointer[digest.Digest]
	writer atomic.Pointer[writer]
}

func newWrappedHMAC(p *Pool, mac hash.Cloner) *wrappedHMAC {
	m, w := &wrappedHMAC{mac: mac}, new(writer)
	w.start(p, digest.Of(mac))
	m.inner.Store(w.digest)
	m.writer.Store(w)
	return m
}

func (m *wrappedHMAC) Write(p []byte) (int, error) {
	if len(p) < minChunk {
		return m.inner.Load().Write(p)
	}
	return m.writer.Load().writeInChunks(p)
}

func (m *wrappedHMAC) Sum(b []byte) []byte { return m.mac.Sum(b) }
func (m *wrappedHMAC) Reset()              { m.mac.Reset() }
func (m *wrappedHMAC) Size() int           { return m.mac.Size() }
func (m *wrappedHMAC) BlockSize() int      { return m.mac.BlockSize() }

func (m *wrappedHMAC) Clone() (hash.Cloner, error) {
	clone, err := m.mac.Clone()
	if err != nil {
		return nil, err
	}
	return newWrappedHMAC(m.writer.Load().pool, clone), nil
}
