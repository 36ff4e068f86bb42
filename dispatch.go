// Package hashcore shows the dispatch table: the kernel that each hash family
// runs on in this process. The hashes themselves are in the packages sha1,
// sha256, sha512, hmac, hkdf and pbkdf2, which replace their namesakes under
// crypto/, and in merkle and treehash. Package pool speeds up servers that hash many
// streams, queue one goroutine's messages, filehash many files, and verified one large
// file that must have a known digest.
//
// A kernel is one implementation of a hash's compression function. Some kernels hash
// several messages at once, each in a lane of its own.
//
// The table is filled once, at start-up, from the CPU's features and a table of
// what each kernel costs there. It is only read afterwards, so threads that hash
// share no cache line that anyone writes.
//
// The GODEBUG settings cpu.sha=off, cpu.avx512f=off, cpu.avx2=off, cpu.avx=off,
// cpu.bmi2=off and cpu.all=off each keep hashcore from using a feature.
package hashcore

import (
	"crypto"

	"github.com/hashcore/hashcore/internal/cpu"
	"github.com/hashcore/hashcore/internal/kernel"
)

// Enclave reports whether the program was built with the enclave tag.
const Enclave bool = cpu.Enclave

// A Kernel names an implementation of a compression function.
type Kernel uint8

// These are the kernels, named by the instructions that they use.
const (
	Portable = Kernel(kernel.Portable) // plain Go
	AVX2     = Kernel(kernel.AVX2)     // AVX2 with BMI1 and BMI2
	SHANI    = Kernel(kernel.SHANI)    // the x86 SHA extensions
	Stdlib   = Kernel(kernel.Stdlib)   // the standard library's kernels, where hashcore has none
	AVX512   = Kernel(kernel.AVX512)   // AVX-512 F, VL, BW and DQ
	ARMSHA   = Kernel(kernel.ARMSHA)   // the Armv8 SHA instructions
)

// String returns "portable", "avx2", "sha-ni", "stdlib", "avx512" or "arm-sha".
func (k Kernel) String() string { return kernel.ISA(k).String() }

// A Table gives the kernel for each family. SHA256 covers SHA-224 too, and
// SHA512 covers SHA-384, SHA-512/224 and SHA-512/256.
type Table struct {
	SHA1, SHA256, SHA512                Kernel // for one message
	SHA1Batch, SHA256Batch, SHA512Batch Kernel // for enough messages to fill every lane
}

// Active returns the table that this process uses.
func Active() Table {
	of := func(a kernel.Algorithm) (one, many Kernel) {
		plan := a.Plan()
		return Kernel(plan.Stream.Info().ISA), Kernel(plan.Bulk.Info().ISA)
	}
	var t Table
	t.SHA1, t.SHA1Batch = of(kernel.SHA1)
	t.SHA256, t.SHA256Batch = of(kernel.SHA256)
	t.SHA512, t.SHA512Batch = of(kernel.SHA512)
	return t
}

// Lanes returns how many messages of h this CPU hashes at once. A batch gains most
// when it has a multiple of that many messages, of similar lengths. Lanes returns 1
// if batches gain nothing here, or if h is not SHA-1 or one of the SHA-2 hashes.
func Lanes(h crypto.Hash) int {
	a, ok := kernel.ForHash(h)
	if !ok {
		return 1
	}
	return a.Lanes()
}
