package batch

import (
	"github.com/hashcore/hashcore/internal/digest"
	"github.com/hashcore/hashcore/internal/kernel"
)

// An Incremental is a batch whose messages arrive one at a time. Unlike the other calls
// of this package, it keeps each message until it has written that message's result.
//
// A long message keeps a lane from one call to the next (incremental_long.go). Short
// messages are collected for an ordinary batch, because stopping a kernel for each would
// cost too much.
type Incremental struct {
	alg kernel.Algorithm
	key *digest.Key // nil unless the results are MACs

	// Every message comes after bytesHashed bytes that gave state.
	state       *kernel.State
	bytesHashed uint64

	maxShort int    // the length of the longest message that counts as short
	added    uint64 // the number of messages so far
	anyEnded bool   // whether a result has been written since [Incremental.Finished]

	longMessages

	// These describe the short messages that are waiting.
	short      [][]byte
	shortSums  [][]byte // where the result of each belongs
	firstShort uint64   // the number of the first
	shortBytes int
	scratch    []byte // for their results, one after another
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
// keepsPrefix says whether it does. [LanesRepayCopy] must be true of prefix's algorithm.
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

// Add adds msg, whose result will be written to sum. It reports whether any message has
// ended since the last call of [Incremental.Finished].
func (b *Incremental) Add(msg, sum []byte) (anyEnded bool) {
	number := b.added
	b.added++
	if len(msg) <= b.maxShort {
		if len(b.short) == 0 {
			b.firstShort = number
		}
		b.short, b.shortSums, b.shortBytes = append(b.short, msg), append(b.shortSums, sum), b.shortBytes+len(msg)
		if len(b.short) == maxShortCount || b.shortBytes >= maxShortBytes {
			b.hashShort()
		}
	} else {
		b.addLong(number, msg, sum)
	}
	return b.anyEnded
}

// Finished returns the number of messages that come before the first one without a result.
// It panics if the key has been wiped, since results may then have been made from zeros.
func (b *Incremental) Finished() uint64 {
	if b.key != nil && b.key.Wiped {
		clear(b.lanes)
		b.key.CheckNotWiped()
	}
	first := b.added
	b.anyEnded = false
	if len(b.short) > 0 {
		first = b.firstShort
	}
	for i := range b.long { // The backlog came after these.
		first = min(first, b.long[i].number)
	}
	return first
}

// Advance works on the first message without a result, whether or not the lanes are full.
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
	b.longMessages, b.short, b.shortSums = longMessages{}, nil, nil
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
	for i, sum := range b.shortSums {
		copy(sum, b.scratch[i*size:])
	}
	clear(b.short)
	clear(b.shortSums)
	b.short, b.shortSums, b.shortBytes = b.short[:0], b.shortSums[:0], 0
	b.anyEnded = true
}

// LanesRepayCopy reports whether a's lanes save more time on a block than it takes to copy
// that block, so that it pays to keep copies of messages until they fill the lanes.
func LanesRepayCopy(a kernel.Algorithm) bool {
	const copyCycles = 16 // for 64 bytes, to memory that is in no cache
	return a.Plan().BulkSaving*64 > copyCycles*int32(a.BlockSize())
}
