package x86

import "github.com/hashcore/hashcore/asm/spec"

const avx512Features = avx2Features + " | cpu.AVX512F | cpu.AVX512VL | cpu.AVX512BW | cpu.AVX512DQ"

// AVX-512 has a kernel for one SHA-2 message, and three vector kernels: one group of
// lanes in 256-bit vectors, and one or two groups in 512-bit vectors.
func init() {
	register(instructionSet{
		name: "AVX512", reportedAs: "AVX512",
		offers: func(a *spec.Algorithm) (offers []spec.Offer) {
			if a != spec.SHA1 {
				offers = append(offers, spec.Offer{Lanes: 1, Needs: avx512Features, ExtraJobs: []spec.Job{spec.Chains}})
			}
			for _, bytes := range []int{32, 64, 2 * 64} {
				offers = append(offers, spec.Offer{Lanes: bytes / a.WordSize, Needs: avx512Features, ExtraJobs: []spec.Job{spec.Chains, spec.Pairs}})
			}
			return offers
		},
		target: func(k spec.Kernel) target {
			if k.Lanes*k.WordSize <= 32 {
				return target{encoding: evex, vectorBytes: 32}
			}
			return target{encoding: evex, vectorBytes: 64}
		},
		newCompressor: func(k kernel) compressor {
			if k.lanes == 1 {
				return newPackedCompressor(k)
			}
			return newVectorCompressor(k)
		},
	})
}
