package batch

import (
	"github.com/hashcore/hashcore/internal/digest"
	"github.com/hashcore/hashcore/internal/kernel"
	"github.com/hashcore/hashcore/internal/wipe"
)

// MaxKeys is the most keys that [MACs] takes.
const MaxKeys = 2 * kernel.MaxLanes

// MACs writes the MAC of each message to out, one after another. keys has a key for
// each message, all of one algorithm, or a single key for any number of messages. It
// panics if a message overlaps another message's MAC.
func MACs(out []byte, keys []*digest.Key, msgs [][]byte) {
	if len(msgs) == 1 {
		keys[0].SumAndClearStack(out, msgs[0])
		return
	}
	a := keys[0].Alg
	var j job
	j.kind, j.out, j.keys = makeMACs, out, keys
	j.alg, j.layout, j.count, j.parts = a, inParts, len(msgs), [][][]byte{msgs}
	j.lengths = inspect("hmac", out, a.Size(), msgs)
	j.run()
}

// AppendMACs is [MACs] under the one key k, with the MACs appended to dst.
func AppendMACs(dst []byte, k *digest.Key, msgs [][]byte) []byte {
	dst, out := extend("hmac", dst, len(msgs), k.Alg.Size())
	MACs(out, []*digest.Key{k}, msgs)
	return dst
}

// macsInLoop does a makeMACs job on the kernel for one stream.
func (j *job) macsInLoop() {
	size := j.alg.Size()
	for i, msg := range j.parts[0] {
		j.keys[min(i, len(j.keys)-1)].SumAndClearStack(j.out[i*size:][:size], msg)
	}
}

// macsInLanes does a makeMACs job. Go clears an array before its use, so there are
// two sizes of array for the keys' states.
func (j *job) macsInLanes() {
	var starts [8]kernel.Lane
	if len(j.keys) <= len(starts) {
		j.macPasses(starts[:len(j.keys)])
	} else {
		j.macsOfManyKeys()
	}
}

//go:noinline
func (j *job) macsOfManyKeys() {
	var starts [MaxKeys]kernel.Lane
	j.macPasses(starts[:len(j.keys)])
}

// macPasses writes the inner digests to out in one pass, and hashes them in place in
// a second pass. starts has room for the state of each key, and is cleared afterwards.
func (j *job) macPasses(starts []kernel.Lane) {
	p := pass{messages: &j.messages, goal: finishMessages, starts: starts, out: j.out}
	// The second pass is uniform, so it goes no deeper than the first.
	wipe.After(p.depth(), func() {
		for i, k := range j.keys {
			starts[i].BytesHashed = uint64(j.alg.BlockSize())
			starts[i].State = k.Pads.Inner
		}
		p.run()

		for i, k := range j.keys {
			starts[i].State = k.Pads.Outer
		}
		outer := p
		outer.messages = &messages{alg: j.alg, layout: inChunks, count: j.count, lengths: equalLengths(j.count, j.alg.Size()), chunks: j.out, chunkSize: j.alg.Size()}
		outer.run()
	})
	clear(starts)
}
