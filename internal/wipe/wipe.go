// Package wipe clears the stack and the vector registers that a function has used.
//
// Clearing a function's named variables is not enough to remove a key. The compiler
// makes copies that have no name, and a kernel's frame is out of reach once the
// kernel has returned. But all of them lie just below the caller's frame, so a
// function with a large enough array of zeros, called from there, overwrites them.
//
// Callers state how deep to clear. The tests that use package keysearch fail if a key
// is left. With the wipecheck tag, they also fail if any call goes deeper than stated.
//
// # Inlining
//
// A build with a profile may inline any function that allows it. The arrays of an inlined
// function join its caller's frame, and then add to the depth of everything else that this
// caller calls. So every function that runs under [After] and has an array or a large
// struct in its frame is marked go:noinline. The stated depths leave room for the
// variables of the remaining functions.
package wipe

import "runtime"

// MaxDepth is the greatest depth that [After] clears.
const MaxDepth = 40 << 10

// After calls f, and then overwrites with zeros at least depth bytes of stack, from
// the top of f's frame down. It also calls [Registers].
//
// It first grows the stack by that depth. If the stack grew while f was running, Go
// would copy it and leave the old copy as it was.
//
// It is never inlined, because in another package the compiler cannot see that f does not
// escape, and would move f's variables to the heap.
//
//go:noinline
func After(depth int, f func()) {
	if checksDepth {
		afterLarge(MaxDepth, func() { callAndCheckDepth(depth, f) })
		return
	}
	// A frame has a fixed size, so there is a function for each of several sizes.
	switch (depth + 255) / 256 {
	case 0, 1, 2:
		after[[512]byte](f)
	case 3:
		after[[768]byte](f)
	case 4:
		after[[1024]byte](f)
	case 5:
		after[[1280]byte](f)
	case 6:
		after[[1536]byte](f)
	case 7:
		after[[1792]byte](f)
	case 8:
		after[[2048]byte](f)
	case 9:
		after[[2304]byte](f)
	case 10:
		after[[2560]byte](f)
	case 11:
		after[[2816]byte](f)
	case 12:
		after[[3072]byte](f)
	default:
		afterLarge(depth, f)
	}
}

// afterLarge is [After] for a depth of more than 3 KiB.
func afterLarge(depth int, f func()) {
	switch {
	case depth <= 4<<10:
		after[[4 << 10]byte](f)
	case depth <= 5<<10:
		after[[5 << 10]byte](f)
	case depth <= 5<<10+512: // With 6 KiB, a small batch of PBKDF2 would need a stack of 32 KiB.
		after[[5<<10 + 512]byte](f)
	case depth <= 6<<10:
		after[[6 << 10]byte](f)
	case depth <= 8<<10:
		after[[8 << 10]byte](f)
	case depth <= 11<<10:
		after[[11 << 10]byte](f)
	case depth <= 14<<10:
		after[[14 << 10]byte](f)
	case depth <= 16<<10:
		after[[16 << 10]byte](f)
	case depth <= 20<<10:
		after[[20 << 10]byte](f)
	case depth <= 28<<10:
		after[[28 << 10]byte](f)
	default:
		after[[MaxDepth]byte](f)
	}
}

// Reserve grows the stack enough for a MAC of one message on an assembly kernel, with any
// call of [After] in it. It is for a caller that keeps a key in a local variable and clears
// that variable itself.
func Reserve() {
	if checksDepth { // After then needs more than MaxDepth for every call.
		occupy[[MaxDepth + 4<<10]byte](onlyGrow)
	}
	occupy[[4 << 10]byte](onlyGrow)
}

// Grow grows the stack until it has room for the array type Frame. It clears nothing.
func Grow[Frame any]() { occupy[Frame](onlyGrow) }

// after is [After] for a depth that is the size of the array type Frame.
func after[Frame any](f func()) {
	occupy[Frame](onlyGrow)
	callBelow(f)
	occupy[Frame](fillWithZeros)
	Registers()
}

// callBelow calls f. If the compiler inlines f, then f's variables join this frame,
// which is cleared, and not the frame of the caller, which is not.
//
//go:noinline
func callBelow(f func()) { f() }

// An action says what occupy does with its frame.
type action bool

const (
	onlyGrow      action = false
	fillWithZeros action = true
)

// occupy has a local variable of the array type Frame, so every call grows the stack to hold
// one. Only with fillWithZeros does it also write to that variable.
//
//go:noinline
func occupy[Frame any](what action) {
	if what == fillWithZeros {
		var zeros Frame
		runtime.KeepAlive(&zeros)
	}
}
