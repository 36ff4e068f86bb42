package fileengine

import (
	"errors"
	"math"
	"slices"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/hashcore/hashcore/internal/cpu"
)

const (
	// By default, a run may open a file for each lane, up to maxLaneFiles, and spareSlots
	// more, so that readers that are blocked leave no lane empty.
	maxLaneFiles = 512
	spareSlots   = 32

	// In an enclave, a reader that is blocked may hold one of the few threads. So a run starts
	// a further reader only while the process has fewer inputs open than this.
	maxEnclaveInputs = 8

	// retryDelay is how long a run opens nothing after the system has refused it a
	// descriptor, unless one of its files closes sooner.
	retryDelay = 10 * time.Millisecond
)

// openInProcess counts the slots that all runs have taken, so that they can leave half of
// the descriptors to the program together.
var openInProcess atomic.Int64

// slots is the semaphore that bounds what a run has open. An input holds a slot from just
// before it is opened until it is closed and its pipe, if it has one, is empty.
type slots struct {
	open         int   // how many slots are taken
	maxOpen      int   // the limit on open
	maxInProcess int64 // the limit on openInProcess, or 0 until it is needed

	folders  int  // how many calls of WithDescriptor may be using a descriptor
	releases int  // how often a slot or such a call has ended
	refused  bool // the system has refused a descriptor, and retryDelay has not passed
}

func newSlots(maxOpen, lanes int) slots {
	if maxOpen > 0 {
		return slots{maxOpen: maxOpen, maxInProcess: math.MaxInt64}
	}
	return slots{maxOpen: min(lanes, maxLaneFiles) + spareSlots}
}

// hasSlot reports whether one more input may be opened, by a reader or by a worker. A run
// can always have one, whatever other runs hold.
func (s *slots) hasSlot(forReader bool) bool {
	switch {
	case s.refused && s.open+s.folders > 0:
		return false
	case s.open == 0:
		return true
	case s.open >= s.maxOpen || cpu.Enclave && forReader && openInProcess.Load() >= maxEnclaveInputs:
		return false
	case s.maxInProcess == 0:
		const forRuntime = 2 // The runtime opens these for its first timer, and dies without them.
		s.maxInProcess = int64(max(1, (freeDescriptors()-forRuntime)/2))
	}
	return openInProcess.Load() < s.maxInProcess
}

// takeSlot takes a slot. It returns the count of releases, for [Engine.shouldRetry].
func (s *slots) takeSlot() (releases int) {
	s.open++
	openInProcess.Add(1)
	return s.releases
}

// releaseSlot gives back the slot of an input that has been closed or could not be opened.
func (e *Engine) releaseSlot() {
	e.open--
	openInProcess.Add(-1)
	e.descriptorFreed()
}

func (e *Engine) descriptorFreed() {
	e.releases++
	e.endRefusal()
}

func (e *Engine) endRefusal() {
	if e.refused {
		e.refused = false
		signal(e.wakeFeeder)
	}
}

// shouldRetry reports whether an attempt to open a file has failed with err only because
// the run itself had taken the descriptors. releases is e.releases from before the attempt,
// which still counts in e.open or e.folders.
func (e *Engine) shouldRetry(err error, releases int) bool {
	switch {
	case err == nil || !errors.Is(err, syscall.EMFILE) && !errors.Is(err, syscall.ENFILE):
		return false
	case e.releases != releases:
		return true
	case e.open+e.folders == 1:
		return false
	case !e.refused:
		e.refused = true
		time.AfterFunc(retryDelay, func() {
			e.mu.Lock()
			defer e.unlock()
			e.endRefusal()
		})
	}
	return true
}

// notOpened gives back the slot of t, whose input was not opened. If that is worth another
// try, it queues t again. Otherwise it passes t to Run's goroutine.
func (e *Engine) notOpened(t *task, releases int) {
	e.mu.Lock()
	defer e.unlock()
	if e.shouldRetry(t.Err, releases) {
		queue := e.queueOf(t)
		t.Err, *queue = nil, slices.Insert(*queue, 0, t)
		e.open--
		openInProcess.Add(-1)
		return
	}
	if !t.inTurn {
		e.countSize(0)
	}
	e.releaseSlot()
	e.markReady(t)
}

// WithDescriptor lets the sequence of jobs call use, which needs a file descriptor for a
// moment, and returns its error. If use fails because the run's files have taken the last
// descriptors, WithDescriptor waits for one of them to close, and calls use again.
func (e *Engine) WithDescriptor(use func() error) error {
	for {
		e.mu.Lock()
		e.folders++
		releases := e.releases
		e.mu.Unlock()

		err := use()

		e.mu.Lock()
		retry := e.shouldRetry(err, releases)
		if e.folders--; !retry {
			e.descriptorFreed()
		}
		refused := e.refused
		e.unlock()
		if !retry || refused && !e.wait(e.wakeFeeder) {
			return err
		}
	}
}
