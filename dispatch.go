// Package hashcore holds the dispatch table: the kernel that each hash family
// runs on in this process. The hashes themselves are in the packages sha1,
// sha256, sha512, hmac, hkdf and pbkdf2, which replace their namesakes under
// crypto/.
//
// The table is filled once, while this package is initialised, and is only read
// afterwards. So threads that hash share no cache line that anyone writes.
//
// The GODEBUG settings cpu.sha=off, cpu.avx2=off, cpu.avx=off, cpu.bmi2=off and
// cpu.all=off each take a feature out of the choice.
package hashcore

import "strconv"

// A Kernel names an implementation of a compression function.
type Kernel uint8

// The kernels.
const (
	Portable Kernel = iota // plain Go
	AVX2                   // AVX2 with BMI1 and BMI2
	SHANI                  // the x86 SHA extensions
	Stdlib                 // the standard library's hardware kernels, off amd64
)

// String returns "portable", "avx2", "sha-ni" or "stdlib".
func (k Kernel) String() string {
	switch k {
	case Portable:
		return "portable"
	case AVX2:
		return "avx2"
	case SHANI:
		return "sha-ni"
	case Stdlib:
		return "stdlib"
	}
	return "Kernel(" + strconv.Itoa(int(k)) + ")"
}

// A Table gives the kernel for each family. SHA256 covers SHA-224 too, and
// SHA512 covers SHA-384, SHA-512/224 and SHA-512/256.
type Table struct {
	SHA1, SHA256, SHA512                Kernel // one message
	SHA1Batch, SHA256Batch, SHA512Batch Kernel // many messages
}

// active holds names and not functions, because a call through a func value
// would move the caller's buffers to the heap.
var active = choose(detect())

// Active returns the table that this process uses.
func Active() Table { return active }

// choose is a pure function, so that every combination of features is testable.
func choose(f features) Table {
	best := func(hasSHANI, inStdlib bool) Kernel {
		switch {
		case inStdlib:
			return Stdlib
		case hasSHANI && f.canSHANI():
			return SHANI
		case f.canAVX2():
			return AVX2
		}
		return Portable
	}
	sha1 := best(true, f.stdlibSHA1)
	sha256 := best(true, f.stdlibSHA256)
	sha512 := best(false, f.stdlibSHA512)
	return Table{sha1, sha256, sha512, sha1, sha256, sha512}
}
