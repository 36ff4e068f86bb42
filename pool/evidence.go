package pool

const (
	// yieldsPerSighting is how many yields may fail after a core has seen a change
	// of writer. One is too few: the scheduler sometimes resumes a goroutine that
	// yields ahead of others that are ready.
	yieldsPerSighting = 3

	// After a yield that fails, writers hash this many bytes alone. The amount
	// doubles with each further failure.
	minBackoff = 16 << 10
	maxBackoff = 8 << 20
)

// An evidence records whether a yield is likely to bring more writers to a queue.
// A yield fails if it brings too few of them to gain from lanes.
type evidence struct {
	lastWriter      uint64 // the id of the latest writer, or zero
	yieldsLeft      int
	lastYieldGained bool
	backoff         int // the bytes to hash alone after the latest failure
	backoffLeft     int // how many of those bytes remain
}

// noteWriter records that the writer with the given id has come to the queue.
func (e *evidence) noteWriter(id uint64) {
	if e.lastWriter != id && e.lastWriter != 0 {
		e.yieldsLeft = yieldsPerSighting
	}
	e.lastWriter = id
}

// suggestsOtherWriters reports whether the queue has had a change of writer lately.
// It is never true for a lone stream, which therefore never yields.
func (e *evidence) suggestsOtherWriters() bool { return e.yieldsLeft > 0 }

// backingOff reports whether a chunk of the given size must be hashed alone because
// recent yields failed, and counts that chunk toward the end of the back-off.
func (e *evidence) backingOff(size int) bool {
	if e.backoffLeft <= 0 {
		return false
	}
	e.backoffLeft -= size
	return true
}

// noteYield records whether a yield brought enough writers to gain from lanes.
func (e *evidence) noteYield(gained bool) {
	e.lastYieldGained = gained
	if gained {
		e.backoff = 0
		return
	}
	e.yieldsLeft--
	e.backoff = min(max(minBackoff, 2*e.backoff), maxBackoff)
	e.backoffLeft = e.backoff
}

// forget makes the queue wait for a new change of writer before the next yield.
func (e *evidence) forget() { e.yieldsLeft, e.lastYieldGained = 0, false }
