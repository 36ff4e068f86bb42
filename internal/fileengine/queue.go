package fileengine

import (
	"errors"
	"slices"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/hashcore/hashcore/internal/cpu"
)

const (
	// By default a run may open a file for each lane, up to maxLaneFiles, and spareSlots more,
	// so that blocked readers leave no lane empty.
	maxLaneFiles, spareSlots = 512, 32

	// A blocked reader may hold one of an enclave's few threads. So a run there starts a
	// further reader only while the process has fewer inputs open than this.
	maxEnclaveInputs = 8

	// retryDelay is how long a run opens nothing after the system has refused it a
	// descriptor, unless one of its files closes sooner.
	retryDelay = 10 * time.Millisecond
)

// openInProcess counts the slots of all runs, which share half of the descriptors.
var openInProcess atomic.Int64

// queues holds the work that is waiting. A file or a sink returns to its queue after each round, so
// that the cores share the work evenly. The methods that use it need e.mu held, unless they lock it.
type queues struct {
	order    []*task // the tasks that have not been reported
	ahead    int     // the sum of their weights
	allTaken bool    // the sequence of jobs has ended
	ended    bool    // so has the run

	paths, inputs  []*task  // yet to be opened, by a worker or by a reader
	openFiles      []*task  // local files that wait for their next round
	sinks          []*sink  // those for which a reader has a piece
	splits         []*split // trees with segments that no worker has taken
	workers        int      // how many are running
	readerStarting bool     // a new reader has yet to take an input; it then starts the next
	buffers        int      // how many hold a reader's piece

	// The slots are the semaphore that bounds what is open. An input holds one from just
	// before it is opened until it is closed and no buffer holds a piece of it.
	slots        int
	releases     int   // how many slots have been given back
	refused      bool  // the system has refused a descriptor; see retryDelay
	maxInProcess int64 // the limit on openInProcess, or 0 until it is needed
}

// popFirst removes the first item of a queue and returns it.
func popFirst[T any](queue *[]*T) (first *T) {
	first, (*queue)[0], *queue = (*queue)[0], nil, (*queue)[1:]
	return first
}

// queueOf returns the queue in which t waits to be opened.
func (e *Engine) queueOf(t *task) *[]*task {
	if t.isCustom() {
		return &e.inputs
	}
	return &e.paths
}

// firstIfReady returns the next task to report if it is ready, and whether none is left.
func (e *Engine) firstIfReady() (t *task, noneLeft bool) {
	if len(e.order) > 0 && e.order[0].ready {
		return e.order[0], false
	}
	return nil, len(e.order) == 0 && e.allTaken
}

// inputCount returns how many inputs are open or are waiting to be opened.
func (e *Engine) inputCount() int {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.slots + len(e.paths) + len(e.inputs)
}

func (e *Engine) hasWorkToHash() bool {
	return len(e.openFiles)+len(e.sinks)+len(e.splits) > 0 || len(e.paths) > 0 && e.hasSlot()
}

func (e *Engine) hasInputToOpen() bool {
	return len(e.inputs) > 0 && e.hasSlot() && (!cpu.Enclave || e.slots == 0 || openInProcess.Load() < maxEnclaveInputs)
}

// unlock unlocks e.mu, after it has started or woken the goroutines for which there is work.
// Workers and readers end when they have none, so a call for a few small files starts few.
func (e *Engine) unlock() {
	defer e.mu.Unlock()
	if e.stopping() {
		return
	}
	if e.workers < e.config.Workers && e.hasWorkToHash() {
		e.workers++
		e.spawn(&e.goroutines, e.work)
	}
	if !e.readerStarting && e.hasInputToOpen() {
		e.readerStarting = true
		e.spawn(&e.goroutines, e.readInputs)
	}
	if t, noneLeft := e.firstIfReady(); t != nil || noneLeft {
		signal(e.wakeRun)
	}
}

// unlockAndAwait unlocks e.mu and waits until isDone, which it calls with the lock held, returns
// true. It checks after each wake-up in c. It returns false if the run stops.
func (e *Engine) unlockAndAwait(c chan struct{}, isDone func() bool) bool {
	for {
		done := isDone()
		if e.unlock(); done || !e.wait(c) {
			return !e.stopping()
		}
		e.mu.Lock()
	}
}

// wait waits for a wake-up in c. It returns false if the run stops.
func (e *Engine) wait(c chan struct{}) bool {
	select {
	case <-c:
	case <-e.ctx.Done():
	}
	return !e.stopping()
}

// signal leaves a wake-up in c, which has room for one, unless one is already there.
func signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// hasSlot reports whether one more input may be opened. A run can always have one. Beyond that,
// all runs together take at most half of the free descriptors.
func (e *Engine) hasSlot() bool {
	if isFirst := e.slots == 0; isFirst || e.refused || e.slots >= e.config.MaxOpen {
		return isFirst
	}
	if e.maxInProcess == 0 {
		const forRuntime = 2 // The runtime opens these for its first timer, and dies without them.
		e.maxInProcess = int64(max(1, (freeDescriptors()-forRuntime)/2))
	}
	return openInProcess.Load() < e.maxInProcess
}

// addSlots changes the count of slots. Those of a run that has ended are not in openInProcess.
func (e *Engine) addSlots(count int) {
	if e.slots += count; !e.ended {
		openInProcess.Add(int64(count))
	}
}

// takeSlot takes a slot, and returns e.releases for [Engine.releaseOrRetry].
func (e *Engine) takeSlot() (releases int) {
	e.addSlots(1)
	return e.releases
}

// releaseSlot gives back a slot, and with it a descriptor, so that opening may be tried again.
func (e *Engine) releaseSlot() {
	e.addSlots(-1)
	e.releases, e.refused = e.releases+1, false
}

// releaseOrRetry gives back a slot whose use has ended with err. It returns true if that use
// failed for lack of descriptors while the run held others, and so is to be tried again.
func (e *Engine) releaseOrRetry(err error, releases int) bool {
	noDescriptor := errors.Is(err, syscall.EMFILE) || errors.Is(err, syscall.ENFILE)
	noneClosed := e.releases == releases // since the slot was taken
	if !noDescriptor || e.slots == 1 && noneClosed {
		e.releaseSlot()
		return false
	}
	if e.addSlots(-1); noneClosed && !e.refused {
		e.refused = true
		time.AfterFunc(retryDelay, func() {
			e.mu.Lock()
			e.refused = false
			e.unlock()
		})
	}
	return true
}

// notOpened queues t again, or else passes it to Run's goroutine, to report or to read in turn.
func (e *Engine) notOpened(t *task, releases int) {
	t.close()
	e.mu.Lock()
	defer e.unlock()
	if e.releaseOrRetry(t.Err, releases) {
		queue := e.queueOf(t)
		t.Err, *queue = nil, slices.Insert(*queue, 0, t)
	} else if t.ready = true; !t.inTurn {
		e.unsized.Add(-1)
	}
}

// WithDescriptor lets the sequence of jobs call use, which needs a descriptor for a moment, and
// returns its error. It calls use again while that fails because the run holds the descriptors.
func (e *Engine) WithDescriptor(use func() error) error {
	for ; !e.stopping(); time.Sleep(retryDelay) {
		e.mu.Lock()
		releases := e.takeSlot()
		e.mu.Unlock()
		err := use()
		e.mu.Lock()
		retry := e.releaseOrRetry(err, releases)
		if e.unlock(); !retry {
			return err
		}
	}
	return e.ctx.Err()
}
