// Package pool lets hashes on different goroutines share the CPU's lanes, in which
// several messages are hashed at once. It is for servers, where each request hashes its
// own stream on its own goroutine:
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
// several of their writes in one batch. At other times, for writes of less than a few
// kilobytes, and whenever the Pool measures that batches do not pay, each goroutine
// hashes its own bytes.
package pool

import (
	"hash"
	"sync"

	"github.com/hashcore/hashcore/internal/digest"
	"github.com/hashcore/hashcore/internal/kernel"
)

// A Pool lets hashes on different goroutines share lanes. The zero Pool is ready
// to use. It keeps no goroutine while it is idle, so there is nothing to close,
// and a hash may be dropped at any time. A Pool must not be copied after its first use.
type Pool struct {
	shards  sync.Pool // holds one *shard for each of the runtime's GOMAXPROCS processors
	writers sync.Pool // holds the *writer values that no Write is using
	meter   meter
}

// Wrap returns a hash that continues from h's state and gives the digests that h
// would give. The caller must not use h afterwards. Like any hash, the result is
// for one goroutine at a time. It has exactly the optional methods that h has, so
// it can be cloned and marshalled if h could be. hashcore's other packages treat it as
// they would treat h: a wrapped digest can be the prefix of a batch, for example.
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
// hash at once.
func (p *Pool) Wrap(h hash.Hash) hash.Hash {
	d := digest.Of(h)
	if d == nil {
		return p.wrapStandard(h)
	}
	if digest.AlgorithmOf(d).Lanes() == 1 || digest.PoolOf(h) != nil {
		return h
	}
	if mac, ok := h.(digest.HMAC); ok {
		return digest.NewPooledHMAC(p.handle(), mac)
	}
	return digest.NewPooled(p.handle(), d)
}

// wrapStandard is Wrap for a hash that is not one of hashcore's.
func (p *Pool) wrapStandard(h hash.Hash) hash.Hash {
	// A wrapped digest can be cloned, but those of Go's FIPS 140 module v1.0.0 cannot.
	if _, canClone := h.(hash.Cloner); !canClone || !anyFamilyHasLanes() {
		return h
	}
	d, ok := digest.Substitute(h)
	if !ok || digest.AlgorithmOf(&d).Lanes() == 1 {
		return h
	}
	return digest.NewPooled(p.handle(), &d)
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
