package main

import (
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/hashcore/hashcore/internal/kernel"
	"github.com/hashcore/hashcore/internal/testing/hashtest"
)

// A subject is code whose time must not depend on a secret.
type subject struct {
	name    string
	kernel  kernel.ID // None means the process's own plan
	control bool      // whether it leaks on purpose
	secret  []byte
	prepare func() // turns secret into the call's arguments, outside the timing; may be nil
	call    func()
}

func (s subject) String() string {
	if s.kernel == kernel.None {
		return s.name
	}
	return s.name + " on " + s.kernel.String()
}

const (
	// A round is this many samples of one subject. Subjects take turns, so that
	// they all meet the same noise as the controls.
	roundSize = 1000
	// A sample repeats a short call until it takes much longer than reading the clock.
	minSample = 500 * time.Nanosecond
)

// Interrupts make a few samples very slow, which would hide a small difference. So the
// test is repeated on each of these fractions of a round, keeping the fastest samples.
var keptFractions = [...]float64{0.5, 0.75, 0.9, 0.99, 1}

// A trial collects one subject's times, for a secret of zeros and for random ones.
type trial struct {
	subject
	plan    kernel.Plan
	repeats int
	classes [len(keptFractions)][2]moments
}

func newTrial(s subject) *trial {
	t := &trial{subject: s, plan: hashtest.Favouring(kernel.Active().CPU, s.kernel), repeats: 1}
	defer hashtest.Use(t.plan)()
	if t.prepare == nil {
		t.prepare = func() {}
	}
	t.prepare()
	for t.repeats < 64 && min(t.sample(), t.sample(), t.sample()) < minSample {
		t.repeats *= 2
	}
	return t
}

func (t *trial) sample() time.Duration {
	start := time.Now()
	for range t.repeats {
		t.call()
	}
	return time.Since(start)
}

// round takes roundSize samples. It draws all secrets first, so that no branch on the
// class runs near a sample, and it copies each secret to the same address.
func (t *trial) round(random *rand.ChaCha8) {
	defer hashtest.Use(t.plan)()
	size := len(t.secret)
	secrets := make([]byte, roundSize*size)
	classes, times := make([]int, roundSize), make([]time.Duration, roundSize)
	random.Read(secrets)
	for i := range classes {
		classes[i] = int(random.Uint64() & 1)
		mask := byte(-classes[i])
		for j := i * size; j < (i+1)*size; j++ {
			secrets[j] &= mask
		}
	}
	for i := range times {
		copy(t.secret, secrets[i*size:])
		t.prepare()
		times[i] = t.sample()
	}
	t.record(classes, times)
}

// record adds a round's times to the statistics. It subtracts the round's median, which
// removes any drift in the machine's speed. Neither the median nor the choice of the
// fastest samples depends on the classes.
func (t *trial) record(classes []int, times []time.Duration) {
	sorted := slices.Sorted(slices.Values(times))
	median := sorted[len(sorted)/2]
	for c, fraction := range keptFractions {
		limit := sorted[int(fraction*float64(len(sorted)-1))]
		for i, d := range times {
			if d <= limit {
				t.classes[c][classes[i]].add(float64(d - median))
			}
		}
	}
}

// worst returns the largest |t| over all of keptFractions.
func (t *trial) worst() (worst float64) {
	for _, c := range t.classes {
		worst = max(worst, math.Abs(welch(c[0], c[1])))
	}
	return worst
}
