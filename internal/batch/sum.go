package batch

import (
	"hash"
	"strconv"

	"github.com/hashcore/hashcore/internal/digest"
	"github.com/hashcore/hashcore/internal/kernel"
)

// Sum writes the digests of msgs to out, one after another.
func Sum(a kernel.Algorithm, out []byte, msgs [][]byte) {
	size := a.Size()
	if uint64(len(out)) != uint64(len(msgs))*uint64(size) {
		panic(differentLengths(a.Package(), "dst", len(out)/size, "msgs", len(msgs)))
	}
	if len(msgs) == 1 {
		kernel.Sum(a, out, msgs[0])
		return
	}
	var j job
	j.kind, j.out, j.state = makeDigests, out, a.IV()
	j.alg, j.layout, j.count, j.parts = a, inParts, len(msgs), [][][]byte{msgs}
	j.lengths = inspect(a.Package(), out, size, msgs)
	j.run()
}

// AppendParts appends to dst, for each i, the digest of prefix's input followed by
// parts[0][i], parts[1][i] and so on. prefix must be a digest of the family, ours or
// the standard library's, and does not change.
func AppendParts(family kernel.Family, dst []byte, prefix hash.Hash, parts ...[][]byte) []byte {
	d := ownPrefix(family, prefix)
	if d == nil {
		d = convertPrefix(new(digest.Digest), family, prefix)
	}
	if len(parts) == 0 {
		return dst
	}
	a, count := digest.AlgorithmOf(d), len(parts[0])
	for i, part := range parts {
		if len(part) != count {
			panic(differentLengths(a.Package(), "parts[0]", count, "parts["+strconv.Itoa(i)+"]", len(part)))
		}
	}
	if count == 1 {
		clone := *d
		for _, part := range parts {
			clone.Write(part[0])
		}
		return clone.Sum(dst)
	}
	dst, out := extend(a.Package(), dst, count, a.Size())
	state, bytesHashed, buffered := digest.Progress(d)
	var j job
	j.kind, j.out, j.state, j.bytesHashed = makeDigests, out, state, bytesHashed
	j.alg, j.layout, j.count, j.buffered, j.parts = a, inParts, count, buffered, parts
	j.lengths = equalLengths(count, len(buffered))
	for _, part := range parts {
		j.add(inspect(a.Package(), out, a.Size(), part))
	}
	j.run()
	return dst
}

// AppendChunks is [AppendParts] for the messages that src gives when it is cut every
// size bytes. The digests may start where src starts if size is at least theirs.
func AppendChunks(family kernel.Family, dst []byte, prefix hash.Hash, src []byte, size int) []byte {
	d := ownPrefix(family, prefix)
	if d == nil {
		d = convertPrefix(new(digest.Digest), family, prefix)
	}
	a := digest.AlgorithmOf(d)
	state, bytesHashed, buffered := digest.Progress(d)
	if end := len(dst) + a.Size(); 0 < len(src) && len(src) <= size && len(buffered) == 0 && end <= cap(dst) && !digest.Overlaps(dst[len(dst):end], src) {
		kernel.Finish(a, dst[len(dst):end], state, src, bytesHashed) // the shortcut for one message
		return dst[:end]
	}
	checkChunkSize(a.Package(), size)
	count := int(chunkCount(int64(len(src)), size))
	dst, out := extend(a.Package(), dst, count, a.Size())
	overlaps := digest.Overlaps(out, src)
	switch {
	case overlaps && &out[0] != &src[0]:
		panic(misuse(a.Package(), "the digests overlap src without starting where it starts"))
	case overlaps && size < a.Size():
		panic(misuse(a.Package(), "the digests overlap src, whose chunks are shorter than a digest"))
	}
	if count == 0 {
		return dst
	}
	var j job
	j.kind, j.out, j.state, j.bytesHashed = makeDigests, out, state, bytesHashed
	j.alg, j.layout, j.count, j.buffered, j.chunks, j.chunkSize = a, inChunks, count, buffered, src, size
	j.lengths = equalLengths(count, len(buffered))
	j.add(lengths{shortest: uint64(len(src) - (count-1)*size), longest: uint64(size), total: uint64(len(src)), changes: 1})
	j.inPlace = overlaps && size > a.Size()
	j.run()
	return dst
}

