package queue

import (
	"errors"
	"unsafe"
)

// This file keeps the messages that wait for their results, within the limit on memory.

const (
	// maxRing is the most bytes that the copies of messages may take. That leaves 3 MiB of
	// the documented limit for the waiting list, the digests and the batch.
	maxRing = 29 << 20
	// maxCopied is the longest message that waits in the ring. Too few longer ones
	// would fit there to repay the copying.
	maxCopied = 8 << 20

	firstRing   = 4 << 10   // the least size of the ring's first buffer
	minFullRing = 256 << 10 // the ring grows at least this far before a lack of room forces hashing

	maxWaiting      = 8192    // messages
	maxWaitingBytes = 1 << 20 // for their entries, which hold their tags

	minRead    = 512      // the least room into which AddFrom reads
	streamRead = 64 << 10 // what it reads at a time of a message that is not kept
)

// An entry is a message that waits for its result to be delivered.
type entry[T any] struct {
	Result[T]
	end uint64 // the argument for [ring.release] afterwards
}

// A waitingList holds the entries of the messages from number first up to number end.
type waitingList[T any] struct {
	entries    []entry[T] // its length is zero or a power of two
	first, end uint64
}

func (l *waitingList[T]) at(number uint64) *entry[T] {
	return &l.entries[number&uint64(len(l.entries)-1)]
}

func (l *waitingList[T]) isEmpty() bool { return l.first == l.end }

// makeRoom reports whether l can take another entry. It grows l if the limits allow that.
func (l *waitingList[T]) makeRoom() bool {
	return l.end-l.first < uint64(len(l.entries)) || l.grow()
}

func (l *waitingList[T]) grow() bool {
	count := max(1, 2*len(l.entries))
	if count > 1 && (count > maxWaiting || uintptr(count) > maxWaitingBytes/unsafe.Sizeof(entry[T]{})) {
		return false
	}
	old := *l
	l.entries = make([]entry[T], count)
	for number := l.first; number < l.end; number++ {
		*l.at(number) = *old.at(number)
	}
	return true
}

// reserve makes room for another entry, and returns at least n free bytes of the ring. It
// delivers results if it must, and returns nil if that has ended the queue.
func (q *Queue[T]) reserve(n int) []byte {
	q.longest = max(q.longest, n)
	for q.err == nil {
		if q.waiting.isEmpty() {
			q.copies.restart(q.copies.buf) // The front of the ring is the likeliest to be in the cache.
		}
		if !q.waiting.makeRoom() {
			q.advance()
		} else if room := q.copies.room(n); room != nil {
			return room
		} else if !q.growRing(n) {
			q.advance()
		}
	}
	return nil
}

// growRing gives the ring a larger buffer, with room for n bytes, and reports whether it
// did. A small ring stays in the cache, so it grows only until the longest message fits once
// for each lane, with room for three more: one that waits for a lane, one that is being
// added, and one for the gap that may be left at the end of the buffer.
func (q *Queue[T]) growRing(n int) bool {
	size := len(q.copies.buf)
	if size >= min(maxRing, max(minFullRing, (q.laneCount+3)*q.longest)) {
		return false
	}
	// Waiting messages stay in the earlier buffers. Each of those was at least twice as
	// large as the one before, so together they take less than twice the present size.
	larger := min(maxRing, max(firstRing, 2*size, n))
	if larger+2*size > maxRing {
		q.drain() // The caller sees any error.
	}
	q.copies.restart(make([]byte, larger))
	return true
}

// scratch returns n bytes of the ring for use during this call. No message may be waiting.
func (q *Queue[T]) scratch(n int) []byte {
	if len(q.copies.buf) < max(1, n) {
		q.copies.restart(make([]byte, max(firstRing, 2*n)))
	}
	return q.copies.buf[:n]
}

// enqueue adds a message to the lanes, and delivers the results that are ready then. input
// is the hash's buffered bytes and the message, and message is what its result shows. The
// caller has called reserve, and has taken any room that input needs.
func (q *Queue[T]) enqueue(tag T, input, message []byte) error {
	e, sum := q.waiting.at(q.waiting.end), q.newSum()
	e.Tag, e.Message, e.Size, e.Sum, e.end = tag, message, int64(len(input)-len(q.buffered)), sum, q.copies.taken
	q.waiting.end++
	if q.lanes().Add(input, sum) {
		q.deliverFinished()
	}
	return q.err
}

// advance works on the oldest message, unless its result is ready, and then delivers the
// results that are ready. A message must be waiting.
func (q *Queue[T]) advance() {
	if q.lanes().Finished() == q.waiting.first {
		q.lanes().Advance()
	}
	q.deliverFinished()
}

// drain delivers every result, and returns the error that has ended the queue, if any.
func (q *Queue[T]) drain() error {
	for q.err == nil && !q.waiting.isEmpty() {
		q.advance()
	}
	return q.err
}

// deliverFinished delivers the results up to the first one that is not ready.
func (q *Queue[T]) deliverFinished() {
	for finished := q.lanes().Finished(); q.waiting.first < finished; {
		e := q.waiting.at(q.waiting.first)
		if q.deliver(&e.Result) != nil {
			return
		}
		q.copies.release(e.end)
		*e = entry[T]{}
		q.waiting.first++
	}
}

var errDonePanicked = errors.New("hashcore/queue: done has panicked")

// deliver calls done, whose error or panic ends the queue.
func (q *Queue[T]) deliver(result *Result[T]) error {
	q.err = errDonePanicked // stays if done does not return
	q.err = q.done(*result)
	return q.err
}
