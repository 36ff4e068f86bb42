package pool

import (
	"runtime/debug"
	"slices"

	"github.com/hashcore/hashcore/internal/batch"
	"github.com/hashcore/hashcore/internal/digest"
	"github.com/hashcore/hashcore/internal/kernel"
	"github.com/hashcore/hashcore/internal/wipe"
)

// A group is a list of writers of one family whose chunks are to be hashed together.
type group struct {
	count   int
	writers [kernel.MaxLanes]*writer
}

func (g *group) members() []*writer { return g.writers[:g.count] }

func (g *group) add(w *writer) {
	g.writers[g.count] = w
	g.count++
}

// algorithm returns the algorithm of the first member. The others are of its family.
func (g *group) algorithm() kernel.Algorithm { return digest.AlgorithmOf(&g.writers[0].digest) }

// gainsFromLanes reports whether g has enough members for a batch to be faster than a loop.
func (g *group) gainsFromLanes() bool { return g.count >= g.algorithm().MinBatch() }

// run hashes the members' chunks, and releases every member, which lets its Write go on.
// It may leave part or all of any chunk unhashed, for its writer to finish.
//
// Each batch ends with the shortest chunk, whose writer is released at once, so a
// short write does not wait for a long one. run stops when half of the members have
// left, since the others fill more lanes by joining a new group.
func (g *group) run() {
	keyed := slices.ContainsFunc(g.members(), (*writer).isKeyed)
	if keyed {
		batch.GrowStack[batch.KeyedRoom]()
	} else {
		batch.GrowStack[batch.PlainRoom]()
	}
	for half := g.count / 2; g.count > half && g.gainsFromLanes(); g.releaseFinished() {
		if !g.tryBatch() {
			if keyed {
				wipe.After(len(batch.KeyedRoom{}), func() {}) // The batch stopped before it could clear the HMACs' states.
			}
			break
		}
	}
	g.releaseAll()
}

// releaseAll releases and removes every member.
func (g *group) releaseAll() {
	for i, w := range g.members() {
		g.writers[i] = nil
		w.released <- struct{}{}
	}
	g.count = 0
}

// releaseFinished releases and removes the members that have too little left for
// another batch.
func (g *group) releaseFinished() {
	members := g.members()
	g.count = 0
	for _, w := range members {
		if len(w.unhashed()) >= minChunk {
			g.add(w)
		} else {
			w.released <- struct{}{}
		}
	}
}

// tryBatch hashes the shortest chunk and about as much of every other, and reports
// whether that succeeded.
//
// If the batch panics, as it does when a mapped file has shrunk, nothing counts as
// hashed for any member. Each then hashes its own chunk, so the fault occurs again on the
// goroutine that owns the buffer, and on no other.
func (g *group) tryBatch() (ok bool) {
	var chunks [kernel.MaxLanes][]byte
	g.cutChunks(chunks[:g.count])
	ok = g.writeAndRecover(chunks[:g.count])
	for i, w := range g.members() {
		if ok {
			w.hashed += len(chunks[i])
		} else {
			w.hashed = 0 // The copy of the digest is spoilt, and the earlier batches are lost with it.
		}
	}
	return ok
}

// cutChunks sets chunks to each member's bytes for the next batch. They complete the
// member's buffered block, and then have the same number of whole blocks, because a batch
// is fastest, and needs the least stack, when all its lanes end together. If less than a
// block would then be left of a member's chunk, those bytes are included too.
func (g *group) cutChunks(chunks [][]byte) {
	blockSize, size := g.algorithm().BlockSize(), maxChunk
	for _, w := range g.members() {
		size = min(size, len(w.unhashed())-w.bytesToBlockEnd())
	}
	size -= size % blockSize
	for i, w := range g.members() {
		chunks[i] = w.unhashed()
		if end := w.bytesToBlockEnd() + size; len(chunks[i]) >= end+blockSize {
			chunks[i] = chunks[i][:end]
		}
	}
}

// writeAndRecover writes chunks[i] to the digest of member i. It returns false if that
// panics or faults.
func (g *group) writeAndRecover(chunks [][]byte) (ok bool) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() { recover() }()
	var digests [kernel.MaxLanes]*digest.Digest
	var lanes [kernel.MaxLanes]kernel.Lane
	for i, w := range g.members() {
		digests[i] = &w.digest
	}
	batch.WriteDistinct(g.algorithm(), digests[:g.count], chunks, lanes[:g.count])
	return true
}
