package fileengine

import (
	"runtime/debug"
	"slices"

	"github.com/hashcore/hashcore/internal/batch"
	"github.com/hashcore/hashcore/internal/digest"
	"github.com/hashcore/hashcore/internal/kernel"
)

// A write is a piece for one hash.
type write struct {
	sink  *sink
	piece []byte
}

// A batchBuilder collects the writes of a round, and runs them as one batch for each family.
type batchBuilder struct {
	writes  []write
	digests []*digest.Digest
	pieces  [][]byte
	before  []digest.Digest // the digests as they were before a batch on mapped memory
}

func (b *batchBuilder) add(s *sink, piece []byte) {
	if len(piece) > 0 {
		b.writes = append(b.writes, write{s, piece})
	}
}

// run does the writes that were added, and forgets them. mapped says that some pieces are
// mapped memory. If one of those faults, run changes no hash and returns false.
func (b *batchBuilder) run(mapped bool) (ok bool) {
	// With the longest first, the short ones fill the gaps and the lanes end together.
	slices.SortFunc(b.writes, func(x, y write) int { return len(y.piece) - len(x.piece) })
	if mapped {
		ok = b.writeDigestsOrUndo()
	} else {
		ok = b.writeDigests()
	}
	for _, w := range b.writes {
		if ok && w.sink.digest == nil {
			w.sink.hash.Write(w.piece)
		}
	}
	// The builder outlives the run, and must not keep a keyed hash alive.
	clear(b.writes)
	clear(b.digests[:cap(b.digests)])
	clear(b.before)
	b.writes, b.before = b.writes[:0], b.before[:0]
	return ok
}

// writeDigests does the writes that go into lanes. It returns true.
func (b *batchBuilder) writeDigests() bool {
	for family := range kernel.Family(kernel.FamilyCount) {
		b.digests, b.pieces = b.digests[:0], b.pieces[:0]
		for _, w := range b.writes {
			if d := w.sink.digest; d != nil && digest.AlgorithmOf(d).Family() == family {
				b.digests, b.pieces = append(b.digests, d), append(b.pieces, w.piece)
			}
		}
		batch.Write(b.digests, b.pieces)
		clear(b.pieces)
	}
	return true
}

// writeDigestsOrUndo is writeDigests for pieces that may fault, because their file has been
// truncated or cannot be read. After a fault, it restores the digests and returns false.
func (b *batchBuilder) writeDigestsOrUndo() (ok bool) {
	b.before = slices.Grow(b.before, len(b.writes))[:len(b.writes)]
	for i, w := range b.writes {
		if w.sink.digest != nil {
			b.before[i] = *w.sink.digest
		}
	}
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if ok {
			return
		}
		recovered := recover()
		if _, isFault := recovered.(interface{ Addr() uintptr }); !isFault {
			panic(recovered)
		}
		for i, w := range b.writes {
			if w.sink.digest != nil {
				*w.sink.digest = b.before[i]
			}
		}
	}()
	return b.writeDigests()
}
