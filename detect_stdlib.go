//go:build gc && !purego && (!amd64 || hashcore_stdlib)

package hashcore

import (
	"crypto/sha1"
	"runtime"
)

// detect finds the families for which the standard library has assembly. On
// amd64 this file is built only with the hashcore_stdlib tag, which exists so
// that the seam to the standard library can be tested and measured there.
func detect() (f features) {
	switch runtime.GOARCH {
	case "amd64", "arm64", "loong64", "s390x":
		f.stdlibSHA1, f.stdlibSHA256, f.stdlibSHA512 = true, true, true
	case "ppc64", "ppc64le", "riscv64":
		f.stdlibSHA256, f.stdlibSHA512 = true, true
	case "386":
		f.stdlibSHA1, f.stdlibSHA256 = true, true
	case "arm":
		f.stdlibSHA1 = true
	}
	// Under fips140=only the standard SHA-1 refuses all input.
	if _, err := sha1.New().Write(nil); err != nil {
		f.stdlibSHA1 = false
	}
	return f
}
