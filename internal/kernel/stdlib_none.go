//go:build !gc || purego || (amd64 && !hashcore_stdlib)

package kernel

// In these builds the table never says Stdlib. Leaving the seam out keeps the
// standard hashes that a program does not use out of its binary.
const hasStdlib = false

func stdlibSum(Algorithm, []byte, []byte) { panic("unreachable") }

func stdlibCompress(Algorithm, []byte, *State, []byte, uint64) { panic("unreachable") }
