package fileengine

import (
	"math"
	"slices"
	"sync"

	"github.com/hashcore/hashcore/internal/cpu"
)

// maxLaneFiles limits the files that are open for lanes on a machine with very many
// cores, so that the rest of the program is left with descriptors.
const maxLaneFiles = 512

// A queue deals tasks to the workers. A file that outlasts a round returns to the queue,
// so that long files are spread evenly over the cores again whenever one starts or ends.
// The queue also limits how many files are open; see descriptors.go.
type queue struct {
	workers    int
	lanes      int // how many long files fit in one round
	laneFiles  int // how many files fill the lanes of all workers
	maxStalled int // see watchdog.go

	mu          sync.Mutex
	workChanged sync.Cond // workers wait here
	fileClosed  sync.Cond // borrowers wait here
	stopped     bool

	unopened []*task
	waiting  []*task // open files that are waiting for their next round
	trees    []*task // open files that are waiting for a worker to hash them by themselves
	long     int     // the files in waiting, and those that workers have taken from there
	stalled  int     // goroutines that have been left alone with a slow file

	open      int // files of tasks that are open, or are being opened
	borrowed  int // descriptors in use by borrowers
	borrowers int // borrowers that are waiting for a descriptor
	limit     int // how many descriptors are believed to be available in all
	successes int // files that have been read since limit last changed
}

func newQueue(workers, lanes int) *queue {
	q := &queue{
		workers:    workers,
		lanes:      lanes,
		laneFiles:  max(workers, min(workers*lanes, maxLaneFiles)),
		maxStalled: maxStalled,
		limit:      math.MaxInt,
	}
	if cpu.Enclave {
		q.maxStalled = maxEnclaveStalled
	}
	q.workChanged.L, q.fileClosed.L = &q.mu, &q.mu
	return q
}

// add queues a task whose file has not been opened.
func (q *queue) add(t *task) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.unopened = append(q.unopened, t)
	q.wakeWorker()
}

// addTree queues an open file that has a tree among its hashes.
func (q *queue) addTree(t *task) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.trees = append(q.trees, t)
	q.wakeWorker()
}

// An assignment is what a worker is to do next.
type assignment struct {
	long []*task // the worker's share of the long files, which may be empty
	tree *task   // if not nil, the worker hashes this file in place of a round
}

// exchange takes back the files that a worker has not finished, and waits for its next
// assignment, which reuses the memory of unfinished. taken is the number of long files in
// the worker's previous assignment. exchange returns false if the run has stopped.
func (q *queue) exchange(unfinished []*task, taken int) (next assignment, ok bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.waiting = append(q.waiting, unfinished...)
	q.long += len(unfinished) - taken
	for !q.stopped && !q.hasWork() {
		q.workChanged.Wait()
	}
	if q.stopped {
		return assignment{}, false
	}
	next.long = unfinished[:0]
	if len(q.trees) > 0 {
		next.tree = popFirst(&q.trees)
	} else {
		share := min((q.long+q.workers-1)/q.workers, q.lanes, len(q.waiting))
		next.long = append(next.long, q.waiting[:share]...)
		q.waiting = slices.Delete(q.waiting, 0, share)
	}
	q.wakeWorker()
	return next, true
}

func popFirst(tasks *[]*task) *task {
	t := (*tasks)[0]
	(*tasks)[0], *tasks = nil, (*tasks)[1:]
	return t
}

// wakeWorker wakes one idle worker if there is work for it. That worker wakes the next.
func (q *queue) wakeWorker() {
	if q.hasWork() {
		q.workChanged.Signal()
	}
}

func (q *queue) hasWork() bool { return len(q.waiting) > 0 || len(q.trees) > 0 || q.mayOpen() }

func (q *queue) mayOpen() bool {
	return len(q.unopened) > 0 &&
		q.open-q.stalled < q.laneFiles &&
		q.stalled < q.maxStalled &&
		q.open+q.borrowed+q.borrowers < q.limit
}

// hasSpareCores reports whether there are two cores for each open file.
func (q *queue) hasSpareCores() bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return !q.mayOpen() && 2*max(1, q.open-q.stalled) <= q.workers
}

// stop wakes all who wait on the queue, and ends the workers at their next exchange.
func (q *queue) stop() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.stopped = true
	q.workChanged.Broadcast()
	q.fileClosed.Broadcast()
}
