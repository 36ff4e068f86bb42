// Package queue hashes the messages that one goroutine produces, several at once.
//
// A chunker, a pack file or a log gives messages of uneven length, one after another.
// A [Queue] copies each one, hashes it in a lane of the CPU beside its neighbours, and
// hands the digests to a function in the order of adding. A program that already holds
// all its messages does better with a batch call such as sha256.Sum256Batch, which
// makes no copy.
package queue

import (
	"hash"
	"io"

	"github.com/hashcore/hashcore/internal/batch"
	"github.com/hashcore/hashcore/internal/preempt"
)

// A Result is the digest of one message.
type Result[T any] struct {
	Tag T // as Add or AddFrom was given it

	// Message is what Add was given, joined, or nil for AddFrom. It is valid only during the
	// call of done, which must not change it, since it may be the slice that Add was given.
	Message []byte

	Size int64  // the length of the message, without any prefix that the hash had taken
	Sum  []byte // the digest, which the caller may keep
}

// A Queue hashes messages, and delivers their results in order. It is for one goroutine at
// a time, starts no goroutine and writes no shared memory. It must come from [New].
//
// A Queue starts small, and holds at most 32 MiB however many messages are added. Add may
// briefly hold one larger message as well.
type Queue[T any] struct {
	hasher
	done   func(Result[T]) error
	err    error // the first error from done
	inCall bool  // whether a method is running

	waiting waitingList[T]
	copies  ring
	longest int // the most bytes of the ring that one message has needed
}

// New returns an empty Queue. It calls done with each result, in the order of adding,
// during a call of Add, AddFrom or Flush. That may be the call that adds the message, or
// any later one. The first error from done ends the queue: that call and every later call
// return it, and the other results are dropped. A panic in done ends the queue too. If done
// calls the queue, that call panics.
//
// newHash must return a new hash each time, and always in the same state. That may be the
// state after a prefix, which then comes before every message. New panics if the hashes
// are nil or shared. To find that out, it may write a byte to a hash that it then drops.
//
// hashcore's digests and HMACs, and the standard library's SHA-1 and SHA-2 digests, go
// into lanes. Any other hash works without lanes. If its Write fails, the call that adds
// the message returns that error, and the queue stays usable.
//
// If newHash is the New method of an hmac.Key, the queue holds no copy of that key after
// Flush. Once the key has been wiped, a call that would deliver a result panics instead.
func New[T any](newHash func() hash.Hash, done func(Result[T]) error) *Queue[T] {
	if done == nil {
		panic("hashcore/queue: done is nil")
	}
	q := &Queue[T]{done: done}
	q.hasher.init(newHash)
	return q
}

// Add adds the message that consists of parts. The caller may reuse them as soon as Add
// returns, but done must not change them before that.
func (q *Queue[T]) Add(tag T, parts ...[]byte) error {
	q.enter()
	defer q.leave()
	if q.err != nil {
		return q.err
	}
	size := totalLength(parts)
	if q.lanes() == nil || size > maxCopied {
		return q.addAndFlush(tag, parts, size)
	}
	input := q.reserve(len(q.buffered) + size)
	if input == nil {
		return q.err
	}
	n := copy(input, q.buffered)
	for _, part := range parts {
		q.lanes().Copy(input[n:], part)
		n += len(part)
	}
	q.copies.take(n)
	return q.enqueue(tag, input[:n], input[len(q.buffered):n:n])
}

// addAndFlush is Add for a message that is too long for the ring, or for a queue without
// lanes. It delivers all results, and copies the message only if it must be joined.
func (q *Queue[T]) addAndFlush(tag T, parts [][]byte, size int) error {
	var input []byte
	switch {
	case len(parts) == 1 && len(q.buffered) == 0 && size > 0:
		input = parts[0][:size:size]
	case size > maxCopied:
		input = join(make([]byte, len(q.buffered)+size), q.buffered, parts)
	default: // There are no lanes, and so q.buffered is empty.
		input = join(q.scratch(size), nil, parts)
	}
	if q.lanes() == nil {
		sum, _, err := q.hashAlone(input, nil, nil)
		if err != nil {
			return err
		}
		return q.deliver(&Result[T]{Tag: tag, Message: input, Size: int64(size), Sum: sum})
	}
	// The message takes a lane, so that it runs beside those that are waiting.
	if q.reserve(0) == nil || q.enqueue(tag, input, input[len(q.buffered):]) != nil {
		return q.err
	}
	return q.drain()
}

// AddFrom adds the message that r gives, and reads r to its end before it returns. If r
// fails, AddFrom returns that error, the message gives no result, and q stays usable.
func (q *Queue[T]) AddFrom(tag T, r io.Reader) error {
	q.enter()
	defer q.leave()
	if r == nil {
		panic("hashcore/queue: the reader is nil")
	}
	if q.err != nil {
		return q.err
	}
	input := q.buffered
	for q.lanes() != nil && len(input) < maxCopied {
		room := q.reserve(len(input) + minRead + len(input)/4)
		if room == nil {
			return q.err
		}
		if len(input) > 0 && &room[0] != &input[0] {
			preempt.Copy(room, input) // If the two overlap, room is the earlier.
		}
		n, err := batch.Fill(r, room[len(input):min(len(room), maxCopied)])
		if input = room[:len(input)+n]; err == io.EOF {
			q.copies.take(len(input))
			return q.enqueue(tag, input, nil)
		} else if err != nil {
			return err
		}
	}

	// The message cannot wait in the ring, so it is hashed while it is read.
	if q.drain() != nil {
		return q.err
	}
	sum, size, err := q.hashAlone(input[len(q.buffered):], r, q.scratch(streamRead))
	if err != nil {
		return err
	}
	return q.deliver(&Result[T]{Tag: tag, Size: size, Sum: sum})
}

// Flush delivers the result of every message that has been added. q stays usable.
func (q *Queue[T]) Flush() error {
	q.enter()
	defer q.leave()
	return q.drain()
}

// enter begins the call of a method, and panics if that is a misuse.
func (q *Queue[T]) enter() {
	if q.inCall {
		panic("hashcore/queue: a Queue was called from its own done, hash or reader, or from two goroutines")
	}
	if q.done == nil {
		panic("hashcore/queue: a Queue must come from New")
	}
	q.inCall = true
}

// leave ends the call of a method. If the queue has ended, it lets go of the messages.
func (q *Queue[T]) leave() {
	if q.inCall = false; q.err != nil {
		q.waiting, q.copies = waitingList[T]{}, ring{}
		if q.lanes() != nil {
			q.lanes().Abandon()
		}
	}
}

// totalLength returns the length of the joined parts. Several parts can be the same
// memory, so on a 32-bit CPU the sum may be too large for any slice.
func totalLength(parts [][]byte) (total int) {
	for i, part := range parts {
		if total += len(part); total < 0 {
			panic("hashcore/queue: the joined parts do not fit in a slice")
		}
		preempt.Loop(i)
	}
	return total
}

// join copies start and parts to the front of room, and returns the copy with no spare capacity.
func join(room, start []byte, parts [][]byte) []byte {
	n := copy(room, start)
	for _, part := range parts {
		n += preempt.Copy(room[n:], part)
	}
	return room[:n:n]
}
