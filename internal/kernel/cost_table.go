package kernel

import "slices"

// rows is the cost table. Of the rows that apply to a CPU, the first one counts.
// "go run ./bench/calibrate" prints the measured costs for the CPU that it runs on.
//
// An estimate comes from a related CPU, from the figure that its comment names, or else
// from the kernel's instruction counts and the published timings of the CPU. The last row
// applies to every CPU, and must have a cost for every kernel.
var rows = slices.Concat(amdRows, intelRows, armRows, []row{{
	name: "other",
	estimated: Costs{
		SHA1Portable: {60, 700}, SHA256Portable: {60, 1200}, SHA512Portable: {60, 1600},
		SHA1Stdlib: {200, 130}, SHA256Stdlib: {200, 150}, SHA512Stdlib: {200, 600},

		SHA1SHANIx1: {15, 125}, SHA1SHANIx2: {30, 225}, SHA1SHANIx3: {45, 345}, SHA1SHANIx4: {60, 470},
		SHA1SHANIAVX512x1: {15, 140}, SHA1SHANIAVX512x2: {60, 280},
		SHA1AVX2x1: {40, 260}, SHA1AVX2x8: {220, 640}, SHA1AVX512x8: {190, 420}, SHA1AVX512x16: {400, 620},
		SHA256SHANIx1: {15, 145}, SHA256SHANIx2: {30, 275}, SHA256SHANIx3: {45, 490}, SHA256SHANIx4: {60, 700},
		SHA256SHANIAVXx1: {48, 180}, SHA256SHANIAVXx2: {54, 360}, SHA256SHANIAVX512x1: {48, 180}, SHA256SHANIAVX512x2: {54, 360},
		SHA256AVX2x1: {40, 500}, SHA256AVX2x8: {220, 1400}, SHA256AVX512x1: {66, 560}, SHA256AVX512x8: {190, 760}, SHA256AVX512x16: {400, 1100},
		SHA512AVX2x1: {40, 670}, SHA512AVX2x4: {120, 1750},
		SHA512AVX512x1: {73, 690}, SHA512AVX512x4: {84, 930}, SHA512AVX512x8: {190, 1420},

		// Two groups of lanes cost more than twice as much as one group here, so that only a
		// CPU whose own row lists these kernels uses them.
		SHA1AVX512x32: {800, 1400}, SHA256AVX512x32: {800, 2400}, SHA512AVX512x16: {400, 3100},

		// These are for Neoverse, where one pipeline takes a SHA instruction in every cycle.
		SHA1ARMSHAx1: {10, 90}, SHA1ARMSHAx2: {20, 150},
		SHA256ARMSHAx1: {10, 90}, SHA256ARMSHAx2: {20, 120},
		SHA512ARMSHAx1: {15, 260}, SHA512ARMSHAx2: {30, 440},
	},
}})
