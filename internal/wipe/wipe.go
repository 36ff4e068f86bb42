// Package wipe clears the stack and the vector registers that a function has used.
//
// Clearing a function's named variables is not enough to remove a key. The compiler
// makes copies that have no name, and a kernel's frame is out of reach once the
// kernel has returned. But all of them lie just below the caller's frame, so a
// function with a large enough array of zeros, called from there, overwrites them.
//
// Callers state how deep to clear. The tests that use package keysearch fail if a key
// is left. With the wipecheck tag, they also fail if any call goes deeper than stated.
package wipe

import "runtime"

// MaxDepth is the greatest depth that [After] clears.
const MaxDepth = 40 << 10

// After calls f, and then overwrites with zeros at least depth bytes of stack, from
// the top of f's frame down. It also calls [Registers].
//
// It first grows the stack by that depth. If the stack grew while f was running, Go
// would copy it and leave the old copy as it was.
func After(depth int, f func()) {
	if checksDepth {
		afterLarge(MaxDepth, func() { callAndCheckDepth(depth, f) })
		return
	}
	// A frame has a fixed size, so there is a function for each of several sizes.
	// The compiler clears an array of up to 1 KiB with plain stores, and a larger
	// one with an instruction that is slow to start. So small frames have several arrays.
	switch (depth + 255) / 256 {
	case 0, 1, 2:
		after[[512]byte, none, none](f)
	case 3:
		after[[768]byte, none, none](f)
	case 4:
		after[kib, none, none](f)
	case 5:
		after[kib, [256]byte, none](f)
	case 6:
		after[kib, [512]byte, none](f)
	case 7:
		after[kib, [768]byte, none](f)
	case 8:
		after[kib, kib, none](f)
	case 9:
		after[kib, kib, [256]byte](f)
	case 10:
		after[kib, kib, [512]byte](f)
	case 11:
		after[kib, kib, [768]byte](f)
	case 12:
		after[kib, kib, kib](f)
	default:
		afterLarge(depth, f)
	}
}

type (
	kib  = [1 << 10]byte
	none = struct{}
)

// afterLarge is [After] for a depth of more than 3 KiB.
func afterLarge(depth int, f func()) {
	switch {
	case depth <= 4<<10:
		after[[4]kib, none, none](f)
	case depth <= 5<<10:
		after[[5]kib, none, none](f)
	case depth <= 5<<10+512: // With 6 KiB, a small batch of PBKDF2 would need a stack of 32 KiB.
		after[[5]kib, [512]byte, none](f)
	case depth <= 6<<10:
		after[[6]kib, none, none](f)
	case depth <= 8<<10:
		after[[8]kib, none, none](f)
	case depth <= 11<<10:
		after[[11]kib, none, none](f)
	case depth <= 14<<10:
		after[[14]kib, none, none](f)
	case depth <= 16<<10:
		after[[16]kib, none, none](f)
	case depth <= 20<<10:
		after[[20]kib, none, none](f)
	case depth <= 28<<10:
		after[[28]kib, none, none](f)
	default:
		after[[MaxDepth]byte, none, none](f)
	}
}

// Reserve grows the stack enough for a MAC of one message on an assembly kernel. It is
// for a caller that keeps a key in a local variable and clears that variable itself.
func Reserve() { occupy[[3]kib, none, none](onlyGrow) }

// after is [After] for a depth that is the sum of the sizes of three array types.
func after[A, B, C any](f func()) {
	occupy[A, B, C](onlyGrow)
	f()
	occupy[A, B, C](fillWithZeros)
	Registers()
}

// An action says what occupy does with its frame.
type action bool

const (
	onlyGrow      action = false
	fillWithZeros action = true
)

// occupy has an A, a B and a C in its frame, so a call grows the stack to hold them.
//
//go:noinline
func occupy[A, B, C any](what action) {
	if what == fillWithZeros {
		var a A
		var b B
		var c C
		runtime.KeepAlive(&a)
		runtime.KeepAlive(&b)
		runtime.KeepAlive(&c)
	}
}
