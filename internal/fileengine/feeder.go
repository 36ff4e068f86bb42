package fileengine

import "iter"

const (
	// lookahead is how many jobs the feeder may take beyond the next one to be reported.
	lookahead = 4096

	// A job counts once more against lookahead for every nameBytesPerSlot bytes of its
	// name, so that long names cannot multiply the memory of the waiting jobs.
	nameBytesPerSlot = 512
)

// startFeeder runs feed on a new goroutine, and closes e.feederEnded when it ends.
func (e *Engine) startFeeder(jobs iter.Seq[Job]) {
	go func() {
		defer close(e.feederEnded)
		e.recordFailure(func() { e.feed(jobs) })
	}()
}

// feed makes a task of each job, and passes it to Run's goroutine and to the workers.
func (e *Engine) feed(jobs iter.Seq[Job]) {
	for job := range jobs {
		t := newTask(job)
		if job.Kind != NoFile {
			e.unsized.Add(1)
		}
		if !e.addToOrder(t) {
			return
		}
		switch job.Kind {
		case NoFile:
		case Stream:
			// The next jobs may be read from the same stream, so the two must take turns.
			select {
			case <-e.streamRead:
			case <-e.ctx.Done():
				return
			}
		default:
			e.queue.add(t)
		}
		for range len(job.Name) / nameBytesPerSlot {
			if !e.addToOrder(nil) {
				return
			}
		}
	}
	e.allTaken.Store(true)
	close(e.order)
}

// addToOrder waits for a free slot and puts t in it. It returns false if the run stops.
func (e *Engine) addToOrder(t *task) bool {
	if e.stopping() {
		return false
	}
	select {
	case e.order <- t: // This is much cheaper than a select with two channels.
		return true
	default:
	}
	select {
	case e.order <- t:
		return true
	case <-e.ctx.Done():
		return false
	}
}
