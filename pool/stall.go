package pool

import "time"

const (
	// bytesPerClockReading is how many bytes come to a shard between readings of the clock.
	// A reading may take 8 microseconds in an enclave.
	bytesPerClockReading = 1 << 20

	// minStall is the shortest delay that counts as a stall. It is a little less than
	// the time slice of Go's scheduler, and is two ticks of an enclave's coarse clock.
	minStall = 8 * time.Millisecond

	// bytesPerSavedNanosecond is about how many bytes lanes must hash to save a nanosecond.
	bytesPerSavedNanosecond = 4

	// maxSavedTime bounds how long a shard goes on yielding once stalls have begun.
	maxSavedTime = 100 * time.Millisecond

	// A pause is pausePerLoss times as long as the lost time that caused it, so stalls
	// take about 3% of the writers' time.
	pausePerLoss = 32
	maxPause     = 2 * time.Second
)

// A stallDetector stops a shard from yielding beside goroutines that compute for whole
// time slices. A writer that yields gives up the rest of its own slice, so such
// goroutines would otherwise get nearly all of the core.
//
// A slow yield alone does not show that, since thousands of other writers may have
// run meanwhile. A stall is a long gap between the shard's writes during a slow yield.
// When stalls have cost more time than lanes have saved, the detector begins a pause,
// during which writers hash alone. Nothing waits for the pause to end, so a clock
// that is wrong can only cost speed.
//
// All times are readings of [now].
type stallDetector struct {
	bytesSinceReading int
	lastReading       time.Duration

	gap    time.Duration // the latest long interval between readings, until it is counted
	gapEnd time.Duration

	savedTime time.Duration // an estimate of the time that lanes have saved, less the stalls
	pauseEnd  time.Duration
}

// newStallDetector returns a detector that is paused until pauseEnd, which may have passed.
func newStallDetector(pauseEnd time.Duration) stallDetector {
	return stallDetector{bytesSinceReading: bytesPerClockReading, pauseEnd: pauseEnd}
}

// noteBytes records that a writer has come to the shard with n bytes, to queue or not.
func (d *stallDetector) noteBytes(n int) {
	d.bytesSinceReading = min(d.bytesSinceReading+n, bytesPerClockReading)
}

// noteSharedBytes records that n bytes have joined another writer's in a group.
func (d *stallDetector) noteSharedBytes(n int) {
	d.savedTime = min(d.savedTime+time.Duration(n/bytesPerSavedNanosecond), maxSavedTime)
}

// needsClock reports whether it is time to call noteTime.
func (d *stallDetector) needsClock() bool { return d.bytesSinceReading >= bytesPerClockReading }

// noteTime records t, a reading of the clock.
func (d *stallDetector) noteTime(t time.Duration) {
	if interval := t - d.lastReading; interval >= minStall {
		d.gap, d.gapEnd = interval, t
	}
	d.lastReading, d.bytesSinceReading = t, 0
}

// paused reports whether a pause was in force at the latest reading of the clock.
func (d *stallDetector) paused() bool { return d.lastReading < d.pauseEnd }

// noteSlowYield records a yield that lasted from start to end, and reports whether
// that began a pause.
func (d *stallDetector) noteSlowYield(start, end time.Duration) (beganPause bool) {
	d.noteTime(end)
	if d.gapEnd <= start || start < d.pauseEnd {
		return false // The gap was before the yield, or has already caused a pause.
	}
	d.savedTime -= d.gap
	d.gap = 0
	if d.savedTime >= 0 {
		return false
	}
	d.pauseEnd = end + pausePerLoss*min(-d.savedTime, maxPause/pausePerLoss)
	d.savedTime = 0
	return true
}
