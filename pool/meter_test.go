package pool

import (
	"sync"
	"testing"
	"time"

	"github.com/hashcore/hashcore/internal/cpu"
)

// A load gives the time that the writers of a Pool take for bytesPerReport bytes, in each
// phase.
type load struct{ alone, sharing time.Duration }

// next returns the time until the next report to m.
func (l load) next(m *meter) time.Duration {
	if m.sharing.Load() {
		return l.sharing
	}
	return l.alone
}

// run feeds m with l for the given time. It returns the writers' speed, as a multiple of
// their speed in the faster phase.
func (l load) run(m *meter, total time.Duration) float64 {
	var elapsed, best time.Duration
	for elapsed < total {
		took := l.next(m)
		m.count(bytesPerReport, took)
		elapsed, best = elapsed+took, best+min(l.alone, l.sharing)
	}
	return float64(best) / float64(elapsed)
}

const millisecond = time.Millisecond

func TestMeterFindsTheFasterPhase(t *testing.T) {
	for _, sharing := range []time.Duration{300, 500, 900, 1000, 1020, 1200, 4000, 11_000, 50_000} {
		l := load{millisecond, sharing * time.Microsecond}
		if got := l.run(new(meter), 20*time.Second); got < 0.96 {
			t.Errorf("%+v runs at %.2f of the faster phase", l, got)
		}
	}
}

// A lone stream beside busy goroutines waits for several time slices at its first yield.
func TestLongStallIsNotSoonRepeated(t *testing.T) {
	if got := (load{millisecond, 35 * millisecond}).run(new(meter), time.Second); got < 0.96 {
		t.Errorf("the first second runs at %.2f of the speed alone", got)
	}
}

func TestMeterFollowsAChangeOfLoad(t *testing.T) {
	gains, loses := load{millisecond, millisecond / 2}, load{millisecond, 10 * millisecond}
	// After this load the baseline is out of date, and makes the losing load look like a gain.
	slow := load{40 * millisecond, 20 * millisecond}
	for _, c := range []struct {
		before, after load
		within        time.Duration
	}{
		{gains, loses, 2 * maxSaved},
		{loses, gains, maxPhase},
		{slow, loses, 1300 * millisecond},
	} {
		for age := 5 * time.Second; age < 7*time.Second; age += 100 * millisecond {
			m := new(meter)
			c.before.run(m, age)
			c.after.run(m, c.within)
			if got := c.after.run(m, 2*time.Second); got < 0.9 {
				t.Errorf("%v after a change from %+v to %+v, the speed is %.2f", c.within, c.before, c.after, got)
			}
		}
	}
}

// sharingPhase returns a meter in a sharing phase, whose last report was that long ago.
func sharingPhase(ago time.Duration) *meter {
	m := &meter{baselineRate: 1, extension: time.Hour, lastReport: now() - ago}
	m.sharing.Store(true)
	return m
}

func TestIdleTimeIsNoLossButWaitingIs(t *testing.T) {
	m := sharingPhase(time.Minute)
	if m.report(bytesPerReport); !m.sharing.Load() || m.saved != 0 {
		t.Errorf("an idle minute left a saving of %v", m.saved)
	}
	m = sharingPhase(time.Minute)
	if m.noteYield(0, time.Minute); m.sharing.Load() || m.extension != maxPhase {
		t.Errorf("a yield of a minute lengthened the baseline phase by %v", m.extension)
	}
	m = sharingPhase(time.Minute)
	for i := range 2 * maxGap / millisecond {
		m.noteYield(i*millisecond, (i+1)*millisecond)
	}
	if m.sharing.Load() {
		t.Error("many short yields without any bytes did not end the phase")
	}
}

// When a burst of writes ends, its last yields count as time lost, and their bytes are not
// counted. The sum of those yields may well be longer than the whole burst.
func TestOverlappingYieldsCountOnce(t *testing.T) {
	m := sharingPhase(time.Minute)
	for i := range time.Duration(8) {
		m.noteYield(i, millisecond+i)
	}
	if m.report(bytesPerReport); m.saved != -millisecond-7 || !m.sharing.Load() {
		t.Errorf("8 yields in the same millisecond lost %v", -m.saved)
	}
}

