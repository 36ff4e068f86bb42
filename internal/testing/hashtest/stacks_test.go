package hashtest

import "testing"

func TestStartedByCallerCountsOnlyTheCallersGoroutines(t *testing.T) {
	if started := StartedByCaller(); len(started) != 0 {
		t.Fatalf("before any go statement, it finds %q", started)
	}
	const count = 1000 // Their traces do not fit in the first buffer.
	for range count {
		go func() { <-t.Context().Done() }()
	}
	if got := len(StartedByCaller()); got != count {
		t.Errorf("it finds %d goroutines, want %d", got, count)
	}
	t.Run("on another goroutine", func(t *testing.T) {
		if got := len(StartedByCaller()); got != 0 {
			t.Errorf("it finds %d goroutines, want none", got)
		}
	})
}
