package batch

import (
	"hash"
	"slices"
	"strconv"

	"github.com/hashcore/hashcore/internal/digest"
	"github.com/hashcore/hashcore/internal/kernel"
	"github.com/hashcore/hashcore/internal/preempt"
	"github.com/hashcore/hashcore/internal/wipe"
)

// maxDigests is the most digests that one writeToDigests job has.
const maxDigests = 2 * kernel.MaxLanes

// WriteHashes is hs[i].Write(chunks[i]) for every i, in order. Neighbouring digests
// and HMACs of ours that belong to the family share lanes.
func WriteHashes(family kernel.Family, hs []hash.Hash, chunks [][]byte) {
	a := family.Untruncated()
	if len(hs) != len(chunks) {
		panic(differentLengths(a.Package(), "hs", len(hs), "chunks", len(chunks)))
	}
	if len(hs) == 1 && hs[0] != nil {
		hs[0].Write(chunks[0])
		return
	}
	shortest, longChunks := shortestInLanes(a), 0
	for i, h := range hs {
		if h == nil {
			panic(misuse(a.Package(), "hs["+strconv.Itoa(i)+"] is nil"))
		}
		if len(chunks[i]) >= shortest {
			longChunks++
		}
		preempt.Loop(i)
	}
	if longChunks > 1 {
		writeNeighbours(family, hs, chunks)
		return
	}
	// At most one chunk is long enough for a lane, and so it has none to share with.
	for i, h := range hs {
		h.Write(chunks[i])
	}
}

// writeNeighbours passes each run of the family's digests in hs to [Write]. Any other
// hash ends a run, because it might itself write to one of those digests.
func writeNeighbours(family kernel.Family, hs []hash.Hash, chunks [][]byte) {
	var digests [maxDigests]*digest.Digest
	for len(hs) > 0 {
		n := 0
		for ; n < min(len(hs), len(digests)); n++ {
			if digests[n] = digest.Of(hs[n]); digests[n] == nil || digest.AlgorithmOf(digests[n]).Family() != family {
				break
			}
		}
		if n > 0 {
			Write(digests[:n], chunks[:n])
		} else {
			hs[0].Write(chunks[0])
			n = 1
		}
		hs, chunks = hs[n:], chunks[n:]
	}
}

// Write is digests[i].Write(chunks[i]) for every i, in order. The digests are of one
// family, and one of them may appear more than once.
func Write(digests []*digest.Digest, chunks [][]byte) {
	for len(digests) > 0 {
		n := min(len(digests), maxDigests)
		var j job
		j.kind, j.digests = writeToDigests, digests[:n]
		j.alg, j.layout, j.count, j.parts = digest.AlgorithmOf(digests[0]), inParts, n, [][][]byte{chunks[:n]}
		j.lengths, _ = scan(nil, chunks[:n])
		j.run()
		digests, chunks = digests[n:], chunks[n:]
	}
}

// shortestInLanes returns the length of the shortest chunk that gains from a lane.
func shortestInLanes(a kernel.Algorithm) int { return max(1, a.Plan().MinRefillBlocks) * a.BlockSize() }

// describeWrites sets w to the chunks of a writeToDigests job that would go into lanes.
func (j *job) describeWrites(w *kernel.Workload) {
	const (
		fixedCycles     = 1000 // for the second pass, and to clear the arrays
		cyclesPerDigest = 120  // to move its state into a lane and back
		cyclesPerChunk  = 20   // to see whether its digest is already waiting for the lanes
	)
	shortest, previous := shortestInLanes(j.alg), 0
	for _, chunk := range j.parts[0] {
		if len(chunk) >= shortest {
			blocks := j.alg.WholeBlocks(min(len(chunk), longestCounted))
			if w.Count > 0 && blocks != previous {
				w.LengthChanges++
			}
			w.Count, w.Longest, w.Blocks, previous = w.Count+1, max(w.Longest, blocks), w.Blocks+int64(blocks), blocks
		}
	}
	w.ExtraCycles = fixedCycles + int64(w.Count*cyclesPerDigest+j.count*cyclesPerChunk)
}

// writeInLoop does a writeToDigests job on the kernel for one stream.
func (j *job) writeInLoop() {
	for i, chunk := range j.parts[0] {
		j.digests[i].Write(chunk)
	}
}

// writeInLanes does a writeToDigests job. It writes short chunks at once, and collects
// the long ones for the lanes. When a digest that is waiting for the lanes appears
// again, the collected chunks are written first, to keep the order.
func (j *job) writeInLanes() {
	var waiting [maxDigests]*digest.Digest
	var chunks [maxDigests][]byte
	var lanes [maxDigests]kernel.Lane
	shortest, n := shortestInLanes(j.alg), 0
	for i, chunk := range j.parts[0] {
		d := j.digests[i]
		if slices.Contains(waiting[:n], d) {
			WriteDistinct(j.alg, waiting[:n], chunks[:n], lanes[:n])
			n = 0
		}
		if len(chunk) < shortest {
			d.Write(chunk)
		} else {
			waiting[n], chunks[n] = d, chunk
			n++
		}
	}
	WriteDistinct(j.alg, waiting[:n], chunks[:n], lanes[:n])
}

// WriteDistinct writes a chunk of at least one block to each of the digests, which are
// all different and of a's family. It does not ask whether lanes are faster than a loop.
// lanes is working memory, with an element for each digest.
func WriteDistinct(a kernel.Algorithm, digests []*digest.Digest, chunks [][]byte, lanes []kernel.Lane) {
	consumed := completeBlocks(a, digests, chunks, lanes)
	var blocks [maxDigests][]byte
	for i, d := range digests {
		blocks[i] = digest.TakeBlocks(d, chunks[i][consumed[i]:])
	}
	compress(a, lanes, digests, blocks[:len(digests)])
}

// completeBlocks is the first pass of [WriteDistinct]. It compresses each block that a
// digest's buffered bytes had begun, and returns how many bytes of each chunk that took.
func completeBlocks(a kernel.Algorithm, digests []*digest.Digest, chunks [][]byte, lanes []kernel.Lane) (consumed [maxDigests]uint8) {
	var owners [maxDigests]*digest.Digest
	var blocks [maxDigests][]byte
	n := 0
	for i, d := range digests {
		if block, rest := digest.FillBlock(d, chunks[i]); block != nil {
			owners[n], blocks[n], consumed[i] = d, block, uint8(len(chunks[i])-len(rest))
			n++
		}
	}
	compress(a, lanes[:n], owners[:n], blocks[:n])
	return consumed
}

// compress runs one pass that compresses blocks[i] into the state of digests[i].
// lanes has room for those states.
func compress(a kernel.Algorithm, lanes []kernel.Lane, digests []*digest.Digest, blocks [][]byte) {
	if len(digests) == 0 {
		return
	}
	m := messages{alg: a, layout: inParts, count: len(blocks), parts: [][][]byte{blocks}}
	m.lengths, _ = scan(nil, blocks)
	p := pass{messages: &m, goal: advanceStates, starts: lanes}
	if slices.ContainsFunc(digests, digest.IsKeyed) {
		wipe.After(p.depth(), func() { p.advance(digests) })
		clear(lanes)
	} else {
		p.advance(digests)
	}
}

// advance runs an advanceStates pass on the states of digests.
func (p *pass) advance(digests []*digest.Digest) {
	for i, d := range digests {
		state, _, _ := digest.Progress(d)
		p.starts[i].State = *state
	}
	p.run()
	for i, d := range digests {
		state, _, _ := digest.Progress(d)
		*state = p.starts[i].State
	}
}