// A fakeClock moves on by step with each reading.
type fakeClock struct {
	time, step time.Duration
	readings   int
}

// useFakeClock replaces the meters' clock until the test ends.
func useFakeClock(t *testing.T) *fakeClock {
	c, original := new(fakeClock), now
	t.Cleanup(func() { now = original })
	now = func() time.Duration {
		c.readings++
		c.time += c.step
		return c.time
	}
	return c
}

func TestEnclaveSeldomReadsTheClockButFindsSlowYields(t *testing.T) {
	if !cpu.Enclave {
		t.Skip("without the enclave tag, every yield is timed")
	}
	clock, m := useFakeClock(t), new(meter)
	m.count(bytesPerReport, minPhase)
	for range 100 * timedYields {
		m.yield()
	}
	if clock.readings != 2*timedYields || !m.sharing.Load() {
		t.Errorf("the yields of a sharing phase read the clock %d times, want %d", clock.readings, 2*timedYields)
	}

	clock.step = 2 * maxGap
	m.report(bytesPerReport) // This long gap may be idleness, or slow yields that were not timed.
	if m.yield(); m.sharing.Load() {
		t.Error("a slow yield after a long gap did not end the sharing phase")
	}
}

// The clock of an enclave may move in steps of 4 ms, which is longer than several reports.
func TestCoarseClockFindsTheFasterPhase(t *testing.T) {
	clock := useFakeClock(t)
	for _, sharing := range []time.Duration{150, 270, 400, 3000} {
		l, m := load{300 * time.Microsecond, sharing * time.Microsecond}, new(meter)
		var elapsed, best time.Duration
		for elapsed < 20*time.Second {
			elapsed, best = elapsed+l.next(m), best+min(l.alone, l.sharing)
			clock.time = elapsed.Truncate(4 * millisecond)
			m.report(bytesPerReport)
		}
		if got := float64(best) / float64(elapsed); got < 0.96 {
			t.Errorf("%+v runs at %.2f of the faster phase", l, got)
		}
	}
}

func TestClockThatGoesBackIsNoGain(t *testing.T) {
	m := sharingPhase(-time.Hour)
	if m.report(0); m.saved != 0 || m.elapsed != 0 {
		t.Errorf("the saving is %v after %v", m.saved, m.elapsed)
	}
}

func TestWritesReachTheMeter(t *testing.T) {
	_, newHash := laneAlgorithm(t)
	p, _ := poolWithOneShard()
	p.meter = meter{}
	h := p.Wrap(newHash())
	waitUntil(t, "the first baseline phase ends", func() bool {
		// Reports must come soon after each other, however slowly this machine hashes.
		s := p.currentShard()
		s.unreported = bytesPerReport - minChunk
		h.Write(testData[:minChunk])
		return p.meter.sharing.Load()
	})
}

// Load on the machine can only make the yield longer, so this does not depend on speed.
func TestYieldingToABusyGoroutineEndsThePhase(t *testing.T) {
	_, newHash := laneAlgorithm(t)
	setProcessors(t, 1)
	p, s := poolWithOneShard()
	p.meter.baselineRate, p.meter.extension, p.meter.lastReport = 1, time.Hour, now()
	p.meter.mu.Unlock()
	waitUntil(t, "the sharing phase ends", func() bool {
		var busy sync.WaitGroup
		busy.Go(func() {
			for start := time.Now(); time.Since(start) < 2*maxGap; {
			}
		})
		p.meter.yieldsToTime.Store(timedYields)
		s.queues, s.unreported = [len(s.queues)]queue{}, 0 // Only the yield is left to report.
		p.Wrap(newHash()).Write(testData[:minChunk])
		busy.Wait()
		return !p.meter.sharing.Load()
	})
}
