// Package suite measures hashcore's speed targets and prints them as Markdown.
// The other benchmark programs use its way of timing two pieces of code side by side.
package suite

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

// A Timing gives the nanoseconds that one run of the work took, in the fastest
// time slice and in the median one.
type Timing struct{ Best, Median float64 }

// Compare checks that the sides give the same result, and then calls [Time].
func Compare(total time.Duration, sides []Side) ([]Timing, error) {
	if err := Agree(sides); err != nil {
		return nil, err
	}
	return Time(total, sides), nil
}

// Time is [TimeInSlices] with slices of a quarter of a millisecond.
func Time(total time.Duration, sides []Side) []Timing {
	return TimeInSlices(total, 250*time.Microsecond, sides)
}

// TimeInSlices runs the sides in turn, each for about one slice at a time, until
// total has passed and each has had three turns. It returns a Timing for each side.
//
// On a shared CPU core, another guest's thread comes and goes. Taking turns exposes
// all sides to it alike, and each side's best slice is one without that thread.
//
// The order of each round is random. A core stalls when it changes its clock some
// time after 512-bit code, and in a fixed order the stall would always fall on the
// same side.
func TimeInSlices(total, slice time.Duration, sides []Side) []Timing {
	const minRounds = 3
	runs, samples := make([]int, len(sides)), make([][]float64, len(sides))
	for i, side := range sides {
		runs[i] = runsPerSlice(side, slice)
	}
	for start := time.Now(); len(samples[0]) < minRounds || time.Since(start) < total; {
		for _, i := range rand.Perm(len(sides)) {
			samples[i] = append(samples[i], float64(timeRuns(sides[i], runs[i]))/float64(runs[i]))
		}
	}
	timings := make([]Timing, len(sides))
	for i, s := range samples {
		timings[i] = summarise(s)
	}
	return timings
}

// Agree returns an error unless all sides give the same, non-empty result.
func Agree(sides []Side) error {
	want := bytes.Clone(sides[0](2))
	for i, side := range sides {
		clear(side(1)) // The sides may share an output buffer, so erase the previous result.
		if got := side(2); len(got) == 0 || !bytes.Equal(got, want) {
			return fmt.Errorf("side %d gives %.32x, want %.32x", i, got, want)
		}
	}
	return nil
}

// runsPerSlice returns how many runs of side fill one slice.
func runsPerSlice(side Side, slice time.Duration) int {
	for n := 1; ; n *= 2 {
		if took := min(timeRuns(side, n), timeRuns(side, n), timeRuns(side, n)); took >= slice/2 {
			return int(slice*time.Duration(n)/took) + 1
		}
	}
}

// timeRuns returns how long n runs of side take.
func timeRuns(side Side, n int) time.Duration {
	start := time.Now()
	side(n)
	return time.Since(start)
}

// summarise sorts samples and returns their minimum and median.
func summarise(samples []float64) Timing {
	slices.Sort(samples)
	return Timing{samples[0], samples[len(samples)/2]}
}
