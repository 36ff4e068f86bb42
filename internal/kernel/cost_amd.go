package kernel

import "github.com/hashcore/hashcore/internal/cpu"

// amdRows are the rows of the cost table for AMD's CPUs, and for Hygon's, which derive
// from Zen 1.
//
// Each pair of numbers is a [Cost]: the cycles for a call, and for one block in every lane.
// A kernel that a row leaves out has its cost in the vendor's last row, or in the table's.
var amdRows = []row{{
	name: "Zen 1", vendor: cpu.AMD,
	models:    []modelRange{{0x17, 0x0, 0x2f}, {0x17, 0x50, 0x5f}},
	estimated: zen1,
}, {
	name: "Hygon", vendor: cpu.Hygon,
	estimated: zen1,
}, {
	name: "Zen 2", vendor: cpu.AMD,
	models: []modelRange{{0x17, 0x30, 0x4f}, {0x17, 0x60, 0xff}},
	estimated: Costs{
		SHA1SHANIx1: {15, 125}, SHA1SHANIx2: {30, 150}, SHA1SHANIx3: {45, 225}, SHA1SHANIx4: {60, 300},
		SHA1AVX2x1: {40, 230}, SHA1AVX2x8: {220, 620},
		SHA256SHANIx1: {15, 130}, SHA256SHANIx2: {30, 170}, SHA256SHANIx3: {45, 250}, SHA256SHANIx4: {60, 335},
		SHA256AVX2x1: {40, 480}, SHA256AVX2x8: {220, 1400},
		SHA512AVX2x1: {40, 620}, SHA512AVX2x4: {120, 1750},
	},
}, {
	name: "Zen 3", vendor: cpu.AMD,
	models: []modelRange{{0x19, 0x0, 0xf}, {0x19, 0x20, 0x5f}},
	measured: Costs{
		SHA1SHANIx1: {0, 121}, SHA1SHANIx2: {0, 132}, SHA1SHANIx3: {60, 145}, SHA1SHANIx4: {67, 178},
		SHA1AVX2x1: {54, 198}, SHA1AVX2x8: {167, 435},
		SHA256SHANIx1: {0, 129}, SHA256SHANIx2: {27, 129}, SHA256SHANIx3: {58, 168}, SHA256SHANIx4: {70, 220},
		SHA256SHANIAVXx1: {4, 129}, SHA256SHANIAVXx2: {35, 183},
		SHA256AVX2x1: {53, 418}, SHA256AVX2x8: {191, 970},
		SHA512AVX2x1: {64, 519}, SHA512AVX2x4: {202, 1185},
	},
}, {
	name: "Zen 4", vendor: cpu.AMD,
	models: []modelRange{{0x19, 0x10, 0x1f}, {0x19, 0x60, 0xaf}},
	measured: Costs{
		SHA1SHANIx1: {0, 120}, SHA1SHANIx2: {0, 141}, SHA1SHANIx3: {37, 150}, SHA1SHANIx4: {51, 178},
		SHA1SHANIAVX512x1: {0, 121}, SHA1SHANIAVX512x2: {12, 158},
		SHA1AVX2x1: {71, 184}, SHA1AVX2x8: {182, 438},
		SHA1AVX512x8: {176, 284}, SHA1AVX512x16: {310, 544}, SHA1AVX512x32: {630, 1054},
		SHA256SHANIx1: {0, 129}, SHA256SHANIx2: {21, 130}, SHA256SHANIx3: {53, 161}, SHA256SHANIx4: {70, 207},
		SHA256SHANIAVXx1: {0, 129}, SHA256SHANIAVXx2: {31, 173},
		SHA256SHANIAVX512x1: {0, 131}, SHA256SHANIAVX512x2: {31, 141},
		SHA256AVX2x1: {57, 412}, SHA256AVX2x8: {159, 969},
		SHA256AVX512x1: {34, 430}, SHA256AVX512x8: {165, 535}, SHA256AVX512x16: {373, 1034}, SHA256AVX512x32: {588, 1981},
		SHA512AVX2x1: {60, 521}, SHA512AVX2x4: {111, 1189},
		SHA512AVX512x1: {35, 539}, SHA512AVX512x4: {98, 658}, SHA512AVX512x8: {234, 1274}, SHA512AVX512x16: {419, 2451},
	},
}, {
	name: "Zen 5", vendor: cpu.AMD,
	models:   []modelRange{{0x1a, 0x0, 0x1f}, {0x1a, 0x40, 0x4f}, {0x1a, 0x70, 0x7f}},
	measured: zen5,
}, {
	// Strix Point and Krackan run a 512-bit instruction as two halves, as Zen 4 does, so
	// their 512-bit kernels have its costs.
	name: "Zen 5 with 256-bit units", vendor: cpu.AMD,
	models: []modelRange{{0x1a, 0x20, 0x3f}, {0x1a, 0x60, 0x6f}},
	estimated: zen5.with(Costs{
		SHA1AVX512x16: {310, 544}, SHA1AVX512x32: {630, 1054},
		SHA256AVX512x16: {373, 1034}, SHA256AVX512x32: {588, 1981},
		SHA512AVX512x8: {234, 1274}, SHA512AVX512x16: {419, 2451},
	}),
}, {
	// The width of the vector units is not known for each of these models. The 512-bit costs
	// lie between those of the two rows above, so a wrong guess either way loses little.
	name: "other Zen 5, and Zen 6", vendor: cpu.AMD,
	models: []modelRange{{0x1a, 0x50, 0x5f}, {0x1a, 0x80, 0xaf}, {0x1a, 0xc0, 0xef}},
	estimated: zen5.with(Costs{
		SHA1AVX512x16: {285, 460}, SHA1AVX512x32: {570, 820},
		SHA256AVX512x16: {315, 870}, SHA256AVX512x32: {630, 1550},
		SHA512AVX512x8: {167, 1060}, SHA512AVX512x16: {334, 1900},
	}),
}, {
	// Every Zen gains from two SHA-NI lanes, but only some gain from more.
	name: "other AMD", vendor: cpu.AMD,
	estimated: Costs{
		SHA1SHANIx1: {15, 125}, SHA1SHANIx2: {30, 150}, SHA1SHANIx3: {45, 225}, SHA1SHANIx4: {60, 300},
		SHA1AVX2x1: {40, 200}, SHA1AVX2x8: {220, 640}, SHA1AVX512x8: {190, 400}, SHA1AVX512x16: {400, 570},
		SHA256SHANIx1: {15, 130}, SHA256SHANIx2: {30, 170}, SHA256SHANIx3: {45, 255}, SHA256SHANIx4: {60, 340},
		SHA256AVX2x1: {40, 430}, SHA256AVX2x8: {220, 1400}, SHA256AVX512x1: {66, 560}, SHA256AVX512x8: {190, 730}, SHA256AVX512x16: {400, 1000},
		SHA512AVX2x1: {40, 540}, SHA512AVX2x4: {120, 1400},
		SHA512AVX512x1: {73, 690}, SHA512AVX512x4: {84, 930}, SHA512AVX512x8: {190, 1220},
	},
}}