// chunkCount returns the number of chunks in n bytes that are cut every size bytes.
func chunkCount(n int64, size int) int64 {
	if n <= int64(size) {
		return min(n, 1)
	}
	return (n-1)/int64(size) + 1
}

// longestJoinedInLoop is the length up to which a loop copies the slices of a message
// together. That takes less time than writing them to a digest one by one.
const longestJoinedInLoop = 256

// joinedLoopCycles is what a loop loses on each such message, because the kernel has to
// wait for the copy that was made just before. Lanes read their copies later.
const joinedLoopCycles = 60

// digestsInLoop does a makeDigests job on the kernel for one stream, in order.
func (j *job) digestsInLoop() {
	a, size, out := j.alg, j.alg.Size(), j.out
	switch {
	case j.joined() && j.longest <= longestJoinedInLoop:
		var buffer [longestJoinedInLoop]byte
		for i := range j.count {
			kernel.Finish(a, out[i*size:(i+1)*size], j.state, j.join(buffer[:], i), j.bytesHashed)
		}
	case j.joined():
		j.joinedDigestsInLoop()
	case j.layout == inParts:
		for i, msg := range j.parts[0] {
			kernel.Finish(a, out[i*size:(i+1)*size], j.state, msg, j.bytesHashed)
		}
	default:
		for i := range j.count {
			kernel.Finish(a, out[i*size:(i+1)*size], j.state, j.chunk(i), j.bytesHashed)
		}
	}
}

// joinedDigestsInLoop is digestsInLoop for long messages of several slices.
func (j *job) joinedDigestsInLoop() {
	var d digest.Digest
	size := j.alg.Size()
	for i := range j.count {
		digest.Resume(&d, j.alg, j.state, j.bytesHashed)
		if len(j.buffered) > 0 {
			d.Write(j.buffered)
		}
		for p := range j.partCount() {
			d.Write(j.part(i, p))
		}
		d.Sum(j.out[i*size : i*size])
	}
}

// digestsInLanes does a makeDigests job in one pass.
func (j *job) digestsInLanes() {
	var start [1]kernel.Lane
	start[0].State, start[0].BytesHashed = *j.state, j.bytesHashed
	p := pass{messages: &j.messages, goal: finishMessages, starts: start[:], out: j.out}
	if j.inPlace {
		if _, readsInOrder := p.uniformBlocks(); !readsInOrder {
			p.runInPlace()
			return
		}
	}
	p.run()
}

// runInPlace is [pass.run] for digests that overwrite earlier chunks. The scheduler
// finishes messages in any order, so the chunks go in rounds. The digests of a round
// go straight to the memory of chunks that earlier rounds have read or, while there
// is too little of that, by way of a buffer.
func (p *pass) runInPlace() {
	var buffer [kernel.MaxLanes * len(kernel.State{})]byte
	size, chunks := p.alg.Size(), *p.messages
	wholeGroups := func(count int) int { return count &^ (kernel.MaxLanes - 1) }
	for done := 0; done < p.count; done += chunks.count {
		free := wholeGroups(done*p.chunkSize/size - done)
		chunks.count = min(p.count-done, max(free, wholeGroups(len(buffer)/size)))
		chunks.chunks = p.chunks[done*p.chunkSize:]
		out := p.out[done*size:][:chunks.count*size]
		round := pass{messages: &chunks, goal: finishMessages, starts: p.starts, out: out}
		if chunks.count <= free {
			round.run()
		} else {
			round.out = buffer[:len(out)]
			round.run()
			copy(out, round.out)
		}
	}
}
