package digest

import (
	"slices"
	"unsafe"

	"github.com/hashcore/hashcore/internal/preempt"
)

// Extend returns b with n more bytes, and those bytes. Unlike append it leaves the
// contents of b's spare capacity alone, because the input of the call may lie there.
func Extend(b []byte, n int) (all, added []byte) {
	if n > cap(b)-len(b) {
		b = grow(b, n)
	}
	all = b[:len(b)+n]
	return all, all[len(b):]
}

// grow returns a copy of b with room for n more bytes. For a large slice it does not
// use append, which clears and copies without letting the runtime stop the goroutine.
func grow(b []byte, n int) []byte {
	const large = 256 << 10
	if len(b)+n <= large {
		return slices.Grow(b, n)
	}
	bigger := make([]byte, len(b), max(len(b)+n, cap(b)+cap(b)/2))
	preempt.Copy(bigger, b)
	return bigger
}

// Go offers the views and the address comparisons below only through unsafe.

// Flatten returns the memory of digests as a slice of bytes.
func Flatten[D [20]byte | [28]byte | [32]byte | [48]byte | [64]byte](digests []D) []byte {
	var d D
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(digests))), len(digests)*len(d))
}

// StringBytes returns the memory of s as a slice, which must not be written to.
func StringBytes(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }

// Overlaps reports whether a and b share any memory.
func Overlaps(a, b []byte) bool {
	// The last byte of b must lie between the first of a and len(b)-1 bytes past its last.
	return uintptr(Offset(a, b)+len(b)-1) < uintptr(len(a)+len(b)-1) && len(a) > 0 && len(b) > 0
}

// Offset returns the distance in bytes from the start of a to the start of b.
func Offset(a, b []byte) int {
	return int(uintptr(unsafe.Pointer(unsafe.SliceData(b))) - uintptr(unsafe.Pointer(unsafe.SliceData(a))))
}
