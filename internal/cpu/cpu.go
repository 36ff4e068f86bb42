// Package cpu detects which processor this is, and which of its features may be used.
package cpu

import "strconv"

// Features is a set of the CPU features that kernels need.
type Features uint32

// The features. A vector feature counts only if the operating system saves its registers.
const (
	SSSE3 Features = 1 << iota
	SSE41
	SHA
	AVX
	AVX2
	BMI1
	BMI2
	AVX512F
	AVX512VL
	AVX512BW
	AVX512DQ

	// Each of these means the Armv8 instructions for one family, and Advanced SIMD.
	ARMSHA1
	ARMSHA256
	ARMSHA512

	// Each of these means that the build has no assembly, and that the standard library
	// can hash the family instead.
	StdlibSHA1
	StdlibSHA256
	StdlibSHA512
)

// AVX512 is the set of all the AVX-512 features above.
const AVX512 = AVX512F | AVX512VL | AVX512BW | AVX512DQ

// Has reports whether f includes all of want.
func (f Features) Has(want Features) bool { return f&want == want }

// A Vendor is a maker of processors.
type Vendor string

// The vendors that have rows in the cost table.
const (
	AMD   Vendor = "AMD"
	Apple Vendor = "Apple"
	Hygon Vendor = "Hygon"
	Intel Vendor = "Intel"
)

// A CPU holds everything that the choice of kernels depends on. In an enclave, all of it
// comes from the untrusted host, except which registers are enabled.
type CPU struct {
	Vendor        Vendor // empty for any other vendor, or if the build cannot ask
	Family, Model int    // on x86, the numbers that Linux shows; otherwise zero
	Features      Features
}

// String returns the vendor, family and model, as far as they are known.
func (c CPU) String() string {
	switch {
	case c.Vendor == "":
		return "unknown"
	case c.Family == 0:
		return string(c.Vendor)
	}
	return string(c.Vendor) + " family " + strconv.Itoa(c.Family) + " model " + strconv.Itoa(c.Model)
}

// when returns f if present is true, and otherwise the empty set.
func when(present bool, f Features) Features {
	if present {
		return f
	}
	return 0
}
