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
)

// stop ends the run's goroutines and closes the files that are still open.
func (e *Engine) stop() {
	e.cancel()
	unreported := e.unreportedTasks()

	// A reader may stay blocked until it is closed. One that is opened from now on is
	// never read, so a single pass over the tasks finds all that can block.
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
	e.failure.Load().raise()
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
