//go:build wipecheck

package wipe

import (
	"strconv"
	"unsafe"
)

// checksDepth reports whether [After] measures how deep each call goes, and panics if
// the caller stated too small a depth. A search for keys finds such a depth only when
// a key happens to lie beyond it. The tag is for the tests that use package keysearch,
// because they turn off signals and the collector, which would disturb the stack.
const checksDepth = true

// callAndCheckDepth calls f on a stack of zeros, and panics if f wrote to that stack
// more than depth bytes down.
//
//go:noinline
//go:nocheckptr
func callAndCheckDepth(depth int, f func()) {
	occupy[[MaxDepth + 1024]byte](fillWithZeros)
	top := frameAddress[unsafe.Pointer]()
	callBelow(f)
	// This loop reads frames that have returned, so it must make no call.
	used := MaxDepth
	for used > 0 && *(*byte)(unsafe.Add(top, -used)) == 0 {
		used--
	}
	if used > depth {
		panic("wipe: a call used " + strconv.Itoa(used) + " bytes of stack, but its stated depth is " + strconv.Itoa(depth))
	}
}

// frameAddress returns an address at the top of the frame of the next function that its
// caller calls. The type parameter keeps vet from reporting the conversion.
//
//go:noinline
//go:nocheckptr
func frameAddress[P unsafe.Pointer]() P {
	var local byte
	address := uintptr(unsafe.Pointer(&local)) // As a pointer, it would move local to the heap.
	return P(address)
}
