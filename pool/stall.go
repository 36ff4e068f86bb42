package pool

import "time"

const (
	// bytesPerClockReading is how much a core hashes between readings of the clock.
	// A reading may take 8 microseconds in an enclave.
	bytesPerClockReading = 1 << 20

	// minStall is the shortest stall. It is a little less than the time slice of Go's
	// scheduler, and two ticks of an enclave's coarse clock.
	minStall = 8 * time.Millisecond

	// Lanes save about one nanosecond on this many bytes.
	bytesPerSavedNanosecond = 4

	// maxSavings bounds how long a core goes on yielding once stalls have begun.
	maxSavings = 100 * time.Millisecond

	// A pause is this many times as long as the loss that caused it, so stalls take
	// about 3% of the writers' time.
	pausePerLoss = 32
	maxPause     = 2 * time.Second
)

// A stallGuard stops a core from yielding beside goroutines that compute for whole
// time slices. A writer that yields gives up the rest of its own slice, so such
// goroutines would otherwise get nearly all of the core.
//
// A slow yield alone does not show that, since thousands of other writers may have
// run meanwhile. A stall is a long gap in the core's hashing during a slow yield.
// When stalls have cost more time than lanes have saved, the guard begins a pause,
// during which writers hash alone. Nothing waits for the pause to end, so a clock
// that is wrong can only cost speed.
//
// All times are readings of [now].
type stallGuard struct {
	bytesSinceReading int
	lastReading       time.Duration

	gap    time.Duration // the latest long interval between readings, until it is counted
	gapEnd time.Duration

	savings  time.Duration // an estimate of the time that lanes have saved, less the stalls
	pauseEnd time.Duration
}

// newStallGuard returns a guard that is paused until pauseEnd, which may have passed.
func newStallGuard(pauseEnd time.Duration) stallGuard {
	return stallGuard{bytesSinceReading: bytesPerClockReading, pauseEnd: pauseEnd}
}

// noteBytes records that the core is about to hash n bytes, in a group or not.
func (s *stallGuard) noteBytes(n int) {
	s.bytesSinceReading = min(s.bytesSinceReading+n, bytesPerClockReading)
}

// noteSharedBytes records that n bytes have joined another writer's in a group.
func (s *stallGuard) noteSharedBytes(n int) {
	s.savings = min(s.savings+time.Duration(n/bytesPerSavedNanosecond), maxSavings)
}

// needsClock reports whether it is time to call noteTime.
func (s *stallGuard) needsClock() bool { return s.bytesSinceReading >= bytesPerClockReading }

// noteTime records t, a reading of the clock.
func (s *stallGuard) noteTime(t time.Duration) {
	if interval := t - s.lastReading; interval >= minStall {
		s.gap, s.gapEnd = interval, t
	}
	s.lastReading, s.bytesSinceReading = t, 0
}

// paused reports whether a pause was in force at the latest reading of the clock.
func (s *stallGuard) paused() bool { return s.lastReading < s.pauseEnd }

// noteSlowYield records a yield that lasted from start to end, and reports whether
// that began a pause.
func (s *stallGuard) noteSlowYield(start, end time.Duration) (beganPause bool) {
	s.noteTime(end)
	if s.gapEnd <= start || start < s.pauseEnd {
		return false // The gap was before the yield, or a pause has answered it already.
	}
	s.savings -= s.gap
	s.gap = 0
	if s.savings >= 0 {
		return false
	}
	s.pauseEnd = end + pausePerLoss*min(-s.savings, maxPause/pausePerLoss)
	s.savings = 0
	return true
}
