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
		SHA1SHANIx1: {0, 121}, SHA1SHANIx2: {0, 139}, SHA1SHANIx3: {37, 153}, SHA1SHANIx4: {56, 183},
		SHA1SHANIAVX512x1: {0, 123}, SHA1SHANIAVX512x2: {19, 157},
		SHA1AVX2x1: {73, 186}, SHA1AVX2x8: {195, 446},
		SHA1AVX512x8: {161, 294}, SHA1AVX512x16: {325, 554},
		SHA256SHANIx1: {0, 130}, SHA256SHANIx2: {23, 130}, SHA256SHANIx3: {52, 168}, SHA256SHANIx4: {67, 213},
		SHA256SHANIAVXx1: {0, 130}, SHA256SHANIAVXx2: {35, 175},
		SHA256SHANIAVX512x1: {0, 132}, SHA256SHANIAVX512x2: {37, 144},
		SHA256AVX2x1: {66, 418}, SHA256AVX2x8: {158, 991},
		SHA256AVX512x1: {38, 430}, SHA256AVX512x8: {158, 544}, SHA256AVX512x16: {396, 1055},
		SHA512AVX2x1: {65, 528}, SHA512AVX2x4: {127, 1202},
		SHA512AVX512x1: {35, 544}, SHA512AVX512x4: {91, 670}, SHA512AVX512x8: {158, 1309},
	},
}, {
	name: "Zen 5", vendor: cpu.AMD,
	models:   []modelRange{{0x1a, 0x0, 0x1f}, {0x1a, 0x40, 0x4f}, {0x1a, 0x70, 0x7f}},
	measured: zen5,
	// In prototypes on this CPU, two groups of lanes hashed 1.40, 1.38 and 1.39 times as
	// many bytes in a cycle as one group. These kernels have not been timed themselves.
	estimated: Costs{SHA1AVX512x32: {488, 523}, SHA256AVX512x32: {464, 984}, SHA512AVX512x16: {334, 1174}},
}, {
	// Strix Point and Krackan run a 512-bit instruction as two halves, as Zen 4 does. One
	// group of lanes then keeps the vector units busy, so a second would gain nothing.
	name: "Zen 5 with 256-bit units", vendor: cpu.AMD,
	models:    []modelRange{{0x1a, 0x20, 0x3f}, {0x1a, 0x60, 0x6f}},
	estimated: zen5.with(Costs{SHA1AVX512x16: {325, 554}, SHA256AVX512x16: {396, 1055}, SHA512AVX512x8: {167, 1309}}),
}, {
	// The width of Zen 6's vector units is not known for each model. Its 512-bit costs lie
	// between those of the two kinds of Zen 5, so a wrong guess either way loses little.
	name: "Zen 6", vendor: cpu.AMD,
	models: []modelRange{{0x1a, 0x50, 0x5f}, {0x1a, 0x80, 0xaf}, {0x1a, 0xc0, 0xcf}, {0x1a, 0xd8, 0xef}},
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
	SHA1SHANIx1: {0, 121}, SHA1SHANIx2: {0, 138}, SHA1SHANIx3: {8, 151}, SHA1SHANIx4: {25, 174},
	SHA1SHANIAVX512x1: {3, 125}, SHA1SHANIAVX512x2: {13, 166},
	SHA1AVX2x1: {56, 172}, SHA1AVX2x8: {123, 524},
	SHA1AVX512x8: {110, 346}, SHA1AVX512x16: {244, 366},
	SHA256SHANIx1: {0, 129}, SHA256SHANIx2: {0, 160}, SHA256SHANIx3: {0, 219}, SHA256SHANIx4: {1, 274},
	SHA256SHANIAVXx1: {0, 129}, SHA256SHANIAVXx2: {23, 173},
	SHA256SHANIAVX512x1: {0, 141}, SHA256SHANIAVX512x2: {0, 173},
	SHA256AVX2x1: {57, 353}, SHA256AVX2x8: {126, 1008},
	SHA256AVX512x1: {0, 627}, SHA256AVX512x8: {95, 663}, SHA256AVX512x16: {232, 679},
	SHA512AVX2x1: {54, 440}, SHA512AVX2x4: {69, 1228},
	SHA512AVX512x1: {42, 766}, SHA512AVX512x4: {39, 814}, SHA512AVX512x8: {167, 816},
}
