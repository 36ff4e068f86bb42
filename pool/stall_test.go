package pool

import (
	"testing"
	"time"
)

const (
	ms        = time.Millisecond
	testStart = time.Hour // The detector's first reading follows a long idle time.
)

// detectorAtYield returns a detector that has just read the clock before a yield.
func detectorAtYield() *stallDetector {
	d := newStallDetector(0)
	d.noteTime(testStart)
	return &d
}

func TestStallBeginsAPause(t *testing.T) {
	d := detectorAtYield()
	end := testStart + 10*ms
	if !d.noteSlowYield(testStart, end) {
		t.Fatal("a stall began no pause")
	}
	if d.noteSlowYield(testStart, end+20*ms) {
		t.Error("a second writer that met the same stall began another pause")
	}
	if d.noteTime(end + 319*ms); !d.paused() {
		t.Error("the pause ended early")
	}
	if d.noteTime(end + 320*ms); d.paused() {
		t.Error("the pause did not end")
	}
}

func TestPauseIsBounded(t *testing.T) {
	d := detectorAtYield()
	const end = 200 * 365 * 24 * time.Hour // A host may give an enclave any time.
	d.noteSlowYield(testStart, end)
	if got := d.pauseEnd - end; got != maxPause {
		t.Errorf("the pause lasts %v, want %v", got, maxPause)
	}
}

func TestWaitingBehindOtherWritersIsNoStall(t *testing.T) {
	d := detectorAtYield()
	for elapsed := ms; elapsed < 100*ms; elapsed += ms {
		d.noteTime(testStart + elapsed)
	}
	if d.noteSlowYield(testStart, testStart+100*ms) {
		t.Error("a slow yield began a pause, although the shard hashed all the time")
	}
}

func TestSavedTimeCoversOccasionalStalls(t *testing.T) {
	d := detectorAtYield()
	d.noteSharedBytes(1 << 30)
	stalls := 0
	for start := testStart; !d.noteSlowYield(start, start+10*ms); start += 10 * ms {
		stalls++
	}
	if want := int(maxSavedTime / (10 * ms)); stalls != want {
		t.Errorf("the saved time covered %d stalls, want %d", stalls, want)
	}
}

func TestClockIsReadOncePerInterval(t *testing.T) {
	d := detectorAtYield()
	if d.noteBytes(bytesPerClockReading - 1); d.needsClock() {
		t.Error("the detector asks for the clock early")
	}
	if d.noteBytes(1); !d.needsClock() {
		t.Error("the detector does not ask for the clock")
	}
}
