package x86

import "github.com/hashcore/hashcore/asm/spec"

const avx2Features = "cpu.AVX | cpu.AVX2 | cpu.BMI1 | cpu.BMI2"

// AVX2 has a kernel for one message, and a kernel with a lane for each element of a
// vector. Its sixteen registers have no room for a second group of lanes.
func init() {
	const vectorBytes = 32
	register(instructionSet{
		name: "AVX2", reportedAs: "AVX2",
		offers: func(a *spec.Algorithm) []spec.Offer {
			return []spec.Offer{
				{Lanes: 1, Needs: avx2Features, ExtraJobs: []spec.Job{spec.Chains}},
				{Lanes: vectorBytes / a.WordSize, Needs: avx2Features, ExtraJobs: []spec.Job{spec.Chains, spec.Pairs}},
			}
		},
		target: func(spec.Kernel) target { return target{encoding: vex, vectorBytes: vectorBytes} },
		newCompressor: func(k kernel) compressor {
			if k.lanes == 1 {
				return newScalarCompressor(k)
			}
			return newVectorCompressor(k)
		},
	})
}
