// Package filehash hashes many files at once, over lanes and cores, and reports on them in order.
//
// One goroutine draws the jobs and queues them. Workers read regular files a chunk at a time and
// hash the chunks of several files in one batch call. The caller's goroutine reports the results.
// It also reads whatever is not a regular file, when that file's turn comes: opening a FIFO or
// reading a pipe has effects outside the process, so those must happen in the order given.
package filehash

import (
	"errors"
	"hash"
	"io"
	"io/fs"
	"iter"
	"os"
	"runtime"
	"sync"

	"github.com/hashcore/hashcore"
	"github.com/hashcore/hashcore/cmd/hashcore/internal/algo"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// ErrIsOutput is reported for the file that Hasher.Output describes.
var ErrIsOutput = errors.New("skipped: the output is being written to it")

const (
	// window is how many jobs may be drawn ahead of the one that is to be reported next.
	window = 4096
	// slotBytes is the length of path that takes a further place in the window, so that
	// long paths cannot multiply its memory.
	slotBytes = 512

	maxWorkers = 16
	// An enclave has 32 threads in all, and each worker may hold two.
	maxEnclaveWorkers = 8
)

// A Job is a file to hash. With a nil Algorithm nothing is read, and Report is still called in its
// turn, which keeps a message in its place among the results.
type Job struct {
	Path      string
	Algorithm *algo.Algorithm
	Report    func(sum []byte, err error)

	// SeenRegular says that a walk has found Path to be a regular file, which saves a look-up.
	SeenRegular bool
}

// A Hasher runs one sequence of jobs.
type Hasher struct {
	Stdin  io.Reader
	Output fs.FileInfo // if not nil, a file that must not be hashed

	// Flush is called before Run waits, so that results do not sit in a buffer meanwhile.
	Flush func()
	// Stopped is asked after each report and each Flush. If it is true, Run drops the other jobs.
	Stopped func() bool

	counters
}

// A task is a job in progress. It belongs to one goroutine at a time.
type task struct {
	Job
	ready  chan struct{} // closed when the task passes to the caller's goroutine
	inTurn bool          // not a regular file: the caller's goroutine is to read it

	file       io.ReadCloser // nil unless there is more to read
	size, read int64
	hash       hash.Hash
	err        error
}

// Run hashes the jobs, and calls each one's Report, in order, on the calling goroutine.
// It draws from jobs on another goroutine.
func (h *Hasher) Run(jobs iter.Seq[Job]) {
	workers := min(runtime.GOMAXPROCS(0), maxWorkers)
	if hashcore.Enclave {
		workers = min(workers, maxEnclaveWorkers)
	}
	q := newQueue(workers, min(workers*lanes, spareFiles()))
	var wg sync.WaitGroup
	for range workers {
		wg.Go((&worker{Hasher: h, queue: q}).run)
	}

	order, stdinRead, quit := make(chan *task, window), make(chan struct{}, 1), make(chan struct{})
	// Nothing waits for this goroutine, because jobs may be blocked on a pipe.
	go h.feed(jobs, q, order, stdinRead, quit)
	h.report(order, stdinRead)

	close(quit)
	q.stop()
	wg.Wait()
	q.closeFiles()
}

func (h *Hasher) feed(jobs iter.Seq[Job], q *queue, order chan<- *task, stdinRead, quit <-chan struct{}) {
	defer close(order)
	for job := range jobs {
		t := &task{Job: job, inTurn: job.Algorithm != nil && job.Path == Stdin}
		fromStdin := t.inTurn
		if job.Algorithm != nil {
			h.unsized.Add(1)
			if !fromStdin {
				t.ready = make(chan struct{})
				q.add(t)
			}
		}
		for slot, n := t, len(job.Path); n >= 0; slot, n = nil, n-slotBytes {
			select {
			case order <- slot:
			case <-quit:
				return
			}
		}
		// The next jobs may come from standard input too, so the two must take turns.
		if fromStdin {
			select {
			case <-stdinRead:
			case <-quit:
				return
			}
		}
	}
	h.allDrawn.Store(true)
}

func (h *Hasher) report(order <-chan *task, stdinRead chan<- struct{}) {
	for !h.Stopped() {
		if len(order) == 0 && !h.mayWait() {
			return
		}
		t, ok := <-order
		if !ok {
			return
		}
		if t == nil {
			continue
		}
		if t.ready != nil {
			select {
			case <-t.ready:
			default:
				if !h.mayWait() {
					return
				}
				<-t.ready
			}
		}
		if t.inTurn {
			if !h.mayWait() {
				return
			}
			t.err = h.readInTurn(t)
			if t.Path == Stdin {
				stdinRead <- struct{}{}
			}
		}
		var sum []byte
		if t.hash != nil && t.err == nil {
			sum = t.hash.Sum(nil)
			h.files.Add(1)
		}
		t.Report(sum, t.err)
	}
}

func (h *Hasher) mayWait() bool {
	h.Flush()
	return !h.Stopped()
}

func (h *Hasher) readInTurn(t *task) error {
	r := h.Stdin
	if t.Path != Stdin {
		f, err := os.Open(t.Path)
		if err != nil {
			return err
		}
		defer f.Close()
		r = f
	}
	t.hash = t.Algorithm.New()
	_, err := h.readAhead(t.hash, r, make([]byte, bufferSize))
	return err
}
