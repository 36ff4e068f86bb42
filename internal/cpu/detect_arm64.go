//go:build gc && !purego && !noasm

package cpu

import (
	"runtime"

	"golang.org/x/sys/cpu"
)

// Detect returns the features that the operating system reports through x/sys/cpu, which
// applies GODEBUG.
//
// That package reports no vendor or model, so the vendor is known only on Apple's own
// systems. There x/sys/cpu assumes SHA-1 and SHA-256. On Windows one flag covers both, and
// SHA-512 counts as absent on releases that have no flag for it.
func Detect() (c CPU) {
	if runtime.GOOS == "darwin" || runtime.GOOS == "ios" {
		c.Vendor = Apple
	}
	has := cpu.ARM64
	c.Features = when(has.HasASIMD, when(has.HasSHA1, ARMSHA1)|when(has.HasSHA2, ARMSHA256)|when(has.HasSHA512, ARMSHA512))
	return c
}
