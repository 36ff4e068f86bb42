// Package fileengine hashes many files at once, over lanes and cores, and reports
// on them in order. The package filehash and the hashcore command both run on it.
//
// These goroutines take part in a run:
//
//   - The feeder takes jobs from the caller's sequence and queues them.
//   - Workers, one for each core, work in rounds. In a round, a worker reads a
//     chunk from each of several files and hashes the chunks as one batch.
//   - The watchdog looks for a worker that is blocked in a slow open or read. It
//     leaves that one file with the blocked goroutine, and starts a new goroutine
//     to continue the round.
//   - The caller's goroutine reports the results. It also reads streams and
//     FIFOs when their turn comes, because reading those has effects outside the
//     process, which must happen in the order of the jobs.
package fileengine

import (
	"context"
	"io/fs"
	"iter"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hashcore/hashcore/internal/cpu"
	"github.com/hashcore/hashcore/internal/digest"
)

const (
	// lookahead is how many jobs the feeder may take beyond the next one to be reported.
	lookahead = 4096

	// A job counts once more against lookahead for every nameBytesPerSlot bytes of its
	// name, so that long names cannot multiply the memory of the waiting jobs.
	nameBytesPerSlot = 512

	// An enclave has 32 threads in all, and each worker may use two of them.
	maxEnclaveWorkers = 8

	// closeDelay is how long a stopping run waits for reads to return by themselves
	// before it closes their readers. Few readers expect Close during a Read, so only
	// a reader that is really blocked should get one.
	closeDelay = 50 * time.Millisecond
)

// A Config holds the settings of an Engine. Every field is optional.
type Config struct {
	// Workers is how many cores may hash at once. Zero means GOMAXPROCS, which is also
	// the upper limit.
	Workers int

	// Skip lists files that must not be hashed. A path that leads to one of them gives
	// ErrSkipped.
	Skip []fs.FileInfo

	// BeforeWait is called on Run's goroutine before Run waits, so that the caller can
	// flush its output.
	BeforeWait func()

	// Progress is called on Run's goroutine with the number of bytes that have been
	// read since its previous call.
	Progress func(bytes int64)

	// AbandonJobs lets a cancelled Run return while its sequence of jobs is still
	// blocked. It suits a program that is about to exit.
	AbandonJobs bool
}

// An Engine runs one sequence of jobs.
type Engine struct {
	config Config
	counters
	queue     *queue
	cores     cores
	chunkSize int  // the most that a round reads from one file
	roundSize int  // the most that a round reads in all
	canWait   bool // whether the runtime is able to run timers; see startPoller

	// keepStandard means that standard digests are not replaced with ours, because they
	// may come from a validated module.
	keepStandard bool

	ctx        context.Context // ends when the run stops, for any reason
	cancel     context.CancelFunc
	goroutines sync.WaitGroup
	failure    atomic.Pointer[failure] // the first panic on any of those goroutines

	order       chan *task    // from the feeder to Run's goroutine; nil entries only fill slots
	awaited     *task         // the task that Run's goroutine last took from order
	news        chan struct{} // wakes Run's goroutine, for the awaited task or for Progress
	streamRead  chan struct{} // tells the feeder that a Stream job has been reported
	callStarted chan struct{} // wakes the watchdog
	progressed  int64         // the sum of the amounts given to Progress
}

// New returns an Engine with the given settings. A program that may be short of file
// descriptors should call it before it opens any file.
func New(config Config) *Engine {
	workers := runtime.GOMAXPROCS(0)
	if config.Workers > 0 {
		workers = min(workers, config.Workers)
	}
	if cpu.Enclave {
		workers = min(workers, maxEnclaveWorkers)
	}
	return newEngine(config, workers, mostLanes())
}

func newEngine(config Config, workers, lanes int) *Engine {
	chunkSize := min(max(cachedBytes/lanes, minChunkSize), maxChunkSize)
	return &Engine{
		config:       config,
		queue:        newQueue(workers, lanes),
		cores:        newCores(workers),
		chunkSize:    chunkSize,
		roundSize:    max(cachedBytes, lanes*chunkSize),
		keepStandard: digest.StandardIsValidated(),
		canWait:      startPoller(),
		order:        make(chan *task, lookahead),
		news:         make(chan struct{}, 1),
		streamRead:   make(chan struct{}, 1),
		callStarted:  make(chan struct{}, 1),
	}
}

// Run hashes the jobs and calls each one's Report, in order, on the calling goroutine.
// The sequence of jobs runs on another goroutine.
//
// Once ctx has ended, Run calls no further Report, and it returns ctx's error. In
// any case, every file is closed and every goroutine has ended when Run returns. If
// one of the caller's functions panics on another goroutine, Run stops and panics with
// the same value; see failure.
func (e *Engine) Run(ctx context.Context, jobs iter.Seq[Job]) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	e.ctx, e.cancel = context.WithCancel(ctx)
	defer e.stop()

	workers := make([]*worker, e.queue.workers)
	for i := range workers {
		workers[i] = new(worker)
		e.startWorker(workers[i])
	}
	e.spawn(&e.goroutines, func() { e.watch(workers) })
	feeder := &e.goroutines
	if e.config.AbandonJobs {
		feeder = new(sync.WaitGroup)
	}
	e.spawn(feeder, func() { e.feed(jobs) })

	e.reportAll(ctx)
	return ctx.Err()
}

func (e *Engine) stopping() bool { return e.ctx.Err() != nil }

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

// reportAll reports the tasks in order until none is left or the run stops. It checks
// the caller's ctx as well as e.ctx, which may learn of a cancellation a moment later.
func (e *Engine) reportAll(ctx context.Context) {
	for ctx.Err() == nil {
		t, ok := e.nextTask()
		if !ok {
			return
		}
		if t == nil {
			continue
		}
		e.awaited = t
		if !e.await(t) {
			return
		}
		if t.inTurn && e.prepareToWait() {
			e.readInTurn(t)
		}
		e.reportProgress()
		if ctx.Err() != nil || e.stopping() {
			return
		}
		if t.sums != nil {
			e.files.Add(1)
		}
		t.Report(Result{Name: t.Name, Size: t.offset, Sums: t.sums, Err: t.Err})
		if t.Kind == Stream {
			e.streamRead <- struct{}{}
		}
	}
}

// nextTask waits for the next entry of e.order. It returns false if there will be none.
func (e *Engine) nextTask() (t *task, ok bool) {
	if len(e.order) > 0 {
		return <-e.order, true
	}
	if e.prepareToWait() {
		select {
		case t, ok = <-e.order:
		case <-e.ctx.Done():
		}
	}
	return t, ok
}

// await waits until the workers are done with t. It returns false if the run stops.
func (e *Engine) await(t *task) bool {
	if !t.state.CompareAndSwap(taskPending, taskAwaited) {
		return true
	}
	for e.prepareToWait() {
		select {
		case <-e.news:
		case <-e.ctx.Done():
		}
		if t.state.Load() == taskReady {
			return true
		}
		e.reportProgress()
	}
	return false
}

// prepareToWait calls BeforeWait, and reports whether the run continues.
func (e *Engine) prepareToWait() bool {
	if e.config.BeforeWait != nil && !e.stopping() {
		e.config.BeforeWait()
	}
	return !e.stopping()
}

// markReady passes t to Run's goroutine. The caller must not use t afterwards.
func (e *Engine) markReady(t *task) {
	if t.state.Swap(taskReady) == taskAwaited {
		signal(e.news)
	}
}

// signal leaves a wake-up in c, which has room for one, unless one is already there.
func signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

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
