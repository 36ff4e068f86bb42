//go:build !gc || purego

package cpu

// Detect finds nothing in a build without assembly.
func Detect() CPU { return CPU{} }
