package pool

const (
	// yieldsPerWriterChange is how many yields may fail after a queue has seen two
	// different writers in a row. One is too few, because the scheduler sometimes
	// resumes a goroutine that has yielded before it runs the others that are ready.
	yieldsPerWriterChange = 3

	// After a yield that fails, writers hash this many bytes alone. The amount
	// doubles with each further failure.
	minBackoff = 16 << 10
	maxBackoff = 8 << 20
)

// A yieldHistory records a queue's recent writers and yields, to predict whether the
// next yield will bring more writers. A yield gains if it brings enough writers for a
// batch to be faster than a loop, and otherwise it fails.
type yieldHistory struct {
	lastWriter      uint64 // the id of the latest writer, or zero
	yieldsLeft      int    // how many more yields may fail before the writer must change again
	lastYieldGained bool
	backoff         int // the bytes to hash alone after the latest failure
	backoffLeft     int // how many of those bytes remain
}

// noteWriter records that the writer with the given id has come to the queue.
func (h *yieldHistory) noteWriter(id uint64) {
	if h.lastWriter != id && h.lastWriter != 0 {
		h.yieldsLeft = yieldsPerWriterChange
	}
	h.lastWriter = id
}

// suggestsOtherWriters reports whether the queue has had a change of writer lately.
// It is never true for a lone stream, which therefore never yields.
func (h *yieldHistory) suggestsOtherWriters() bool { return h.yieldsLeft > 0 }

// backingOff reports whether a chunk of the given size must be hashed alone because
// recent yields failed, and counts that chunk toward the end of the back-off.
func (h *yieldHistory) backingOff(size int) bool {
	if h.backoffLeft <= 0 {
		return false
	}
	h.backoffLeft -= size
	return true
}

// noteYield records whether a yield brought enough writers to gain from lanes.
func (h *yieldHistory) noteYield(gained bool) {
	h.lastYieldGained = gained
	if gained {
		h.backoff = 0
		return
	}
	h.yieldsLeft--
	h.backoff = min(max(minBackoff, 2*h.backoff), maxBackoff)
	h.backoffLeft = h.backoff
}

// forgetWriters makes the queue wait for a new change of writer before the next yield.
func (h *yieldHistory) forgetWriters() { h.yieldsLeft, h.lastYieldGained = 0, false }
