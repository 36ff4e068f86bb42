package batch

import (
	"github.com/hashcore/hashcore/internal/digest"
	"github.com/hashcore/hashcore/internal/kernel"
	"github.com/hashcore/hashcore/internal/wipe"
)

// An Incremental is a batch whose messages arrive one at a time. Unlike the other calls
// of this package, it keeps each message until it has written that message's result.
//
// A long message takes a lane at once. When all lanes are busy, they run until one message
// ends, and the others keep their lanes for the next time. Short messages are collected
// for an ordinary batch, because stopping a kernel for each would cost too much.
type Incremental struct {
	alg kernel.Algorithm
	key *digest.Key // nil unless the results are MACs

	// Every message comes after bytesHashed bytes that gave state.
	state       *kernel.State
	bytesHashed uint64

	maxShort int    // the length of the longest message that counts as short
	added    uint64 // the number of messages so far

	// These have an element for each busy lane.
	lanes  []kernel.Lane
	inputs [][]byte
	long   []longMessage

	// These describe the short messages that are waiting.
	short      [][]byte
	shortSums  [][]byte // where the result of each belongs
	firstShort uint64   // the number of the first
	shortBytes int
	scratch    []byte // for their results, one after another
}

// A longMessage is a message of an [Incremental] that is in a lane.
type longMessage struct {
	number     uint64 // how many messages were added before it
	blocksLeft int
	sum        []byte // where its result belongs
}

// Short messages are hashed when there are this many, or when they have this many bytes.
// That is enough to fill groups of each length, and they are still in the cache.
const (
	maxShortCount = 512
	maxShortBytes = 128 << 10
)

// NewIncremental returns a batch whose messages each come after the whole blocks that
// prefix has taken. The caller puts prefix's buffered bytes in front of every message.
// If key is not nil, prefix is the inner hash of an HMAC under key, and the results are MACs.
//
// The batch keeps a pointer to prefix only if prefix's state cannot be read from key.
// keepsPrefix says whether it does.
func NewIncremental(prefix *digest.Digest, key *digest.Key) (b *Incremental, keepsPrefix bool) {
	a := digest.AlgorithmOf(prefix)
	b = &Incremental{alg: a, key: key, maxShort: (maxBinnedBlocks - 1) * a.BlockSize()}
	b.state, b.bytesHashed, _ = digest.Progress(prefix)
	switch {
	case key == nil:
	case b.bytesHashed == uint64(a.BlockSize()):
		b.state = &key.Pads.Inner
		return b, false
	default:
		b.maxShort = -1 // A batch of MACs can start only from the key's own state.
	}
	return b, true
}

// Add adds msg, whose result will be written to sum. It reports whether it has hashed
// anything, so that [Incremental.Finished] may have changed.
func (b *Incremental) Add(msg, sum []byte) (hashed bool) {
	number := b.added
	b.added++
	if len(msg) <= b.maxShort {
		if len(b.short) == 0 {
			b.firstShort = number
		}
		b.short, b.shortSums, b.shortBytes = append(b.short, msg), append(b.shortSums, sum), b.shortBytes+len(msg)
		if hashed = len(b.short) == maxShortCount || b.shortBytes >= maxShortBytes; hashed {
			b.hashShort()
		}
		return hashed
	}
	if b.lanes == nil {
		// This slice must never grow, which would leave keyed states in its old memory.
		b.lanes = make([]kernel.Lane, 0, b.alg.Lanes())
	}
	// The lane gets its state when it first runs, where the stack is cleared afterwards.
	b.lanes, b.inputs = append(b.lanes, kernel.Lane{BytesHashed: b.bytesHashed}), append(b.inputs, msg)
	b.long = append(b.long, longMessage{number, b.alg.PaddedBlocks(len(msg)), sum})
	if hashed = len(b.lanes) == cap(b.lanes); hashed {
		b.hashLong()
	}
	return hashed
}

// Finished returns the number of messages that come before the first one without a result.
func (b *Incremental) Finished() uint64 {
	first := b.added
	if len(b.short) > 0 {
		first = b.firstShort
	}
	for i := range b.long {
		first = min(first, b.long[i].number)
	}
	return first
}

// Advance works on the first message without a result, although the lanes are not full.
// There must be such a message. At least one message ends, but it may be another one.
func (b *Incremental) Advance() {
	if len(b.short) > 0 && b.firstShort == b.Finished() {
		b.hashShort()
	} else {
		b.hashLong()
	}
}

