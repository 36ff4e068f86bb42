package batch

import (
	"math"
	"slices"

	"github.com/hashcore/hashcore/internal/kernel"
	"github.com/hashcore/hashcore/internal/preempt"
	"github.com/hashcore/hashcore/internal/wipe"
)

// longMessages holds the long messages of an [Incremental] that have no result yet.
type longMessages struct {
	// These have an element for each busy lane.
	lanes  []kernel.Lane
	inputs [][]byte
	long   []longMessage

	// The messages that wait for a lane are backlog[next:]. There are some only while all
	// lanes are busy. They keep the lanes full while [Incremental.Copy] copies a further
	// message, so maxBacklogBytes is the length of the longest slice that it has copied.
	backlog                       []longMessage
	next                          int
	backlogBytes, maxBacklogBytes int
}

type longMessage struct {
	number     uint64 // how many messages were added before it
	input      []byte
	blocksLeft int
	sum        []byte // where its result belongs
}

// addLong is [Incremental.Add] for the long message with the given number.
func (b *Incremental) addLong(number uint64, msg, sum []byte) {
	if b.lanes == nil {
		// lanes must never grow, which would leave keyed states in its old memory.
		b.lanes, b.inputs = make([]kernel.Lane, 0, b.alg.Lanes()), make([][]byte, 0, 2*b.alg.Lanes())
	}
	if b.next > len(b.backlog)/2 {
		b.backlog, b.next = slices.Delete(b.backlog, 0, b.next), 0
	}
	b.backlog = append(b.backlog, longMessage{number, msg, b.alg.PaddedBlocks(len(msg)), sum})
	b.backlogBytes += len(msg)
	for b.fillLanes(); b.backlogBytes > b.maxBacklogBytes; {
		b.hashLong()
	}
}

// fillLanes gives the free lanes to messages of the backlog. It leaves their states to
// runLanes, because copying a keyed state can leave it on the stack, and only the callers
// of runLanes clear the stack.
func (b *Incremental) fillLanes() {
	for ; b.next < len(b.backlog) && !b.lanesAreFull(); b.next++ {
		m := &b.backlog[b.next]
		b.lanes, b.inputs, b.long = append(b.lanes, kernel.Lane{BytesHashed: b.bytesHashed}), append(b.inputs, m.input), append(b.long, *m)
		b.backlogBytes -= len(m.input)
		*m = longMessage{}
	}
}

func (b *Incremental) lanesAreFull() bool { return len(b.lanes) == b.alg.Lanes() }

// hashLong runs the busy lanes until at least one message ends.
func (b *Incremental) hashLong() {
	b.clearingStack(func() { b.runLanes(b.blocksToNextEnd(), len(b.lanes)) })
}

// Copy is the built-in copy, for a caller that copies a message before it adds it. Between
// the pieces of the copy it hashes earlier messages, while the kernel prefetches the next
// piece of src. So it seldom waits for memory. dst must be long enough.
func (b *Incremental) Copy(dst, src []byte) {
	if len(src) < b.alg.Lanes()*kernel.PrefetchedBytes {
		copy(dst, src)
		return
	}
	b.maxBacklogBytes = max(b.maxBacklogBytes, len(src))
	copied := 0
	if b.lanesAreFull() {
		b.clearingStack(func() { copied = b.copyWhileHashing(dst, src) })
	}
	preempt.Copy(dst[copied:], src[copied:])
}

// copyWhileHashing does the start of [Incremental.Copy], for as long as the lanes are full.
// It returns the number of bytes that it has copied.
//
//go:noinline
func (b *Incremental) copyWhileHashing(dst, src []byte) (copied int) {
	a, count := b.alg, len(b.lanes)
	nextGroup := b.inputs[count : 2*count]
	for len(src)-copied >= count*kernel.PrefetchedBytes && b.lanesAreFull() {
		blocks := min(b.blocksToNextEnd(), a.WholeBlocks(kernel.PrefetchedBytes))
		end := copied
		for i := range nextGroup {
			nextGroup[i], end = src[end:], end+blocks*a.BlockSize()
		}
		b.runLanes(blocks, 2*count)
		copied += copy(dst[copied:], src[copied:end])
	}
	clear(nextGroup)
	return copied
}

// incrementalDepth is an upper bound, in bytes, for the frames between
// [Incremental.clearingStack] and package kernel.
const incrementalDepth = 1024

// clearingStack calls f, which runs the lanes. If their states come from a key, it then
// clears the stack.
func (b *Incremental) clearingStack(f func()) {
	if b.key == nil {
		f()
	} else {
		wipe.After(incrementalDepth+max(b.alg.LanesDepth(b.alg.Lanes()), b.alg.StreamDepth()), f)
	}
}

// blocksToNextEnd returns the fewest blocks that a message in a lane has left.
func (b *Incremental) blocksToNextEnd() int {
	blocks := math.MaxInt
	for i := range b.long {
		blocks = min(blocks, b.long[i].blocksLeft)
	}
	return blocks
}

// runLanes compresses the given number of blocks in each busy lane, and replaces the
// messages that end. The kernel prefetches the slices in b.inputs after those of the lanes,
// up to the index prefetchEnd.
//
//go:noinline
func (b *Incremental) runLanes(blocks, prefetchEnd int) {
	a, plan, lanes := b.alg, b.alg.Plan(), b.lanes
	for i := range lanes {
		if lanes[i].Offset == 0 {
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
			kernel.AdvanceLanes(id, a, lanes[first:first+n], b.inputs[first:first+n:prefetchEnd], step)
			first += n
		}
		for i := range lanes {
			lanes[i].Offset += step * a.BlockSize()
		}
		left -= step
	}
	for i := len(lanes) - 1; i >= 0; i-- {
		if b.long[i].blocksLeft -= blocks; b.long[i].blocksLeft == 0 {
			b.endMessage(i)
		}
	}
	b.fillLanes()
}

// endMessage writes the result of the message in lane i, and moves the last busy lane there.
func (b *Incremental) endMessage(i int) {
	a := b.alg
	if last := b.lanes[i].State[:a.Size()]; b.key == nil {
		copy(b.long[i].sum, last)
	} else {
		kernel.Finish(a, b.long[i].sum, &b.key.Pads.Outer, last, uint64(a.BlockSize()))
	}
	b.anyEnded = true
	busy := len(b.lanes) - 1
	b.lanes[i], b.inputs[i], b.long[i] = b.lanes[busy], b.inputs[busy], b.long[busy]
	b.lanes[busy], b.inputs[busy], b.long[busy] = kernel.Lane{}, nil, longMessage{}
	b.lanes, b.inputs, b.long = b.lanes[:busy], b.inputs[:busy], b.long[:busy]
}
