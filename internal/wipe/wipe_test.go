package wipe_test

import (
	"fmt"
	"runtime"
	"testing"

	"github.com/hashcore/hashcore/internal/testing/keysearch"
	"github.com/hashcore/hashcore/internal/wipe"
)

// fillStack leaves a copy of key in each of the given number of nested frames, which
// take between 128 and 256 bytes each.
//
//go:noinline
func fillStack(key []byte, frames int) {
	var frame [128]byte
	copy(frame[:], key)
	if frames > 1 {
		fillStack(key, frames-1)
	}
	runtime.KeepAlive(&frame)
}

// call returns a call that fills some frames with a key and clears depth bytes.
func call(frames, depth int) keysearch.Call {
	return keysearch.Call{
		Name: fmt.Sprintf("clearing %d bytes after %d frames", depth, frames),
		Run: func(s *keysearch.Secrets) {
			key := s.Key(0, 128)
			wipe.After(depth, func() { fillStack(key, frames) })
		},
		Values: func(s *keysearch.Secrets) []keysearch.Value {
			return []keysearch.Value{{Name: "key", Bytes: s.Key(0, 128)}}
		},
	}
}

func TestAfterClearsTheStack(t *testing.T) {
	if !keysearch.Ready(t) {
		return
	}
	var calls []keysearch.Call
	for depth := 512; depth <= wipe.MaxDepth; depth += max(256, depth/8) {
		calls = append(calls, call(depth/200, depth))
	}
	keysearch.Check(t, calls...)

	if found := keysearch.Search(t, keysearch.GrownStack, call(16, 1024)); len(found) == 0 {
		t.Error("the search found nothing although the depth was too small")
	}
}

func TestAfterDoesNotAllocate(t *testing.T) {
	calls := 0
	for _, depth := range []int{0, 5000, wipe.MaxDepth} {
		if n := testing.AllocsPerRun(1, func() { wipe.After(depth, func() { calls++ }) }); n != 0 {
			t.Errorf("depth %d: %v allocations", depth, n)
		}
	}
	if calls != 6 {
		t.Errorf("f ran %d times, want 6", calls)
	}
}

func BenchmarkAfter(b *testing.B) {
	for _, depth := range []int{512, 1024, 1536, 2048, 4096, 14 << 10} {
		b.Run(fmt.Sprint(depth), func(b *testing.B) {
			for range b.N {
				wipe.After(depth, func() {})
			}
		})
	}
}