// zen1 has estimates for a CPU that runs AVX2 as two halves, and has one unit for vector
// shifts. Full AVX2 lanes there are only as fast as a loop on SHA-NI. The authors of
// Linux's two-lane SHA-256 measured a gain of 84% on this CPU.
var zen1 = Costs{
	SHA1SHANIx1: {15, 125}, SHA1SHANIx2: {30, 150}, SHA1SHANIx3: {45, 225}, SHA1SHANIx4: {60, 300},
	SHA1AVX2x1: {40, 260}, SHA1AVX2x8: {330, 1000},
	SHA256SHANIx1: {15, 130}, SHA256SHANIx2: {30, 141}, SHA256SHANIx3: {45, 250}, SHA256SHANIx4: {60, 335},
	SHA256AVX2x1: {40, 520}, SHA256AVX2x8: {330, 2500},
	SHA512AVX2x1: {40, 700}, SHA512AVX2x4: {200, 2900},
}

// zen5 was measured on an EPYC, whose vector units have 512 bits.
var zen5 = Costs{
	SHA1SHANIx1: {0, 121}, SHA1SHANIx2: {0, 136}, SHA1SHANIx3: {8, 151}, SHA1SHANIx4: {24, 173},
	SHA1SHANIAVX512x1: {2, 125}, SHA1SHANIAVX512x2: {14, 166},
	SHA1AVX2x1: {53, 173}, SHA1AVX2x8: {134, 520},
	SHA1AVX512x8: {138, 334}, SHA1AVX512x16: {281, 355}, SHA1AVX512x32: {509, 572},
	SHA256SHANIx1: {0, 128}, SHA256SHANIx2: {0, 159}, SHA256SHANIx3: {0, 216}, SHA256SHANIx4: {1, 272},
	SHA256SHANIAVXx1: {0, 130}, SHA256SHANIAVXx2: {17, 173},
	SHA256SHANIAVX512x1: {0, 140}, SHA256SHANIAVX512x2: {0, 172},
	SHA256AVX2x1: {52, 353}, SHA256AVX2x8: {123, 1004},
	SHA256AVX512x1: {37, 613}, SHA256AVX512x8: {123, 654}, SHA256AVX512x16: {289, 671}, SHA256AVX512x32: {521, 1062},
	SHA512AVX2x1: {48, 442}, SHA512AVX2x4: {74, 1222},
	SHA512AVX512x1: {49, 761}, SHA512AVX512x4: {59, 808}, SHA512AVX512x8: {184, 806}, SHA512AVX512x16: {341, 1290},
}
