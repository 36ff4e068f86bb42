package pool

import (
	"sync"
	"testing"
	"time"
)

// A load gives the time that the writers of a Pool take for bytesPerReport bytes, in each
// kind of turn.
type load struct{ alone, sharing time.Duration }

// run feeds m with l for the given time. It returns the writers' speed, as a multiple of
// their speed in the faster kind of turn.
func (l load) run(m *meter, total time.Duration) float64 {
	var elapsed, best time.Duration
	for elapsed < total {
		took := l.alone
		if m.sharing.Load() {
			took = l.sharing
		}
		m.count(bytesPerReport, took)
		elapsed, best = elapsed+took, best+min(l.alone, l.sharing)
	}
	return float64(best) / float64(elapsed)
}

const millisecond = time.Millisecond

func TestMeterFindsTheFasterKindOfTurn(t *testing.T) {
	for _, sharing := range []time.Duration{300, 500, 900, 1000, 1020, 1200, 4000, 11_000, 50_000} {
		l := load{millisecond, sharing * time.Microsecond}
		if got := l.run(new(meter), 20*time.Second); got < 0.96 {
			t.Errorf("%+v runs at %.2f of the faster kind", l, got)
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
	// After this load the rate alone is out of date, and makes loses look like a gain.
	slow := load{40 * millisecond, 20 * millisecond}
	for _, c := range []struct {
		before, after load
		within        time.Duration
	}{
		{gains, loses, 2 * maxSaved},
		{loses, gains, maxTurn},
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

// turnOfSharing returns a meter in a turn of sharing, whose last report was that long ago.
func turnOfSharing(ago time.Duration) *meter {
	m := &meter{aloneRate: 1, turnLength: time.Hour, lastReport: now() - ago}
	m.sharing.Store(true)
	return m
}

func TestIdleTimeIsNoLossButWaitingIs(t *testing.T) {
	m := turnOfSharing(time.Minute)
	if m.report(bytesPerReport); !m.sharing.Load() || m.balance != 0 {
		t.Errorf("an idle minute left a balance of %v", m.balance)
	}
	m = turnOfSharing(time.Minute)
	if m.noteYield(time.Minute); m.sharing.Load() || m.turnLength != maxTurn {
		t.Errorf("a yield of a minute left a turn of %v", m.turnLength)
	}
	m = turnOfSharing(time.Minute)
	for range 2 * maxGap / millisecond {
		m.noteYield(millisecond)
	}
	if m.sharing.Load() {
		t.Error("many short yields without any bytes did not end the turn")
	}
}

func TestClockThatGoesBackIsNoGain(t *testing.T) {
	m := turnOfSharing(-time.Hour)
	if m.report(0); m.balance != 0 || m.elapsed != 0 {
		t.Errorf("the balance is %v after %v", m.balance, m.elapsed)
	}
}

func TestWritesReachTheMeter(t *testing.T) {
	_, newHash := laneAlgorithm(t)
	p, _ := poolWithOneShard()
	p.meter = meter{}
	h := p.Wrap(newHash())
	waitUntil(t, "the first turn alone ends", func() bool {
		// Reports must come soon after each other, however slowly this machine hashes.
		s := p.currentShard()
		s.unreported = bytesPerReport - minChunk
		h.Write(testData[:minChunk])
		return p.meter.sharing.Load()
	})
}

// Load on the machine can only make the yield longer, so this does not depend on speed.
func TestYieldingToABusyGoroutineEndsTheTurn(t *testing.T) {
	_, newHash := laneAlgorithm(t)
	setProcessors(t, 1)
	p, s := poolWithOneShard()
	p.meter.aloneRate, p.meter.turnLength, p.meter.lastReport = 1, time.Hour, now()
	p.meter.mu.Unlock()
	waitUntil(t, "the turn of sharing ends", func() bool {
		var busy sync.WaitGroup
		busy.Go(func() {
			for start := time.Now(); time.Since(start) < 2*maxGap; {
			}
		})
		s.queues, s.unreported = [len(s.queues)]queue{}, 0 // Only the yield is left to report.
		p.Wrap(newHash()).Write(testData[:minChunk])
		busy.Wait()
		return !p.meter.sharing.Load()
	})
}
