package pool

import (
	"bytes"
	"sync"
	"testing"
	"time"

	"github.com/hashcore/hashcore/internal/testing/hashtest"
)

// panicOf returns the value with which call panics, or nil.
func panicOf(call func()) (value any) {
	defer func() { value = recover() }()
	call()
	return nil
}

// Goroutines that share one hash by mistake get a wrong digest or a panic, as they
// would without a Pool. No other writer may hang, panic or get a wrong digest.
func TestSharedHashHarmsNoOtherWriter(t *testing.T) {
	if hashtest.RaceDetector {
		t.Skip("this test has a data race on purpose")
	}
	_, newHash := laneAlgorithm(t)
	const writes, size = 50, 8 << 10
	eachProcessorCount(t, func(t *testing.T) {
		p, _ := poolWithOneShard()
		shared := p.Wrap(newHash())
		var running sync.WaitGroup
		for i, chunk := range chunksOf(40, size) {
			running.Go(func() {
				if i%4 == 0 {
					for range writes {
						panicOf(func() { shared.Write(chunk[:size-i]) })
					}
					return
				}
				h := p.Wrap(newHash())
				for range writes {
					h.Write(chunk)
				}
				checkSum(t, "a writer with its own hash", h, sumOf(newHash, bytes.Repeat(chunk, writes)))
			})
		}
		done := make(chan struct{})
		go func() {
			running.Wait()
			close(done)
		}()
		select {
		case <-done:
		case <-time.After(time.Minute):
			t.Fatal("some writers are still waiting")
		}
	})
}

// A group recovers from a fault in its batch. That must not stop a panic that was
// under way when a deferred function called Write.
func TestGroupLeavesAnEarlierPanicAlone(t *testing.T) {
	a, newHash := laneAlgorithm(t)
	got := panicOf(func() {
		defer runAndCheck(t, newHash, chunksOf(a.Lanes(), minChunk))
		panic("earlier")
	})
	if got != "earlier" {
		t.Errorf("the panic became %v", got)
	}
}
