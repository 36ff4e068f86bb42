// Package fileengine hashes many files at once, and reports on them in order. The package
// filehash and the hashcore command both run on it. These goroutines take part in a run:
//
//   - The feeder takes jobs from the caller's sequence and queues them.
//   - Workers, at most one for each core, do all the hashing. A worker reads a piece of each
//     of several local files, and hashes the pieces as one batch. That is one round.
//   - Each other input has a reader, which opens it and hands its pieces to the rounds.
//   - The caller's goroutine reports the results. It also reads streams and FIFOs when their
//     turn comes, because that has effects outside the process, which must happen in order.
package fileengine

import (
	"cmp"
	"context"
	"io/fs"
	"iter"
	"sync"
	"sync/atomic"

	"github.com/hashcore/hashcore/internal/cpu"
)

// lookahead is how many jobs may be waiting to be reported. A job counts once more for every
// nameBytesPerJob bytes of its name, so that long names cannot multiply their memory.
const lookahead, nameBytesPerJob = 4096, 512

// A Config holds the settings of an Engine. Every field is optional.
type Config struct {
	Workers int           // how many cores may hash at once; see [cpu.Workers]
	MaxOpen int           // the most inputs that are open at once; zero chooses by the lanes
	Skip    []fs.FileInfo // a path that leads to one of these files gives ErrSkipped

	// These are called on Run's goroutine. BeforeWait lets the caller flush its output before
	// Run waits for a result. Progress gets the bytes that were read since its previous call.
	BeforeWait func()
	Progress   func(bytes int64)
}

// An Engine runs one sequence of jobs.
type Engine struct {
	config Config
	lanes  int // the most lanes that any algorithm has on this CPU

	ctx                 context.Context // ends when the run stops, for any reason
	cancel              context.CancelFunc
	goroutines          sync.WaitGroup         // the workers and the readers
	failure             atomic.Pointer[func()] // repeats the first panic on any goroutine but Run's
	wakeRun, wakeFeeder chan struct{}

	files, bytes, total atomic.Int64 // see Stats
	unsized             atomic.Int64 // how many jobs' sizes are not in total, and 1 until all are taken
	progressBytes       int64        // the sum of the amounts given to Progress

	disk disk
	mu   sync.Mutex // guards queues, and the fields of a task that say so
	queues
}

// New returns an Engine with the given settings.
func New(config Config) *Engine {
	config.Workers = cpu.Workers(config.Workers)
	config.MaxOpen = cmp.Or(config.MaxOpen, min(config.Workers*mostLanes(), maxLaneFiles)+spareSlots)
	return &Engine{config: config, lanes: mostLanes(), wakeRun: make(chan struct{}, 1), wakeFeeder: make(chan struct{}, 1)}
}

// Run hashes the jobs and calls each one's Report, in order, on the calling goroutine. The
// sequence of jobs runs on another goroutine. Once ctx has ended, Run calls no further Report,
// and returns ctx's error. A panic on another goroutine stops the run, and Run repeats it.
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
	go e.guard(func() { e.feed(jobs) }, func() { close(feederEnded) })
	// The caller's ctx may know of a cancellation a moment before e.ctx does.
	for t := e.awaitResult(); t != nil && ctx.Err() == nil; t = e.awaitResult() {
		if t.Err != nil {
			t.sums = nil
		} else if t.Kind != NoFile {
			e.files.Add(1)
		}
		t.Report(Result{t.Name, t.size, t.sums, t.Err})
		e.mu.Lock()
		popFirst(&e.order)
		if e.ahead -= t.weight(); e.ahead < lookahead {
			signal(e.wakeFeeder)
		}
		e.mu.Unlock()
	}
	panicking = false
	return ctx.Err()
}

// feed queues a task for each job.
func (e *Engine) feed(jobs iter.Seq[Job]) {
	e.unsized.Add(1)
	for job := range jobs {
		t := &task{Job: job, ready: job.Kind == NoFile || job.Kind == Stream, inTurn: job.Kind == Stream}
		if job.Kind != NoFile {
			e.unsized.Add(1)
		}
		e.mu.Lock()
		e.order = append(e.order, t)
		e.ahead += t.weight()
		if !t.ready {
			*e.queueOf(t) = append(*e.queueOf(t), t)
		}
		if !e.unlockAndAwait(e.wakeFeeder, func() bool { return e.ahead < lookahead }) {
			return
		}
	}
	e.unsized.Add(-1)
	e.mu.Lock()
	e.allTaken = true
	e.unlock()
}

// weight returns how much t counts against lookahead. A Stream takes all of it, because the
// next jobs may be read from the same stream.
func (t *task) weight() int {
	if t.Kind == Stream {
		return lookahead
	}
	return 1 + len(t.Name)/nameBytesPerJob
}

// awaitResult waits until the first task in e.order has its result, and returns it. It returns
// nil if no task is left or the run stops.
func (e *Engine) awaitResult() *task {
	for !e.stopping() {
		e.mu.Lock()
		t, noneLeft := e.firstIfReady()
		e.mu.Unlock()
		if more := e.bytes.Load() - e.progressBytes; more > 0 && e.config.Progress != nil {
			e.progressBytes += more
			e.config.Progress(more)
		}
		if noneLeft || t != nil && !t.inTurn && !e.stopping() {
			return t
		}
		if e.config.BeforeWait != nil {
			e.config.BeforeWait()
		}
		if t == nil {
			e.wait(e.wakeRun)
		} else if !e.stopping() {
			e.readInTurn(t)
		}
	}
	return nil
}

// Stats says how far a run has come.
type Stats struct {
	Files int64 // how many files have been reported with their digests
	Bytes int64 // how many bytes have been read
	Total int64 // how many bytes there are in all, or 0 until the size of every file is known
}

// Stats returns the progress of the run. Any goroutine may call it at any time.
func (e *Engine) Stats() Stats {
	s := Stats{Files: e.files.Load(), Bytes: e.bytes.Load()}
	if e.unsized.Load() == 0 {
		s.Total = e.total.Load()
	}
	return s
}

// countBytes records that n more bytes have been read, and has Run's goroutine tell Progress.
func (e *Engine) countBytes(n int64) {
	if e.bytes.Add(n); e.config.Progress != nil {
		signal(e.wakeRun)
	}
}
