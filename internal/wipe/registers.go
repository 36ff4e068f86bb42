package wipe

// Registers clears the vector registers that Go code can use on amd64 and arm64. A key
// that is left in a register reaches memory with the thread's next signal, however much
// later that is. The kernels clear the registers from 16 up before they return.
func Registers() { loadRegisters(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0) }

// loadRegisters does nothing, but a call to it must put the arguments into the first
// vector registers: all 16 on arm64, and on amd64 the 15 that are not always zero.
//
//go:noinline
func loadRegisters(_, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _ float64) {}
