// Package preempt lets the runtime stop a goroutine in the middle of a long loop.
//
// A garbage collection must stop every goroutine. The runtime normally does that
// with a signal, but an enclave has no signals. There it can stop a goroutine only
// at the stack check that begins a function, so every long loop must make a call.
package preempt

// Point lets the runtime stop this goroutine.
//
//go:noinline
func Point() { forceStackCheck() }

// forceStackCheck does nothing. Point calls it because the compiler leaves the
// stack check out of a function that makes no call.
//
//go:noinline
func forceStackCheck() {}

// Interval is the number of quick iterations that a loop may run between two
// calls of [Point].
const Interval = 4096

// Loop is called in iteration i of a loop that makes no other call. It calls
// [Point] once in every [Interval] iterations.
func Loop(i int) {
	if uint(i)%Interval == Interval-1 {
		Point()
	}
}

// Copy is the built-in copy with a call of [Point] after every 64 KiB. If dst and
// src overlap, dst must not start after src.
func Copy(dst, src []byte) int {
	const step = 64 << 10
	n := min(len(dst), len(src))
	done := 0
	for ; n-done > step; done += step {
		copy(dst[done:], src[done:done+step])
		Point()
	}
	copy(dst[done:], src[done:])
	return n
}
