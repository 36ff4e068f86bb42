package fileengine

import (
	"errors"
	"math"
	"slices"
	"syscall"
)

// This file shares out file descriptors. No system limit says how many are free, since
// the rest of the program may hold any number. So the queue learns it from opens that
// fail. Each such failure lowers queue.limit, and the open is tried again when another
// file has closed. The error stands only if the engine held no other descriptor meanwhile.

// successesToRaiseLimit is how many files must be read before the queue tries one more
// descriptor, in case the shortage has passed.
const successesToRaiseLimit = 64

// A permit allows its holder to use one descriptor.
type permit struct {
	// exclusive means that no other permit exists until this one is given back.
	exclusive bool
}

func outOfDescriptors(err error) bool {
	return err != nil && (errors.Is(err, syscall.EMFILE) || errors.Is(err, syscall.ENFILE))
}

// take returns the next unopened task with a permit to open it, or nil if there is none
// or too many files are open. The worker gives the permit back with notOpened or closed.
func (q *queue) take() (*task, permit) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.stopped || !q.mayOpen() {
		return nil, permit{}
	}
	q.open++
	return popFirst(&q.unopened), permit{exclusive: q.limit == 1}
}

// notOpened gives back the permit of a task whose file was not opened. If it is worth
// trying again, the queue takes t back and notOpened returns true.
func (q *queue) notOpened(t *task, p permit) (retry bool) {
	short := outOfDescriptors(t.Err)
	q.mu.Lock()
	defer q.mu.Unlock()
	q.open--
	if retry = short && !p.exclusive; retry {
		q.lowerLimit()
		q.unopened = slices.Insert(q.unopened, 0, t)
	}
	q.descriptorFreed()
	return retry
}

// closed gives back the permit of a task whose file has been read and closed.
func (q *queue) closed() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.open--
	if q.limit < math.MaxInt {
		if q.successes++; q.successes == successesToRaiseLimit {
			q.limit, q.successes = q.limit+1, 0
		}
	}
	q.descriptorFreed()
}

func (q *queue) lowerLimit() {
	q.limit, q.successes = max(1, min(q.limit-1, q.open+q.borrowed)), 0
}

func (q *queue) descriptorFreed() {
	q.fileClosed.Broadcast()
	q.wakeWorker()
}

// borrow waits for a permit on behalf of a goroutine that is not a worker. Borrowers come
// before workers.
func (q *queue) borrow() permit {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.borrowers++
	for !q.stopped && q.open+q.borrowed >= q.limit {
		q.fileClosed.Wait()
	}
	q.borrowers--
	q.borrowed++
	return permit{exclusive: q.limit == 1 || q.stopped}
}

// giveBack returns a permit from borrow. retry says that the borrower found no free
// descriptor, and will try again.
func (q *queue) giveBack(retry bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.borrowed--
	if retry {
		q.lowerLimit()
	}
	q.descriptorFreed()
}

// WithDescriptor calls use, which needs one file descriptor for a while, and returns its
// error. If use fails because no descriptor is free, WithDescriptor waits for one of the
// engine's files to close, and calls use again. Calls must not be nested.
func (e *Engine) WithDescriptor(use func() error) error {
	for {
		p := e.queue.borrow()
		err := use()
		retry := outOfDescriptors(err) && !p.exclusive
		e.queue.giveBack(retry)
		if !retry {
			return err
		}
	}
}
