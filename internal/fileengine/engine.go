// Package fileengine hashes many files at once, and reports on them in order. It uses
// every core, and on each core it hashes several files in the lanes of one kernel. The
// package filehash and the hashcore command both run on it.
//
// These goroutines take part in a run:
//
//   - The feeder takes jobs from the caller's sequence and queues them.
//   - Workers, one for each core, read a chunk from each of several files and
//     hash the chunks as one batch. That is one round. A long file is one that
//     needs more than one round.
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

	"github.com/hashcore/hashcore/internal/cpu"
	"github.com/hashcore/hashcore/internal/digest"
)

// An EGo enclave has 32 threads. Each worker may use two of them, and the other half
// is left for the runtime and the rest of the program.
const maxEnclaveWorkers = 8

// A Config holds the settings of an Engine. Every field is optional.
type Config struct {
	// Workers is how many cores may hash at once. Zero means GOMAXPROCS, which is also
	// the upper limit.
	Workers int

	// Skip lists files that must not be hashed. A path that leads to one of them gives
	// ErrSkipped.
	Skip []fs.FileInfo

	// BeforeWait is called on Run's goroutine before Run waits for a result, so that the
	// caller can flush its output.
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
	cores     corePermits
	chunkSize int  // the most that a round reads from one file
	roundSize int  // the most that a round reads in all
	canWait   bool // false if the runtime has no descriptors for its timers; see startPoller

	// keepStandard means that the standard library's hashes are not replaced with ours,
	// because this CPU hashes one message at a time, or because they may come from a module
	// that is validated under FIPS 140.
	keepStandard bool

	ctx         context.Context // ends when the run stops, for any reason
	cancel      context.CancelFunc
	goroutines  sync.WaitGroup          // the workers, the watchdog and the stalled goroutines
	feederEnded chan struct{}           // closed when the feeder has ended
	failure     atomic.Pointer[failure] // the first panic on any goroutine but Run's

	order         chan *task    // from the feeder to Run's goroutine; a long name adds nil entries; see nameBytesPerSlot
	awaited       *task         // the task that Run's goroutine last took from order
	wakeRun       chan struct{} // wakes Run's goroutine, for the awaited task or for Progress
	streamRead    chan struct{} // tells the feeder that a Stream job has been read and reported
	callStarted   chan struct{} // wakes the watchdog when a worker begins an open or a read
	progressBytes int64         // the sum of the amounts given to Progress
}

// New returns an Engine with the given settings. A program that may be short of file
// descriptors should call it before it opens any file, because New reserves the two that
// the runtime needs for timers.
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
		cores:        newCorePermits(workers),
		chunkSize:    chunkSize,
		roundSize:    max(cachedBytes, lanes*chunkSize),
		keepStandard: lanes == 1 || digest.StandardIsValidated(),
		canWait:      startPoller(),
		feederEnded:  make(chan struct{}),
		order:        make(chan *task, lookahead),
		wakeRun:      make(chan struct{}, 1),
		streamRead:   make(chan struct{}, 1),
		callStarted:  make(chan struct{}, 1),
	}
}

// Run hashes the jobs and calls each one's Report, in order, on the calling goroutine.
// The sequence of jobs runs on another goroutine.
//
// Once ctx has ended, Run calls no further Report, and it returns ctx's error. If one of
// the caller's functions panics on another goroutine, Run stops and panics with the same
// value.
//
// When Run ends, every file is closed and every goroutine has ended, with one exception:
// after a panic, or with AbandonJobs, a sequence of jobs that is blocked is left behind.
func (e *Engine) Run(ctx context.Context, jobs iter.Seq[Job]) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	e.ctx, e.cancel = context.WithCancel(ctx)
	panicking := true
	defer func() { e.stop(panicking) }()

	workers := make([]*worker, e.queue.workers)
	for i := range workers {
		workers[i] = new(worker)
		e.startWorker(workers[i])
	}
	e.spawn(&e.goroutines, func() { e.watch(workers) })
	e.startFeeder(jobs)

	e.reportAll(ctx)
	panicking = false
	return ctx.Err()
}

func (e *Engine) stopping() bool { return e.ctx.Err() != nil }

// signal leaves a wake-up in c, which has room for one, unless one is already there.
func signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
