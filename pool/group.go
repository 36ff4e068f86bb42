package pool

import (
	"runtime/debug"

	"github.com/hashcore/hashcore/internal/batch"
	"github.com/hashcore/hashcore/internal/digest"
	"github.com/hashcore/hashcore/internal/kernel"
	"github.com/hashcore/hashcore/internal/wipe"
)

// A group is a list of writers of one family whose chunks are to be hashed together.
// The member whose goroutine does the hashing is the leader.
type group struct {
	count   int
	writers [kernel.MaxLanes]*writer
}

func (g *group) members() []*writer { return g.writers[:g.count] }

func (g *group) add(w *writer) {
	g.writers[g.count] = w
	g.count++
}

// lead hashes the members' chunks on leader's goroutine, and releases every other
// member. It may leave part or all of any chunk unhashed, for its writer to finish.
//
// Each batch ends with the shortest chunk, whose writer is released at once, so a
// short write does not wait for a long one. For the same reason the leader stops
// when its own chunk ends. It also stops when half of the members have left, since
// the others fill more lanes by joining a new group.
func (g *group) lead(leader *writer) {
	fewest := max(leader.algorithm.MinBatch(), g.count/2+1)
	for g.count >= fewest && len(leader.unhashed) >= minChunk && g.tryBatch() {
		g.releaseFinished(leader)
	}
	for _, w := range g.members() {
		if w != leader {
			w.released.send()
		}
	}
}

// releaseFinished releases and removes the members, other than leader, that have
// too little left for another batch.
func (g *group) releaseFinished(leader *writer) {
	members := g.members()
	g.count = 0
	for _, w := range members {
		if w == leader || len(w.unhashed) >= minChunk {
			g.add(w)
		} else {
			w.released.send()
		}
	}
}

// tryBatch hashes as many bytes of every member's chunk as the shortest chunk has,
// and reports whether that succeeded.
//
// If the batch panics, as it does when a mapped file has shrunk, tryBatch leaves
// all members as they were. Each then hashes its own chunk, so the fault occurs
// again on the goroutine that owns the buffer, and on no other.
func (g *group) tryBatch() (ok bool) {
	size := maxChunk
	for _, w := range g.members() {
		size = min(size, len(w.unhashed))
		w.backup = *w.digest
	}
	if ok = g.writeAndRecover(size); !ok {
		wipe.After(wipe.MaxDepth, func() {}) // The batch stopped before it could clear HMAC states.
	}
	for _, w := range g.members() {
		if ok {
			w.unhashed = w.unhashed[size:]
		} else {
			*w.digest = w.backup
		}
		w.backup = digest.Digest{} // It may hold the state of an HMAC.
	}
	return ok
}

// writeAndRecover writes size bytes of each member's chunk to its digest. It
// returns false if that panics or faults.
func (g *group) writeAndRecover(size int) (ok bool) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() { recover() }()
	var digests [kernel.MaxLanes]*digest.Digest
	var chunks [kernel.MaxLanes][]byte
	for i, w := range g.members() {
		digests[i], chunks[i] = w.digest, w.unhashed[:size]
	}
	batch.Write(digests[:g.count], chunks[:g.count])
	return true
}
