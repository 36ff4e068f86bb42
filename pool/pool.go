// Package pool lets hashes on different goroutines share the CPU's lanes. It is
// for servers, where each request hashes its own stream on its own goroutine:
//
//	var hashes pool.Pool
//
//	func handle(w http.ResponseWriter, r *http.Request) {
//		h := hashes.Wrap(sha256.New())
//		io.Copy(h, r.Body)
//		...
//	}
//
// When more goroutines are ready to write than there are cores, one goroutine hashes
// several of their writes in one batch. At other times, and for writes of less than a
// few kilobytes, each goroutine hashes its own bytes.
package pool

import (
	"hash"
	"sync"
	"sync/atomic"

	"github.com/hashcore/hashcore/internal/digest"
	"github.com/hashcore/hashcore/internal/kernel"
)

// A Pool lets hashes on different goroutines share lanes. The zero Pool is ready
// to use. It owns no goroutine, so there is nothing to close, and a hash may be
// dropped at any time. A Pool must not be copied after its first use.
type Pool struct {
	// shards holds one *shard for each of the runtime's GOMAXPROCS processors.
	shards sync.Pool

	// latestPauseEnd is the end of the pause that any shard's [stallDetector] began most
	// recently, as a reading of [now]. Only a new shard reads it.
	latestPauseEnd atomic.Int64
}

// Wrap returns a hash that continues from h's state and gives the digests that h
// would give. The caller must not use h afterwards. Like any hash, the result is
// for one goroutine at a time. It has exactly the optional methods that h has, so
// it can be cloned and marshalled if h could be. It cannot be the prefix of a batch.
//
// Wrap takes hashcore's digests and HMACs, of any mix of algorithms. It converts
// the standard library's SHA-1 and SHA-2 digests to hashcore's, unless they may
// come from a validated module, as in FIPS 140 mode. It returns h itself if h is
// any other hash, if h is already wrapped, or if this CPU has no lanes for h.
//
// The result's Write returns when its bytes are hashed, and keeps no reference to
// them. It never waits on a timer, or for a writer that has not arrived. If its
// buffer faults, the fault occurs on the goroutine that called Write, and the
// other hashes are unharmed. They are also unharmed if two goroutines write to one
// hash at once, which may make one of those writes panic.
func (p *Pool) Wrap(h hash.Hash) hash.Hash {
	if !anyFamilyHasLanes() {
		return h // This saves converting a standard digest to learn its algorithm.
	}
	d, isOurs := digest.Of(h), true
	if d == nil {
		converted, ok := digest.FromStandard(h)
		if !ok || digest.StandardIsValidated() {
			return h
		}
		d, isOurs = &converted, false
	}
	if digest.AlgorithmOf(d).Lanes() == 1 {
		return h
	}
	switch h := h.(type) {
	case sha1Methods:
		wrapped := new(wrappedSHA1)
		wrapped.start(p, d)
		return wrapped
	case digestMethods:
		wrapped := new(wrappedDigest)
		wrapped.start(p, d)
		return wrapped
	case hash.Cloner:
		if isOurs {
			return newWrappedHMAC(p, h)
		}
	}
	// No wrapper has h's set of methods. The digests of Go's FIPS 140 module v1.0.0,
	// for example, cannot be cloned.
	return h
}

// anyFamilyHasLanes reports whether this build and this CPU can hash any algorithm in lanes.
func anyFamilyHasLanes() bool {
	for family := range kernel.FamilyCount {
		if kernel.Family(family).Untruncated().Lanes() > 1 {
			return true
		}
	}
	return false
}

// currentShard returns the shard of the processor on which the calling goroutine is
// running. A sync.Pool keeps one value for each processor, and is the only public way
// to find that processor.
//
// The goroutine may move to another processor at any moment, and the garbage collector
// discards the shard of a processor that has stopped writing. Neither affects the
// digests, because a shard has a lock, and queued writers keep their shard alive.
func (p *Pool) currentShard() *shard {
	s, ok := p.shards.Get().(*shard)
	if !ok {
		s = newShard(p)
	}
	p.shards.Put(s)
	return s
}
