package wipe

import "runtime"

// Registers clears the vector registers that Go code can use on amd64 and arm64. A key
// that is left in a register reaches memory with the thread's next signal, however much
// later that is. The kernels clear the registers from 16 up before they return.
func Registers() {
	if runtime.GOARCH == "arm64" {
		copyArray([96]byte{})
		loadGeneralRegisters(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0)
	}
	loadRegisters(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0)
}

// copyArray returns a. On arm64, Go copies an array through the vector registers 16 and
// 17, which therefore hold the end of the last state that was copied.
//
//go:noinline
func copyArray(a [96]byte) [96]byte { return a }

// loadRegisters does nothing, but a call to it must put the arguments into the first
// vector registers: all 16 on arm64, and on amd64 the 15 that are not always zero.
//
//go:noinline
func loadRegisters(_, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _ float64) {}

// loadGeneralRegisters is loadRegisters for the general registers. On arm64 the built-in
// copy moves its bytes through them.
//
//go:noinline
func loadGeneralRegisters(_, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _ uintptr) {}
