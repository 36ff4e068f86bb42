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

	// maxSavedTime is the limit of savedTime. Without one, writers that had gained for a
	// long time would go on yielding long after stalls had begun.
	maxSavedTime = 100 * time.Millisecond

	// A pause is pausePerLoss times as long as the lost time that caused it, so stalls
	// take about 3% of the writers' time.
	pausePerLoss = 32
	maxPause     = 2 * time.Second
)

// A stallDetector turns pooling off for a while on a core that the writers share with
// CPU-bound goroutines. A writer yields so that others can join its batch. That gives up
// the rest of its time slice, so CPU-bound goroutines would get nearly all of the core.
//
// A yield is slow if it takes minStall or longer. That alone does not prove that there are
// such goroutines, since thousands of other writers may have run meanwhile. Those writers
// would have read the clock, though. So a stall is a slow yield during which the shard's
// readings of the clock have a gap of minStall or more.
//
// When stalls have cost more time than lanes have saved, the detector begins a pause in
// pooling, during which each writer hashes its own bytes. No goroutine sleeps until the
// pause ends, so a wrong clock can only cost speed.
//
// All times are readings of [now].
type stallDetector struct {
	bytesSinceReading int
	lastReading       time.Duration

	gap    time.Duration // the latest long interval between readings, or zero once it is taken from savedTime
	gapEnd time.Duration

	savedTime time.Duration // an estimate of the time that lanes have saved, less the stalls
	pauseEnd  time.Duration
}

// newStallDetector returns a detector that is paused until pauseEnd, which may have passed.
func newStallDetector(pauseEnd time.Duration) stallDetector {
	return stallDetector{bytesSinceReading: bytesPerClockReading, pauseEnd: pauseEnd}
}

// noteBytes records that a writer has come to the shard with n bytes, whether or not
// they are then queued.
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
		return false // The gap was before the yield, or the yield began before the last pause ended.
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
