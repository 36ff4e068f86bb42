package verified

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/hashcore/hashcore/internal/kernel"
)

// runSize is the length of a run: the segments that a worker reads and hashes at a time. They
// fill the lanes of every kernel, and take much longer than starting a goroutine on another core.
const runSize = kernel.MaxLanes * segmentSize

// checkRange reads the segments that hold the bytes from start up to end, and checks them
// against f's chain. Unless dst is nil, it copies those bytes to dst once they have passed
// that check.
//
// It returns the offset up to which every byte has passed. If that is less than end, either err
// says why the next byte could not be read, or err is nil and its segment does not match.
func (f *File) checkRange(ctx context.Context, start, end int64, dst []byte) (passed int64, err error) {
	if start == end {
		return end, nil
	}
	c := freeRangeChecks.Get().(*rangeCheck)
	c.rangeState = rangeState{ctx: ctx, file: f, start: start, end: end, dst: dst, passed: end}
	c.next.Store(segmentStart(start))
	c.runWorkers(int(min(int64(f.workers), (end-start)/runSize)))

	passed, err, panicked := max(start, c.passed), c.err, c.panicked
	c.rangeState = rangeState{}
	freeRangeChecks.Put(c)
	if panicked != nil {
		panic(panicked)
	}
	return passed, err
}

// A rangeCheck is one call of [File.checkRange]. Its workers claim runs in ascending order,
// and each finishes the run that it has claimed, or stops at the offset where that run fails.
// So every byte before the lowest offset at which a worker stopped has passed the check.
type rangeCheck struct {
	rangeState
	helpers sync.WaitGroup
	help    func() // calls workAsHelper; a go statement with this field does not allocate
}

// A rangeState is the part of a rangeCheck that is new in each call.
type rangeState struct {
	ctx        context.Context
	file       *File
	start, end int64
	dst        []byte
	next       atomic.Int64 // the offset of the first run that no worker has claimed

	mutex    sync.Mutex // guards the fields below
	passed   int64      // the lowest offset at which a worker has stopped
	err      error      // that worker's error
	panicked any        // what a helper recovered
}

// freeRangeChecks keeps ReadAt from allocating.
var freeRangeChecks = sync.Pool{New: func() any {
	c := new(rangeCheck)
	c.help = c.workAsHelper
	return c
}}

// runWorkers works on the calling goroutine and on count-1 others, the helpers. It waits for
// them even if the source panics.
func (c *rangeCheck) runWorkers(count int) {
	defer c.helpers.Wait()
	for range count - 1 {
		c.helpers.Add(1)
		go c.help()
	}
	c.work()
}

// workAsHelper is work on a goroutine of its own. It keeps a panic of the source for
// checkRange, which repeats it where the program can recover from it.
func (c *rangeCheck) workAsHelper() {
	defer c.helpers.Done()
	defer func() {
		if value := recover(); value != nil {
			c.mutex.Lock()
			defer c.mutex.Unlock()
			c.panicked = value
		}
	}()
	c.work()
}

// errNoReturn is the error of a run whose source panicked or called [runtime.Goexit].
var errNoReturn = errors.New("verified: the reader did not return")

// work claims and checks runs until none is left or one fails.
func (c *rangeCheck) work() {
	// The call is deferred, so that a run counts as failed if the source ends this goroutine.
	offset, err := c.start, errNoReturn
	defer func() { c.stopAt(offset, err) }()

	lastEnd := min(segmentEnd(c.end), c.file.Size())
	for {
		if offset = c.next.Add(runSize) - runSize; offset >= c.end {
			return
		}
		length := int(min(runSize, lastEnd-offset))
		if passed, runErr := c.checkRun(offset, length); passed < length {
			offset, err = offset+int64(passed), runErr
			return
		}
	}
}

// checkRun reads length bytes at offset, and returns how many of the first ones match the
// chain. It copies to dst from the very buffer that it hashed, and only what matched.
func (c *rangeCheck) checkRun(offset int64, length int) (passed int, err error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	b, err := readBuffer(c.file.source, offset, length)
	if err != nil {
		return 0, err
	}
	defer b.release()
	good := c.file.chain.matchingPrefix(offset, b.data)
	if from := max(offset, c.start); c.dst != nil && len(good) > 0 {
		copy(c.dst[from-c.start:], good[from-offset:])
	}
	return len(good), nil
}

// stopAt records that a worker has stopped at offset, and leaves no runs for the others.
func (c *rangeCheck) stopAt(offset int64, err error) {
	c.next.Store(c.end)
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if offset < c.passed {
		c.passed, c.err = offset, err
	}
}
