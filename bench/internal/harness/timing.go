// Package harness times pieces of code side by side, and prints the results as a
// Markdown table. Package rows says what is timed.
package harness

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"
)

// A Side is one of the implementations in a comparison. It does its work n times
// and returns the last result.
type Side func(n int) []byte

// Repeat returns a Side that calls work, which must leave its result in out.
func Repeat(out []byte, work func()) Side {
	return func(n int) []byte {
		for range n {
			work()
		}
		return out
	}
}

// Appending returns a Side that calls work, which appends its result to dst.
func Appending(work func(dst []byte) []byte) Side {
	var result []byte
	return func(n int) []byte {
		for range n {
			result = work(result[:0])
		}
		return result
	}
}

// A Clock returns a time that only grows, such as the processor time used so far.
type Clock func() time.Duration

var started = time.Now()

// WallClock is the Clock of real time.
func WallClock() time.Duration { return time.Since(started) }

// A Timing gives the nanoseconds that one run of the work took: in the fastest time
// slice, in the median one, and on average.
type Timing struct{ Best, Median, Mean float64 }

// Time runs the sides in turn, each for about one slice at a time, until total has
// passed and each has had three turns. It returns each side's Timing by the given clock.
//
// On a shared CPU core, another guest's thread comes and goes. Taking turns exposes
// all sides to it alike, and each side's best slice is one without that thread.
//
// The order of each round is random. A core stalls when it changes its clock some
// time after 512-bit code, and in a fixed order the stall would always fall on the
// same side.
func Time(clock Clock, total, slice time.Duration, sides ...Side) []Timing {
	const minRounds = 3
	runs, samples := make([]int, len(sides)), make([][]float64, len(sides))
	for i, side := range sides {
		runs[i] = runsPerSlice(side, slice)
	}
	for start := time.Now(); len(samples[0]) < minRounds || time.Since(start) < total; {
		for _, i := range rand.Perm(len(sides)) {
			samples[i] = append(samples[i], float64(timeRuns(clock, sides[i], runs[i]))/float64(runs[i]))
		}
	}
	timings := make([]Timing, len(sides))
	for i, s := range samples {
		slices.Sort(s)
		timings[i] = Timing{Best: s[0], Median: s[len(s)/2]}
		for _, sample := range s {
			timings[i].Mean += sample / float64(len(s))
		}
	}
	return timings
}

// runsPerSlice returns how many runs of side fill one slice.
func runsPerSlice(side Side, slice time.Duration) int {
	const longerThanNoise = 50 * time.Millisecond
	for n := 1; ; n *= 2 {
		took := timeRuns(WallClock, side, n)
		if took < longerThanNoise {
			took = min(took, timeRuns(WallClock, side, n), timeRuns(WallClock, side, n))
		}
		if took >= slice/2 {
			return int(slice*time.Duration(n)/took) + 1
		}
	}
}

// timeRuns returns how long n runs of side take.
func timeRuns(clock Clock, side Side, n int) time.Duration {
	start := clock()
	side(n)
	return clock() - start
}

// Agree returns an error unless the baseline, hashcore and the other sides all give the
// same, non-empty result.
func (c Case) Agree(others ...Side) error {
	var want []byte
	for i, side := range append([]Side{c.Baseline, c.Ours}, others...) {
		result := side(2)
		got := bytes.Clone(result)
		clear(result) // The next side may have the same output buffer.
		if c.Digests != nil {
			got = c.Digests(got)
		}
		if i == 0 {
			want = got
		}
		if len(got) == 0 || !bytes.Equal(got, want) {
			return fmt.Errorf("side %d of the case %q gives %.32x, want %.32x", i, c.Name, got, want)
		}
	}
	return nil
}
