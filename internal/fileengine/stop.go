package fileengine

import (
	"sync"
	"time"
)

const (
	// closeDelay is how long a stopping run waits for reads to return by themselves
	// before it closes their readers. Few readers expect Close during a Read, so only
	// a reader that is really blocked should get one.
	closeDelay = 50 * time.Millisecond

	// panicDelay is how long a panic waits for a sequence of jobs that is blocked.
	panicDelay = time.Second
)

// stop ends the run's goroutines, closes the files that are still open, and repeats any
// failure. panicking says that Run's own goroutine is in a panic or in runtime.Goexit.
func (e *Engine) stop(panicking bool) {
	e.cancel()
	e.stopWorkersAndCloseFiles()
	e.waitForFeeder(panicking || e.failure.Load() != nil)
	e.failure.Load().raise()
}

// waitForFeeder waits for the sequence of jobs to return. A panic waits only for a while:
// the sequence may be blocked until a deferred call of the caller's has run, and the
// program would then hang without ever showing the panic.
func (e *Engine) waitForFeeder(panicking bool) {
	switch {
	case e.config.AbandonJobs:
	case panicking:
		select {
		case <-e.feederEnded:
		case <-time.After(panicDelay):
		}
	default:
		<-e.feederEnded
	}
}

// stopWorkersAndCloseFiles waits for the workers of a cancelled run, and closes their files.
func (e *Engine) stopWorkersAndCloseFiles() {
	unreported := e.unreportedTasks()

	// A reader may stay blocked until it is closed. One that is opened from now on is closed
	// by openForRound, so a single pass over the tasks finds all that can block.
	var interrupter sync.WaitGroup
	ended := make(chan struct{})
	if blockers := tasksWithCustomReaders(unreported); len(blockers) > 0 {
		e.spawn(&interrupter, func() {
			select {
			case <-ended:
			case <-time.After(closeDelay):
				for _, t := range blockers {
					e.spawn(&interrupter, func() { t.close() })
				}
			}
		})
	}
	e.goroutines.Wait()
	close(ended)
	interrupter.Wait()

	// Each Close gets a goroutine, so that one that is slow or panics affects no other.
	for _, t := range unreported {
		if t.isOpen() {
			e.spawn(&e.goroutines, func() { t.close() })
		}
	}
	e.goroutines.Wait()
}

// unreportedTasks returns every task that a worker may still hold in a stopping run.
func (e *Engine) unreportedTasks() (tasks []*task) {
	if e.awaited != nil {
		tasks = append(tasks, e.awaited)
	}
	for range len(e.order) {
		if t := <-e.order; t != nil {
			tasks = append(tasks, t)
		}
	}
	return tasks
}

func tasksWithCustomReaders(tasks []*task) (found []*task) {
	for _, t := range tasks {
		if t.Kind == Custom && t.isOpen() {
			found = append(found, t)
		}
	}
	return found
}
