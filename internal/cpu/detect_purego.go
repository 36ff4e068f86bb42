//go:build !gc || purego

package cpu

// Detect returns a CPU without features, because this build has only the portable kernels.
func Detect() CPU { return CPU{} }
