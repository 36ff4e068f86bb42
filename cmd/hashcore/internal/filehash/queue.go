package filehash

import "sync"

// A queue deals tasks to workers. A file that outlasts a round comes back here, so that long
// files are spread evenly over the cores again whenever one starts or ends.
type queue struct {
	workers, maxOpen int

	mu      sync.Mutex
	changed sync.Cond
	fresh   []*task // not yet opened
	parked  []*task // open, and between rounds
	open    int     // files that are open or about to be
	long    int     // of those, the ones that have outlasted a round
	stopped bool
}

func newQueue(workers, maxOpen int) *queue {
	q := &queue{workers: workers, maxOpen: maxOpen}
	q.changed.L = &q.mu
	return q
}

func (q *queue) add(t *task) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.fresh = append(q.fresh, t)
	q.changed.Signal()
}

// exchange takes back a worker's unfinished tasks, of which it had been dealt held, and waits for
// work. It returns the worker's share of the long files, in unfinished's memory. The share is empty
// if there are only fresh tasks. alone means that it is one file and that a core is free to help.
func (q *queue) exchange(unfinished []*task, held int) (share []*task, alone, ok bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.parked = append(q.parked, unfinished...)
	q.long += len(unfinished) - held
	for !q.stopped && !q.hasWork() {
		q.changed.Wait()
	}
	if q.stopped {
		return nil, false, false
	}
	n := min((q.long+q.workers-1)/q.workers, len(q.parked))
	share = append(unfinished[:0], q.parked[:n]...)
	q.parked = append(q.parked[:0], q.parked[n:]...)
	if q.hasWork() {
		q.changed.Signal()
	}
	return share, n == 1 && len(q.fresh) == 0 && 2*q.open <= q.workers, true
}

func (q *queue) hasWork() bool { return len(q.parked) > 0 || q.canOpen() }
func (q *queue) canOpen() bool { return len(q.fresh) > 0 && q.open < q.maxOpen }

// take returns a fresh task with leave to open its file, or nil. Call release to give that back.
func (q *queue) take() *task {
	q.mu.Lock()
	defer q.mu.Unlock()
	if !q.canOpen() {
		return nil
	}
	t := q.fresh[0]
	q.fresh[0], q.fresh = nil, q.fresh[1:]
	q.open++
	return t
}

func (q *queue) release() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.open--
}

// stop sends the workers home after their current round.
func (q *queue) stop() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.stopped = true
	q.changed.Broadcast()
}

// closeFiles closes what was left unfinished. The workers must have returned.
func (q *queue) closeFiles() {
	for _, t := range q.parked {
		t.file.Close()
	}
}