// Abandon drops the messages without a result, and clears their states.
func (b *Incremental) Abandon() {
	clear(b.lanes)
	b.lanes, b.inputs, b.long, b.short, b.shortSums = nil, nil, nil, nil, nil
}

// checkKey panics if the key has been wiped. It is called after the key has been read,
// and before the results count as finished.
func (b *Incremental) checkKey() {
	if b.key != nil && b.key.Wiped {
		clear(b.lanes)
		b.key.CheckNotWiped()
	}
}

// hashShort hashes all the short messages that are waiting.
func (b *Incremental) hashShort() {
	size := b.alg.Size()
	if b.key != nil {
		b.scratch = AppendMACs(b.scratch[:0], b.key, b.short)
	} else {
		var prefix digest.Digest
		digest.Resume(&prefix, b.alg, b.state, b.bytesHashed)
		b.scratch = AppendParts(b.alg.Family(), b.scratch[:0], &prefix, b.short)
	}
	b.checkKey()
	for i, sum := range b.shortSums {
		copy(sum, b.scratch[i*size:])
	}
	clear(b.short)
	clear(b.shortSums)
	b.short, b.shortSums, b.shortBytes = b.short[:0], b.shortSums[:0], 0
}

// incrementalDepth is an upper bound, in bytes, for the frames between
// [Incremental.hashLong] and package kernel.
const incrementalDepth = 512

// hashLong runs the busy lanes until at least one message ends.
func (b *Incremental) hashLong() {
	if b.key == nil {
		b.runLanes()
		b.freeLanes()
		return
	}
	depth := incrementalDepth + max(b.alg.LanesDepth(len(b.lanes)), b.alg.StreamDepth())
	wipe.After(depth, b.runLanes)
	b.checkKey()
	wipe.After(incrementalDepth, b.freeLanes)
}

// runLanes compresses as many blocks in each busy lane as the shortest message has left,
// and writes the results of the messages that end.
//
//go:noinline
func (b *Incremental) runLanes() {
	a, plan, lanes := b.alg, b.alg.Plan(), b.lanes
	blocks := b.long[0].blocksLeft
	for i := range lanes {
		if blocks = min(blocks, b.long[i].blocksLeft); lanes[i].Offset == 0 {
			lanes[i].State = *b.state
		}
	}
	for left := blocks; left > 0; {
		step := left
		if step > a.MaxBlocks()/kernel.MaxLanes {
			step = min(step, a.WholeBlocks(kernel.MaxCallBytes)/len(lanes))
		}
		for first := 0; first < len(lanes); {
			id, n := plan.Next(len(lanes) - first)
			kernel.AdvanceLanes(id, a, lanes[first:first+n], b.inputs[first:first+n:first+n], step)
			first += n
		}
		for i := range lanes {
			lanes[i].Offset += step * a.BlockSize()
		}
		left -= step
	}
	for i := range b.long {
		m := &b.long[i]
		if m.blocksLeft -= blocks; m.blocksLeft > 0 {
			continue
		}
		if last := lanes[i].State[:a.Size()]; b.key == nil {
			copy(m.sum, last)
		} else {
			kernel.Finish(a, m.sum, &b.key.Pads.Outer, last, uint64(a.BlockSize()))
		}
	}
}

// freeLanes frees the lanes whose messages have ended, and keeps the busy ones in front.
//
//go:noinline
func (b *Incremental) freeLanes() {
	busy := len(b.lanes)
	for i := busy - 1; i >= 0; i-- {
		if b.long[i].blocksLeft > 0 {
			continue
		}
		if busy--; i < busy {
			b.lanes[i], b.inputs[i], b.long[i] = b.lanes[busy], b.inputs[busy], b.long[busy]
		}
		b.lanes[busy], b.inputs[busy], b.long[busy] = kernel.Lane{}, nil, longMessage{}
	}
	b.lanes, b.inputs, b.long = b.lanes[:busy], b.inputs[:busy], b.long[:busy]
}

// LanesRepayCopy reports whether a's lanes save more time on a block than it takes to copy
// that block, so that it pays to keep copies of messages until they fill the lanes.
func LanesRepayCopy(a kernel.Algorithm) bool {
	const copyCycles = 16 // for 64 bytes, to memory that is in no cache
	return a.Plan().BulkSaving*64 > copyCycles*int32(a.BlockSize())
}
