// Command asm generates hashcore's assembly and round constants. Run it with
// "go generate ./..." from the root of the repository.
//
// A kernel is an algorithm (algorithm.go; its rounds are in sha1.go and sha2.go),
// a core that compresses blocks of it (core_*.go) and a driver that moves data
// through that core (driver_*.go). This file lists the combinations.
package main

import (
	"flag"
	"log"

	. "github.com/mmcloughlin/avo/build"
)

// A variant is the core that a kernel uses for up to so many lanes.
type variant struct {
	lanes int
	core  func() core
}

func shaniKernels(a *algorithm, ops shaniOps) {
	var widths []variant
	for n := 1; n <= 4; n++ {
		widths = append(widths, variant{n, func() core { return newSHANI(a, ops, n) }})
	}
	streamKernel(a, "SHANI", widths[0])
	lanesKernel(a, "SHANI", widths)
	lockstepKernel(a, "SHANI", widths[1:])
	padsKernel(a, "SHANI", widths[1])
	macKernel(a, "SHANI", widths[0])
	chainsKernel(a, "SHANI", widths)
	if a == sha256 {
		pairsKernel(a, "SHANI", widths[3])
	}
}

func avx2Kernels(a *algorithm, one scalarRounds, many vectorRounds) {
	vex = true
	widths := []variant{
		{1, func() core { return newScalar(a, one) }},
		{vectorBytes / a.wordSize, func() core { return newVector(a, many) }},
	}
	streamKernel(a, "AVX2", widths[0])
	lanesKernel(a, "AVX2", widths)
	lockstepKernel(a, "AVX2", widths[1:])
	chainsKernel(a, "AVX2", widths)
	if a == sha256 {
		pairsKernel(a, "AVX2", widths[1])
	}
}

func main() {
	unit := flag.String("unit", "", "what to generate")
	flag.Parse()
	if *unit == "constants" {
		if err := writeConstants(flag.Arg(0)); err != nil {
			log.Fatal(err)
		}
		return
	}

	Package("../internal/kernel/layout.go")
	ConstraintExpr("amd64,gc,!purego,!noasm")
	switch *unit {
	case "cpuid":
		cpuidStubs()
	case "sha1-shani":
		shaniKernels(sha1, sha1NI{})
	case "sha256-shani":
		shaniKernels(sha256, sha256NI{})
	case "sha1-avx2":
		avx2Kernels(sha1, sha1Scalar, sha1Vector)
	case "sha256-avx2":
		avx2Kernels(sha256, sha2Scalar, sha2Vector)
	case "sha512-avx2":
		avx2Kernels(sha512, sha2Scalar, sha2Vector)
	default:
		log.Fatalf("unknown unit %q", *unit)
	}
	Generate()
}
