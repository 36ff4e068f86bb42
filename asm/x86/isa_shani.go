package x86

import (
	"slices"

	"github.com/hashcore/hashcore/asm/spec"
)

// The SHA extensions come in three variants. The first needs no AVX. The other two
// compute part of the message schedule in 128-bit AVX or AVX-512, which is faster on
// Ice Lake. None uses wider vectors: both Intel and AMD CPUs then stall at every
// change between those and the SHA instructions, which have only legacy encodings.
func init() {
	const features = "cpu.SHA | cpu.SSSE3 | cpu.SSE41"
	registerSHANI("SHANI", features, legacy, 4, spec.SHA1, spec.SHA256)
	registerSHANI("SHANIAVX", features+" | cpu.AVX", vex, 2, spec.SHA256)
	registerSHANI("SHANIAVX512", features+" | "+avx512Features, evex, 2, spec.SHA1, spec.SHA256)
}

// registerSHANI registers one variant, with kernels of 1 to maxLanes lanes for each of
// the algorithms. schedule is the encoding in which it computes the message schedule.
func registerSHANI(name, needs string, schedule encoding, maxLanes int, algorithms ...*spec.Algorithm) {
	register(instructionSet{
		name: name, reportedAs: "SHANI",
		offers: func(a *spec.Algorithm) (offers []spec.Offer) {
			for lanes := 1; lanes <= maxLanes && slices.Contains(algorithms, a); lanes++ {
				jobs := []spec.Job{spec.Chains, spec.Pairs}
				switch lanes {
				case 1:
					jobs = append(jobs, spec.MAC)
				case 2:
					jobs = append(jobs, spec.Pads)
				}
				offers = append(offers, spec.Offer{Lanes: lanes, Needs: needs, ExtraJobs: jobs})
			}
			return offers
		},
		target: func(spec.Kernel) target {
			return target{encoding: legacy, vectorBytes: rowSize, scheduleEncoding: schedule}
		},
		newCompressor: newSHANICompressor,
	})
}
