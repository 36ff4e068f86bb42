package pool

import (
	"sync"
	"sync/atomic"
	"time"
)

const (
	// bytesPerReport is how many bytes a shard counts before it tells the meter, which
	// all processors share.
	bytesPerReport = 1 << 20

	// After a longer time than maxGap without a report or a yield, the Pool is taken to
	// have been idle. That says nothing about its speed, so it is not counted.
	maxGap = 10 * time.Millisecond

	// A turn lasts from one time slice of Go's scheduler to about two seconds.
	minTurn = 10 * time.Millisecond
	maxTurn = 2 * time.Second

	// maxSaved limits how much a long run of gains can excuse a later loss. maxDebt is the
	// loss that ends a turn of sharing early.
	maxSaved = 100 * time.Millisecond
	maxDebt  = 5 * time.Millisecond

	// A turn of sharing lasts turnPerSaved times the balance.
	turnPerSaved = 10

	// A turn alone lasts a multiple of the debt before it. One small loss may be chance, so
	// the multiple starts small. It doubles with each loss in a row, and with each minTurn
	// of debt. In the end, sharing that never pays costs the writers a 64th of their time.
	minTurnPerDebt = 4
	maxTurnPerDebt = 64
)

// A meter decides whether the writers of a Pool may wait for each other, by measuring
// whether that has paid. It knows nothing of the reasons why waiting may cost more than
// lanes save, such as busy goroutines, locked threads or the garbage collector.
//
// The Pool takes turns. In one kind every writer hashes alone, and the meter measures
// how many bytes the whole Pool gets in a unit of time. In the other kind writers share
// lanes, and the meter keeps a balance: the time that their bytes would have taken at that
// rate, less the time that they did take. A positive balance lengthens the next turn of
// sharing, and a negative one lengthens the next turn alone.
//
// No goroutine sleeps until a turn ends, so a wrong clock can only cost speed. The zero
// meter begins with a turn alone.
type meter struct {
	_       cacheLinePad
	sharing atomic.Bool // the kind of this turn; every long write reads it
	_       cacheLinePad

	waited atomic.Int64 // the nanoseconds that yields have taken since the latest report

	mu          sync.Mutex    // guards the fields below
	lastReport  time.Duration // a reading of [now], or zero before the first report
	turnLength  time.Duration // beyond minTurn
	elapsed     time.Duration // in this turn
	bytes       int64         // in this turn
	aloneRate   float64       // the bytes per nanosecond of the latest turn alone
	balance     time.Duration
	turnPerDebt int64 // zero if the latest turn of sharing left no debt
}

// noteYield tells m that a yield took the given time.
func (m *meter) noteYield(took time.Duration) {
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
	if took := t - m.lastReport; took <= waited+maxGap {
		m.count(n, max(took, 0))
	} else {
		m.count(0, waited)
	}
	m.lastReport = t
	return true
}

// count adds n bytes and the time that they took to this turn, and may begin the next turn.
func (m *meter) count(n int, took time.Duration) {
	m.bytes, m.elapsed = m.bytes+int64(n), m.elapsed+took
	sharing := m.sharing.Load()
	if sharing {
		m.balance = min(m.balance+time.Duration(float64(n)/m.aloneRate)-took, maxSaved)
	}
	if m.elapsed < minTurn+m.turnLength && m.balance > -maxDebt || m.bytes == 0 && !sharing {
		return
	}
	switch {
	case !sharing:
		m.aloneRate = float64(m.bytes) / float64(m.elapsed)
		m.turnLength = minTurn + turnPerSaved*m.balance
	case m.balance >= 0:
		m.turnLength, m.turnPerDebt = 0, 0
	default:
		debt := min(-m.balance, maxTurn)
		m.turnPerDebt = min(max(2*m.turnPerDebt, minTurnPerDebt)<<min(debt/minTurn, 4), maxTurnPerDebt)
		m.turnLength, m.balance = min(debt*time.Duration(m.turnPerDebt), maxTurn), 0
	}
	m.bytes, m.elapsed = 0, 0
	m.sharing.Store(!sharing)
}

var programStart = time.Now()

// now returns the time since the program started, on the monotonic clock.
func now() time.Duration { return time.Since(programStart) }
