package pool

import (
	"bytes"
	"flag"
	"fmt"
	"hash"
	"math/rand/v2"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hashcore/hashcore/internal/testing/hashtest"
)

var seeds = flag.Uint64("seeds", 2, "how many random schedules each test runs")

// A user is one goroutine of a random schedule. It does the same to a wrapped hash
// and to the standard library's, and compares them.
type user struct {
	t      *testing.T
	name   string
	pool   *Pool
	random *rand.Rand
	kinds  []kind
	buffer []byte

	kind      kind
	got, want hash.Hash
}

// replaceHash drops the user's hash, finished or not, and begins another.
func (u *user) replaceHash() {
	u.kind = u.kinds[u.random.IntN(len(u.kinds))]
	u.got, u.want = u.pool.Wrap(u.kind.new()), u.kind.standard()
}

// randomSize favours the sizes at which the pool changes what it does.
func (u *user) randomSize() int {
	switch u.random.IntN(10) {
	case 0:
		return u.random.IntN(200)
	case 1:
		return minChunk - 2 + u.random.IntN(4)
	case 2:
		return maxChunk - 200 + u.random.IntN(2*minChunk)
	case 3, 4:
		return 8 << 10
	case 5:
		return 32 << 10
	}
	return minChunk + u.random.IntN(3*minChunk)
}

// write overwrites its buffer as soon as Write returns, as a real caller may. If a
// group were still reading it, the digest would be wrong.
func (u *user) write() {
	u.buffer = append(u.buffer[:0], testData[u.random.IntN(len(testData)/2):][:u.randomSize()]...)
	u.want.Write(u.buffer)
	if n, err := u.got.Write(u.buffer); n != len(u.buffer) || err != nil {
		u.t.Errorf("%s: Write of %d bytes returns %d, %v", u.name, len(u.buffer), n, err)
	}
	clear(u.buffer)
}

func (u *user) check() { checkSum(u.t, u.name+", "+u.kind.name, u.got, u.want.Sum(nil)) }

// continueWithClone also writes to the original, which must not affect the clone.
func (u *user) continueWithClone() {
	cloner, ok := u.got.(hash.Cloner)
	if !ok {
		return
	}
	clone, err := cloner.Clone()
	if err != nil {
		u.t.Errorf("%s: Clone: %v", u.name, err)
		return
	}
	u.got.Write(testData[:minChunk])
	u.got = clone
}

// continueFromState moves the hash to a new one through its marshalled state.
func (u *user) continueFromState() {
	m, ok := u.got.(marshaler)
	if !ok {
		return
	}
	state, err := m.MarshalBinary()
	appended, _ := m.AppendBinary([]byte{7})
	want, _ := u.want.(marshaler).MarshalBinary()
	if err != nil || !bytes.Equal(state, want) || !bytes.Equal(appended, append([]byte{7}, want...)) {
		u.t.Errorf("%s: the states are %x and %x, %v; want %x", u.name, state, appended, err, want)
	}
	u.got = u.pool.Wrap(u.kind.new())
	if err := u.got.(marshaler).UnmarshalBinary(state); err != nil {
		u.t.Errorf("%s: UnmarshalBinary: %v", u.name, err)
	}
}

func (u *user) run(steps int) {
	u.replaceHash()
	for range steps {
		switch u.random.IntN(24) {
		case 0:
			u.check()
			u.replaceHash()
		case 1:
			u.check()
			u.got.Reset()
			u.want.Reset()
		case 2:
			u.continueWithClone()
		case 3:
			u.continueFromState()
		case 4:
			runtime.Gosched()
		default:
			u.write()
		}
	}
	u.check()
}

// runSchedule runs many users of p at once. The seed fixes what each user does, and
// the runtime chooses how they interleave. A lost wake-up makes it hang.
func runSchedule(t *testing.T, p *Pool, seed uint64) {
	users, steps := 48, 30
	if testing.Short() {
		users, steps = 36, 4
	}
	chosen := kinds
	if seed%2 == 1 { // With one algorithm, groups fill the lanes more often.
		chosen = kinds[seed/2%7*4:][:4]
	}
	var running sync.WaitGroup
	for i := range uint64(users) {
		u := &user{t: t, name: fmt.Sprintf("seed %d, user %d", seed, i), pool: p, random: rand.New(rand.NewPCG(seed, i)), kinds: chosen}
		running.Go(func() { u.run(steps) })
	}
	running.Wait()
}

func TestRandomSchedules(t *testing.T) {
	eachProcessorCount(t, func(t *testing.T) {
		for seed := range *seeds {
			runSchedule(t, sharingPool(), seed)
		}
	})
}

// With one shard for all processors, writers race for the same queue all the time,
// which in a real Pool happens only when the runtime moves a goroutine.
func TestRandomSchedulesOnOneQueue(t *testing.T) {
	eachProcessorCount(t, func(t *testing.T) {
		for seed := range *seeds {
			p, s := poolWithOneShard()
			runSchedule(t, p, seed)
			for i := range s.queues {
				if s.queues[i].waiting != (group{}) {
					t.Errorf("seed %d: queue %d still refers to a writer", seed, i)
				}
			}
		}
	})
}

func TestRandomSchedulesOnEveryPlan(t *testing.T) {
	hashtest.EachPlan(t, func(t *testing.T) {
		p, _ := poolWithOneShard()
		runSchedule(t, p, 0)
	})
}

// A phase may end while writers wait in their queues.
func TestRandomSchedulesWhilePhasesChange(t *testing.T) {
	p, _ := poolWithOneShard()
	var done atomic.Bool
	var changer sync.WaitGroup
	changer.Go(func() {
		for sharing := false; !done.Load(); sharing = !sharing {
			p.meter.sharing.Store(sharing)
			runtime.Gosched()
		}
	})
	runSchedule(t, p, 5)
	done.Store(true)
	changer.Wait()
}

// The garbage collector discards shards, which may happen while writers wait in their queues.
func TestRandomSchedulesDuringCollections(t *testing.T) {
	done := make(chan struct{})
	var collector sync.WaitGroup
	collector.Go(func() {
		for {
			select {
			case <-done:
				return
			default:
				runtime.GC()
			}
		}
	})
	runSchedule(t, sharingPool(), 5)
	close(done)
	collector.Wait()
}

// The runtime changes GOMAXPROCS by itself when a container's CPU limit changes.
func TestRandomSchedulesWhileProcessorsChange(t *testing.T) {
	if runtime.GOARCH == "wasm" {
		t.Skip("wasm has one thread")
	}
	setProcessors(t, 2)
	var done atomic.Bool
	var changer sync.WaitGroup
	changer.Go(func() {
		for i := 0; !done.Load(); i++ {
			runtime.GOMAXPROCS(1 + i%6)
			time.Sleep(time.Millisecond)
		}
	})
	runSchedule(t, sharingPool(), 5)
	done.Store(true)
	changer.Wait()
}
