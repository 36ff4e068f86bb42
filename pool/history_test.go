package pool

import "testing"

func TestOnlyAChangeOfWriterIsEvidence(t *testing.T) {
	var h yieldHistory
	h.noteWriter(1)
	h.noteWriter(1)
	if h.suggestsOtherWriters() {
		t.Error("one writer is taken as evidence of others")
	}
	h.noteWriter(3)
	for range yieldsPerWriterChange {
		if !h.suggestsOtherWriters() {
			t.Fatal("the evidence of a second writer ran out early")
		}
		h.noteYield(false)
		h.noteWriter(3)
	}
	if h.suggestsOtherWriters() {
		t.Error("a writer that is left alone goes on yielding")
	}
	h.noteWriter(1)
	if h.forgetWriters(); h.suggestsOtherWriters() {
		t.Error("forgetWriters leaves the evidence")
	}
}

func TestBackoffDoublesUntilAYieldGains(t *testing.T) {
	var h yieldHistory
	bytesAlone := func() (bytes int) {
		for h.backingOff(minChunk) {
			bytes += minChunk
		}
		return bytes
	}
	for failures := range 12 {
		h.noteYield(false)
		if got, want := bytesAlone(), min(minBackoff<<failures, maxBackoff); got != want {
			t.Errorf("after %d failures, %d bytes are hashed alone, want %d", failures+1, got, want)
		}
	}
	h.noteYield(true)
	if got := bytesAlone(); got != 0 {
		t.Errorf("after a gain, %d bytes are hashed alone", got)
	}
	h.noteYield(false)
	if got := bytesAlone(); got != minBackoff {
		t.Errorf("after a gain and a failure, %d bytes are hashed alone, want %d", got, minBackoff)
	}
}
