// Package fileengine hashes many files at once, and reports on them in order. It uses
// every core, and on each core it hashes several files in the lanes of one kernel. The
// package filehash and the hashcore command both run on it.
//
// These goroutines take part in a run:
//
//   - The feeder takes jobs from the caller's sequence and queues them.
//   - Workers, one for each core, do all the hashing. A worker reads a piece of each of
//     several local files, and hashes the pieces as one batch. That is one round.
//   - Readers open and read the inputs that may block, one input each. They hand their
//     pieces to the workers' rounds.
//   - The caller's goroutine reports the results. It also reads streams and FIFOs when
//     their turn comes, because reading those has effects outside the process, which must
//     happen in the order of the jobs.
package fileengine

import (
	"context"
	"io/fs"
	"iter"
	"sync"
	"sync/atomic"

	"github.com/hashcore/hashcore/internal/cpu"
)

const (
	// lookahead is how many jobs the feeder may take beyond the next one to be reported.
	// A channel with room for more would be a large object, which is slow to allocate.
	lookahead = 4000

	// A job counts once more against lookahead for every nameBytesPerSlot bytes of its
	// name, so that long names cannot multiply the memory of the waiting jobs.
	nameBytesPerSlot = 512
)

// A Config holds the settings of an Engine. Every field is optional.
type Config struct {
	// Workers is how many cores may hash at once, within the limits of [cpu.Workers].
	Workers int

	// MaxOpen is the most inputs that are open at once, apart from one that is read in its
	// turn. Zero chooses by the lanes, the workers and the free file descriptors.
	MaxOpen int

	// Skip lists files that must not be hashed. A path that leads to one of them gives
	// ErrSkipped.
	Skip []fs.FileInfo

	// BeforeWait is called on Run's goroutine before Run waits for a result, so that the
	// caller can flush its output.
	BeforeWait func()

	// Progress is called on Run's goroutine with the number of bytes that have been
	// read since its previous call.
	Progress func(bytes int64)
}

// An Engine runs one sequence of jobs.
type Engine struct {
	config Config
	lanes  int // the most lanes that any algorithm has on this CPU
	counters

	ctx        context.Context // ends when the run stops, for any reason
	cancel     context.CancelFunc
	goroutines sync.WaitGroup          // the workers and the readers
	failure    atomic.Pointer[failure] // the first panic on any goroutine but Run's

	order         chan *task           // from the feeder to Run's goroutine; a long name adds nil entries
	awaited       atomic.Pointer[task] // the task that Run's goroutine last took from order
	wakeRun       chan struct{}        // wakes Run's goroutine, for the awaited task or for Progress
	wakeFeeder    chan struct{}        // says that a Stream job was reported, or a descriptor may be free
	progressBytes int64                // the sum of the amounts given to Progress

	disk sync.Mutex // is held while a file is read ahead; see localFile.readAhead

	mu sync.Mutex // guards queues and slots
	queues
	slots
}

// New returns an Engine with the given settings.
func New(config Config) *Engine { return newEngine(config, cpu.Workers(config.Workers), mostLanes()) }

func newEngine(config Config, workers, lanes int) *Engine {
	e := &Engine{
		config:     config,
		lanes:      lanes,
		order:      make(chan *task, lookahead),
		wakeRun:    make(chan struct{}, 1),
		wakeFeeder: make(chan struct{}, 1),
		slots:      newSlots(config.MaxOpen, workers*lanes),
	}
	e.workers = group{limit: workers, run: e.work}
	e.readers = group{limit: e.maxOpen, run: e.readInputs}
	e.workers.idle.L, e.readers.idle.L = &e.mu, &e.mu
	return e
}

// Run hashes the jobs and calls each one's Report, in order, on the calling goroutine.
// The sequence of jobs runs on another goroutine.
//
// Once ctx has ended, Run calls no further Report, and it returns ctx's error. If one of
// the caller's functions panics on another goroutine, Run stops and panics with the same
// value.
//
// When Run ends, every file is closed and every goroutine has ended, with one exception:
// after a panic, or once ctx has ended, a sequence of jobs that is blocked is left behind.
func (e *Engine) Run(ctx context.Context, jobs iter.Seq[Job]) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	e.ctx, e.cancel = context.WithCancel(ctx)
	feederEnded, panicking := make(chan struct{}), true
	defer func() { e.shutDown(ctx, feederEnded, panicking) }()
	go func() {
		defer close(feederEnded)
		e.recordFailure(func() { e.feed(jobs) })
	}()
	e.reportAll(ctx)
	panicking = false
	return ctx.Err()
}

// feed makes a task of each job, and passes it to Run's goroutine and to the queues.
func (e *Engine) feed(jobs iter.Seq[Job]) {
	for job := range jobs {
		t := &task{Job: job, inTurn: job.Kind == Stream}
		t.ready.Store(job.Kind == NoFile || job.Kind == Stream)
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
			for !t.reported.Load() && e.wait(e.wakeFeeder) {
			}
		default:
			e.add(t)
		}
		for range len(job.Name) / nameBytesPerSlot {
			e.addToOrder(nil)
		}
		if e.Stopping() {
			return
		}
	}
	e.allTaken.Store(true)
	close(e.order)
}

// addToOrder waits for room in e.order and puts t there. It returns false if the run stops.
func (e *Engine) addToOrder(t *task) bool {
	if len(e.order) < cap(e.order) {
		e.order <- t // This is much cheaper than a select.
		return true
	}
	select {
	case e.order <- t:
		return true
	case <-e.ctx.Done():
		return false
	}
}

// signal leaves a wake-up in c, which has room for one, unless one is already there.
func signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// wait waits for a wake-up in c. It returns false if the run stops.
func (e *Engine) wait(c chan struct{}) bool {
	select {
	case <-c:
	case <-e.ctx.Done():
	}
	return !e.Stopping()
}
