package pool

import (
	"testing"
	"time"
)

const (
	ms        = time.Millisecond
	testStart = time.Hour // The guard's first reading follows a long idle time.
)

// guardAtYield returns a guard that has just read the clock before a yield.
func guardAtYield() *stallGuard {
	s := newStallGuard(0)
	s.noteTime(testStart)
	return &s
}

func TestStallBeginsAPause(t *testing.T) {
	s := guardAtYield()
	end := testStart + 10*ms
	if !s.noteSlowYield(testStart, end) {
		t.Fatal("a stall began no pause")
	}
	if s.noteSlowYield(testStart, end+20*ms) {
		t.Error("a second writer that met the same stall began another pause")
	}
	if s.noteTime(end + 319*ms); !s.paused() {
		t.Error("the pause ended early")
	}
	if s.noteTime(end + 320*ms); s.paused() {
		t.Error("the pause did not end")
	}
}

func TestPauseIsBounded(t *testing.T) {
	s := guardAtYield()
	const end = 200 * 365 * 24 * time.Hour // A host may give an enclave any time.
	s.noteSlowYield(testStart, end)
	if got := s.pauseEnd - end; got != maxPause {
		t.Errorf("the pause lasts %v, want %v", got, maxPause)
	}
}

func TestWaitingBehindOtherWritersIsNoStall(t *testing.T) {
	s := guardAtYield()
	for elapsed := ms; elapsed < 100*ms; elapsed += ms {
		s.noteTime(testStart + elapsed)
	}
	if s.noteSlowYield(testStart, testStart+100*ms) {
		t.Error("a slow yield began a pause, although the core hashed all the time")
	}
}

func TestSavingsCoverOccasionalStalls(t *testing.T) {
	s := guardAtYield()
	s.noteSharedBytes(1 << 30)
	stalls := 0
	for start := testStart; !s.noteSlowYield(start, start+10*ms); start += 10 * ms {
		stalls++
	}
	if want := int(maxSavings / (10 * ms)); stalls != want {
		t.Errorf("the savings covered %d stalls, want %d", stalls, want)
	}
}

func TestClockIsReadOncePerInterval(t *testing.T) {
	s := guardAtYield()
	if s.noteBytes(bytesPerClockReading - 1); s.needsClock() {
		t.Error("the guard asks for the clock early")
	}
	if s.noteBytes(1); !s.needsClock() {
		t.Error("the guard does not ask for the clock")
	}
}
