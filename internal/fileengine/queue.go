package fileengine

import (
	"slices"
	"sync"
)

// queues holds the work that is waiting for a worker or a reader.
type queues struct {
	workers, readers group
	stopped          bool

	paths  []*task // local files that are yet to be opened, by a worker
	inputs []*task // other inputs that are yet to be opened, by a reader

	// A file or a sink returns to its queue after each round, so that the work is spread
	// evenly over the cores again whenever a file starts or ends.
	openFiles sharedQueue[*task]
	sinks     sharedQueue[*sink] // those whose pipe has a buffer for them
	splits    []*split           // trees with segments that no worker has taken

	allReaders []*reader
	buffers    int // how many buffers are in all the pipes
}

// A sharedQueue is a queue from which each worker takes an equal share.
type sharedQueue[T any] struct {
	waiting []T
	taken   int // how many items are with the workers
}

// share returns how many of the waiting items are the share of one of the workers.
func (q *sharedQueue[T]) share(workers int) int {
	return min((len(q.waiting)+q.taken+workers-1)/workers, len(q.waiting))
}

// take moves the first count items to the end of dst.
func (q *sharedQueue[T]) take(dst []T, count int) []T {
	dst = append(dst, q.waiting[:count]...)
	q.waiting, q.taken = slices.Delete(q.waiting, 0, count), q.taken+count
	return dst
}

// popFirst removes the first task of a queue and returns it.
func popFirst(tasks *[]*task) *task {
	t := (*tasks)[0]
	(*tasks)[0], *tasks = nil, (*tasks)[1:]
	return t
}

// A group is the goroutines that do one kind of work. They start only when there is work
// for them, so that a call for a few small files starts few.
type group struct {
	run     func()
	limit   int
	started int
	waiting int       // how many goroutines wait on idle
	idle    sync.Cond // its lock is Engine.mu
	waking  bool      // a goroutine has been woken or started, and has yet to look for work
}

// add queues t to be opened.
func (e *Engine) add(t *task) {
	e.mu.Lock()
	defer e.unlock()
	queue := e.queueOf(t)
	*queue = append(*queue, t)
}

// queueOf returns the queue in which t waits to be opened.
func (e *Engine) queueOf(t *task) *[]*task {
	if t.Kind == Custom || t.Kind == CustomFile {
		return &e.inputs
	}
	return &e.paths
}

// inputCount returns how many inputs are open or are waiting to be opened.
func (e *Engine) inputCount() int {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.open + len(e.paths) + len(e.inputs)
}

func (e *Engine) hasPathToOpen() bool { return len(e.paths) > 0 && e.hasSlot(false) }

func (e *Engine) hasInputToOpen() bool { return len(e.inputs) > 0 && e.hasSlot(true) }

func (e *Engine) hasWorkToHash() bool {
	return len(e.openFiles.waiting)+len(e.sinks.waiting)+len(e.splits) > 0 || e.hasPathToOpen()
}

// unlock unlocks e.mu. First it wakes a worker and a reader, if there is work for them.
// Each of those wakes the next in the same way.
func (e *Engine) unlock() {
	e.wakeForWork()
	e.mu.Unlock()
}

func (e *Engine) wakeForWork() {
	if e.workers.canWake() && e.hasWorkToHash() {
		e.wake(&e.workers)
	}
	if e.readers.canWake() && e.hasInputToOpen() {
		e.wake(&e.readers)
	}
}

func (g *group) canWake() bool { return !g.waking && (g.waiting > 0 || g.started < g.limit) }

// wake wakes an idle goroutine of g, or else starts one.
func (e *Engine) wake(g *group) {
	switch g.waking = true; {
	case e.stopped:
	case g.waiting > 0:
		g.idle.Signal()
	default:
		g.started++
		e.goroutines.Go(func() {
			e.mu.Lock()
			g.waking = false
			e.mu.Unlock()
			e.recordFailure(g.run)
		})
	}
}

// awaitWork waits until hasWork returns true. It returns false if the calling goroutine,
// which belongs to g and holds e.mu, is to end instead.
func (e *Engine) awaitWork(g *group, hasWork func() bool) bool {
	for !e.Stopping() {
		if hasWork() {
			return true
		}
		if e.open == 0 && e.allTaken.Load() {
			break
		}
		e.wakeForWork()
		g.waiting++
		g.idle.Wait()
		g.waiting--
		g.waking = false
	}
	if !e.Stopping() {
		g.started--
	}
	return false
}
