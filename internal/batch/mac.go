package batch

import (
	"github.com/hashcore/hashcore/internal/digest"
	"github.com/hashcore/hashcore/internal/kernel"
	"github.com/hashcore/hashcore/internal/wipe"
)

// MaxKeys is the most keys that [AppendMACsOfKeys] takes.
const MaxKeys = 2 * kernel.MaxLanes

// AppendMACs appends the MAC of each message under k to dst. It panics if a message
// overlaps another message's MAC.
func AppendMACs(dst []byte, k *digest.Key, msgs [][]byte) []byte {
	return AppendMACsOfKeys(dst, []*digest.Key{k}, msgs)
}

// AppendMACsOfKeys is [AppendMACs] with a key for each message, all of one algorithm,
// or with a single key for all.
func AppendMACsOfKeys(dst []byte, keys []*digest.Key, msgs [][]byte) []byte {
	a := keys[0].Alg
	dst, out := extend("hmac", dst, len(msgs), a.Size())
	if len(msgs) == 1 {
		keys[0].SumAndClear(out, msgs[0])
		return dst
	}
	var j job
	j.kind, j.out, j.keys = makeMACs, out, keys
	j.alg, j.layout, j.count, j.parts = a, inParts, len(msgs), [][][]byte{msgs}
	j.lengths = inspect("hmac", out, a.Size(), msgs)
	j.run()
	return dst
}

// MACsTakeLanes reports whether [AppendMACsOfKeys] would use lanes for msgs. If not, a
// caller that needs no slice of MACs does better with a loop of its own.
func MACsTakeLanes(a kernel.Algorithm, msgs [][]byte) bool {
	var j job
	j.kind, j.alg, j.layout, j.count = makeMACs, a, inParts, len(msgs)
	j.lengths, _ = scan(nil, msgs)
	return a.Plan().LanesMayBeFaster(j.count, j.longest) && j.lanesAreFaster()
}

// macsInLoop does a makeMACs job on the kernel for one stream.
func (j *job) macsInLoop() {
	if j.alg.StreamLeavesState() {
		wipe.After(digest.KeyDepth(j.alg), j.sumEachMAC)
	} else {
		wipe.Reserve()
		j.sumEachMAC()
		wipe.Registers()
	}
}

// sumEachMAC is [job.macsInLoop] without the clearing.
func (j *job) sumEachMAC() {
	size, keys, out := j.alg.Size(), j.keys, j.out
	for i, msg := range j.parts[0] {
		keys[min(i, len(keys)-1)].Sum(out[i*size:][:size], msg)
	}
}

// fewKeys is the most keys whose states go into the smaller of two arrays. Go clears an
// array before its use, which takes too long for a small batch if the array is large.
const fewKeys = 12

// macsInLanes does a makeMACs job.
func (j *job) macsInLanes() {
	switch {
	case len(j.keys) == 1:
		j.macPasses(make([]kernel.Lane, 1))
	case len(j.keys) <= fewKeys:
		j.macsOfFewKeys()
	default:
		j.macsOfManyKeys()
	}
}

//go:noinline
func (j *job) macsOfFewKeys() { j.macPasses(make([]kernel.Lane, fewKeys)[:len(j.keys)]) }

//go:noinline
func (j *job) macsOfManyKeys() { j.macPasses(make([]kernel.Lane, MaxKeys)[:len(j.keys)]) }

// macPasses writes the inner digests to out in one pass, and hashes them in place in
// a second pass. starts has room for the state of each key, and is cleared afterwards.
func (j *job) macPasses(starts []kernel.Lane) {
	p := pass{messages: &j.messages, goal: finishMessages, starts: starts, out: j.out}
	// The second pass is uniform, so it goes no deeper than the first.
	wipe.After(p.depth(), func() {
		keys, blockSize, isLarge := j.keys, uint64(j.alg.BlockSize()), j.alg.StateSize() > halfState
		for i, k := range keys {
			starts[i].BytesHashed = blockSize
			copyState(&starts[i].State, &k.Pads.Inner, isLarge)
		}
		p.run()

		for i, k := range keys {
			copyState(&starts[i].State, &k.Pads.Outer, isLarge)
		}
		p.hashOwnDigests()
	})
	clear(starts)
}

// The states of SHA-1 and SHA-256 fit in the first half of a [kernel.State].
const halfState = len(kernel.State{}) / 2

// copyState copies the first half of src to dst, and the second half too if isLarge.
// It moves 16 bytes at a time, since the compiler would call memmove for more.
func copyState(dst, src *kernel.State, isLarge bool) {
	move16(dst[0:], src[0:])
	move16(dst[16:], src[16:])
	if isLarge {
		move16(dst[32:], src[32:])
		move16(dst[48:], src[48:])
	}
}

// hashOwnDigests replaces each digest in p.out with its hash, which starts from p.starts.
// A digest and its padding fill one block.
//
//go:noinline
func (p *pass) hashOwnDigests() {
	var digests [kernel.MaxLanes][]byte
	size, out := p.alg.Size(), p.out
	for first := 0; first < p.count; first += len(digests) {
		n := min(len(digests), p.count-first)
		for i := range n {
			end := (first + i + 1) * size
			digests[i] = out[end-size : end : end]
		}
		p.hashNeighbours(first, digests[:n], 1, nil)
	}
}
