package pool

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hashcore/hashcore/internal/cpu"
)

const (
	// bytesPerReport is how many bytes a shard counts before it tells the meter, which
	// all processors share.
	bytesPerReport = 1 << 20

	// If two reports are more than maxGap apart, not counting yields, the Pool is taken to
	// have been idle. That says nothing about its speed, so only the yields are counted.
	maxGap = 10 * time.Millisecond

	// A phase lasts from one time slice of Go's scheduler to about two seconds.
	minPhase = 10 * time.Millisecond
	maxPhase = 2 * time.Second

	// maxSaved is the most saved time that a meter remembers, so that it soon notices when
	// sharing stops paying. A sharing phase ends early when it has lost maxLost.
	maxSaved = 100 * time.Millisecond
	maxLost  = 5 * time.Millisecond

	// A sharing phase is lengthened by savedFactor times the time saved before it.
	savedFactor = 10

	// A baseline phase is lengthened by a factor times the time lost before it. One small
	// loss may be chance, so the factor starts small. It doubles with each loss in a row, and
	// with each minPhase of time lost. In the end, sharing that never pays costs the writers
	// a 64th of their time.
	minLostFactor = 4
	maxLostFactor = 64

	// timedYields is how many yields in a row an enclave times. See [meter.yield].
	timedYields = 32
)

// A meter decides whether the writers of a Pool may wait for each other, by measuring
// whether that has paid. It knows nothing of the reasons why waiting may cost more than
// lanes save, such as busy goroutines, locked threads or the garbage collector.
//
// The Pool alternates between two phases. In a baseline phase every writer hashes alone,
// and the meter measures the throughput of the whole Pool. In a sharing phase writers share
// lanes, and the meter adds up the time saved: the time that their bytes would have taken at
// the baseline throughput, less the time that they did take. Time saved lengthens the next
// sharing phase, and time lost lengthens the next baseline phase.
//
// No goroutine sleeps until a phase ends, so a wrong clock can only cost speed. The zero
// meter begins with a baseline phase.
type meter struct {
	_       cacheLinePad
	sharing atomic.Bool // whether this is a sharing phase; every long write reads it
	_       cacheLinePad

	waited       atomic.Int64 // the nanoseconds in which a writer was yielding, since the latest report
	lastYieldEnd atomic.Int64 // a reading of [now]
	yieldsToTime atomic.Int32 // how many of timedYields are left

	mu           sync.Mutex    // guards the fields below
	lastReport   time.Duration // a reading of [now], or zero before the first report
	extension    time.Duration // how much longer than minPhase this phase lasts
	elapsed      time.Duration // in this phase
	bytes        int64         // in this phase
	baselineRate float64       // the bytes per nanosecond of the latest baseline phase
	saved        time.Duration // by sharing, since the last phase that lost; negative if time was lost
	lostFactor   int64         // zero unless the latest sharing phase lost time
}

// yield lets other goroutines run, and times that, so that a long wait is not mistaken
// for idleness.
//
// In an enclave, reading the clock may take as long as a batch. So there only the first
// yields of a phase are timed, and the first after each long time between two reports.
func (m *meter) yield() {
	if cpu.Enclave && (m.yieldsToTime.Load() <= 0 || m.yieldsToTime.Add(-1) < 0) {
		runtime.Gosched()
		return
	}
	start := now()
	runtime.Gosched()
	m.noteYield(start, now())
}

// noteYield tells m that a writer yielded from start to end. Many writers may be yielding
// at once, so the time before the end of the previous yield is not counted again.
func (m *meter) noteYield(start, end time.Duration) {
	took := max(0, end-max(start, time.Duration(m.lastYieldEnd.Swap(int64(end)))))
	// Slow yields may leave the writers too little time to reach their next report.
	if time.Duration(m.waited.Add(int64(took))) > maxGap {
		m.report(0)
	}
}

// report tells m that n more bytes have been written. If another report is under way,
// it does nothing and returns false.
func (m *meter) report(n int) bool {
	if !m.mu.TryLock() {
		return false
	}
	defer m.mu.Unlock()
	t, waited := now(), time.Duration(m.waited.Swap(0))
	took := t - m.lastReport
	if took > maxGap {
		m.yieldsToTime.Store(timedYields)
	}
	if took <= waited+maxGap {
		m.count(n, max(took, 0))
	} else {
		m.count(0, waited)
	}
	m.lastReport = t
	return true
}

// count adds n bytes and the time that they took to this phase, and may begin the next phase.
func (m *meter) count(n int, took time.Duration) {
	m.bytes, m.elapsed = m.bytes+int64(n), m.elapsed+took
	sharing := m.sharing.Load()
	if sharing {
		m.saved = min(m.saved+time.Duration(float64(n)/m.baselineRate)-took, maxSaved)
	}
	isOver := m.elapsed >= minPhase+m.extension || m.saved <= -maxLost
	if !isOver || !sharing && m.bytes == 0 { // A baseline of zero would make any speed a gain.
		return
	}
	switch {
	case !sharing:
		m.baselineRate = float64(m.bytes) / float64(m.elapsed)
		m.extension = minPhase + savedFactor*m.saved
		m.yieldsToTime.Store(timedYields)
	case m.saved >= 0:
		m.extension, m.lostFactor = 0, 0
	default:
		lost := min(-m.saved, maxPhase)
		m.lostFactor = min(max(2*m.lostFactor, minLostFactor)<<min(lost/minPhase, 4), maxLostFactor)
		m.extension, m.saved = min(lost*time.Duration(m.lostFactor), maxPhase), 0
	}
	m.bytes, m.elapsed = 0, 0
	m.sharing.Store(!sharing)
}

var programStart = time.Now()

// now returns the time since the program started, on the monotonic clock. Tests replace it.
var now = func() time.Duration { return time.Since(programStart) }
