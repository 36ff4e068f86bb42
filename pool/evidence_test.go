package pool

import "testing"

func TestOnlyAChangeOfWriterIsEvidence(t *testing.T) {
	var e evidence
	e.noteWriter(1)
	e.noteWriter(1)
	if e.suggestsOtherWriters() {
		t.Error("one writer is taken as evidence of others")
	}
	e.noteWriter(3)
	for range yieldsPerSighting {
		if !e.suggestsOtherWriters() {
			t.Fatal("the evidence of a second writer ran out early")
		}
		e.noteYield(false)
		e.noteWriter(3)
	}
	if e.suggestsOtherWriters() {
		t.Error("a writer that is left alone goes on yielding")
	}
	e.noteWriter(1)
	if e.forget(); e.suggestsOtherWriters() {
		t.Error("forget leaves the evidence")
	}
}

func TestBackoffDoublesUntilAYieldGains(t *testing.T) {
	var e evidence
	bytesAlone := func() (bytes int) {
		for e.backingOff(minChunk) {
			bytes += minChunk
		}
		return bytes
	}
	for failures := range 12 {
		e.noteYield(false)
		if got, want := bytesAlone(), min(minBackoff<<failures, maxBackoff); got != want {
			t.Errorf("after %d failures, %d bytes are hashed alone, want %d", failures+1, got, want)
		}
	}
	e.noteYield(true)
	if got := bytesAlone(); got != 0 {
		t.Errorf("after a gain, %d bytes are hashed alone", got)
	}
	e.noteYield(false)
	if got := bytesAlone(); got != minBackoff {
		t.Errorf("after a gain and a failure, %d bytes are hashed alone, want %d", got, minBackoff)
	}
}
