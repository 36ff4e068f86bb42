package fileengine

import (
	"hash"
	"slices"

	"github.com/hashcore/hashcore/internal/batch"
	"github.com/hashcore/hashcore/internal/digest"
	"github.com/hashcore/hashcore/internal/kernel"
)

// mostLanes returns the number of lanes of the algorithm that has the most on this CPU.
func mostLanes() int {
	lanes := 1
	for _, a := range kernel.Algorithms {
		lanes = max(lanes, a.Lanes())
	}
	return lanes
}

// forLanes returns h or, if h is a standard digest that would gain from lanes, a digest of
// ours with the same state.
func (e *Engine) forLanes(h hash.Hash) hash.Hash {
	if digest.Of(h) != nil || e.keepStandard {
		return h
	}
	if d, ok := digest.FromStandard(h); ok && digest.AlgorithmOf(&d).Lanes() > 1 {
		own := d // Only this copy moves to the heap.
		return &own
	}
	return h
}

// A batchBuilder sorts the chunks of a round into one batch for each family.
type batchBuilder struct {
	families [kernel.FamilyCount]struct {
		digests []*digest.Digest
		chunks  [][]byte
	}
}

// hashChunks writes each task's chunk to all of its hashes.
func (b *batchBuilder) hashChunks(round []*task) {
	// With the longest first, the short ones fill the gaps and the lanes end together.
	slices.SortFunc(round, func(a, b *task) int { return len(b.chunk) - len(a.chunk) })
	for _, t := range round {
		for _, h := range t.hashes {
			d := digest.Of(h)
			if d == nil {
				h.Write(t.chunk)
				continue
			}
			f := &b.families[digest.AlgorithmOf(d).Family()]
			f.digests, f.chunks = append(f.digests, d), append(f.chunks, t.chunk)
		}
	}
	for i := range b.families {
		f := &b.families[i]
		batch.Write(f.digests, f.chunks)
		f.digests, f.chunks = f.digests[:0], f.chunks[:0]
	}
}
