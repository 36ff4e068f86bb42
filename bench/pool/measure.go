package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"
)

// A side does one slice of work, and returns the digests that it computed.
type side func() []byte

// A timing holds the durations of a side's slices, from the shortest to the longest.
type timing []time.Duration

func (t timing) best() float64   { return t[0].Seconds() }
func (t timing) median() float64 { return t[len(t)/2].Seconds() }

func (t timing) total() (seconds float64) {
	for _, d := range t {
		seconds += d.Seconds()
	}
	return seconds
}

// speedOver formats how many times as fast as base t is.
func (t timing) speedOver(base timing) string {
	return fmt.Sprintf("%.2f (%.2f)", base.best()/t.best(), base.median()/t.median())
}

// compare runs the sides by turns, in random order, for about the given time, so
// that other load on the machine affects them alike. It fails if their digests differ.
func compare(total time.Duration, sides ...side) ([]timing, error) {
	timings := make([]timing, len(sides))
	var want []byte
	for start := time.Now(); want == nil || time.Since(start) < total; {
		for _, i := range rand.Perm(len(sides)) {
			began := time.Now()
			got := sides[i]()
			timings[i] = append(timings[i], time.Since(began))
			if want == nil {
				want = got
			}
			if len(got) == 0 || !bytes.Equal(got, want) {
				return nil, fmt.Errorf("side %d gives %.32x, want %.32x", i, got, want)
			}
		}
	}
	for _, t := range timings {
		slices.Sort(t)
	}
	return timings, nil
}

// randomBuffers returns count separate buffers of size random bytes.
func randomBuffers(count, size int) [][]byte {
	source := rand.NewChaCha8([32]byte{})
	buffers := make([][]byte, count)
	for i := range buffers {
		buffers[i] = make([]byte, size)
		source.Read(buffers[i])
	}
	return buffers
}

// sizeName formats a number of bytes.
func sizeName(size int) string {
	switch {
	case size >= 1<<20:
		return fmt.Sprintf("%d MiB", size>>20)
	case size >= 1<<10:
		return fmt.Sprintf("%d KiB", size>>10)
	}
	return fmt.Sprintf("%d B", size)
}
