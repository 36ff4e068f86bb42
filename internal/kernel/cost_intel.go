package kernel

import "github.com/hashcore/hashcore/internal/cpu"

// intelRows are the rows of the cost table for Intel's CPUs.
//
// Each pair of numbers is a [Cost]: the cycles for a call, and for one block in every lane.
// A kernel that a row leaves out has its cost in the vendor's last row, or in the table's.
var intelRows = []row{{
	// The AVX-512 costs are close to Ice Lake's. Those of the 512-bit kernels are about 10%
	// higher, because such code lowers the clock of these CPUs.
	name: "Skylake and Cascade Lake", vendor: cpu.Intel,
	models: []modelRange{{6, 0x4e, 0x4e}, {6, 0x55, 0x55}, {6, 0x5e, 0x5e}, {6, 0x8e, 0x8e}, {6, 0x9e, 0x9e}, {6, 0xa5, 0xa6}},
	estimated: Costs{
		SHA1AVX2x1: {40, 260}, SHA1AVX2x8: {220, 540}, SHA1AVX512x8: {216, 285}, SHA1AVX512x16: {407, 485},
		SHA256AVX2x1: {40, 500}, SHA256AVX2x8: {220, 1200}, SHA256AVX512x1: {66, 390}, SHA256AVX512x8: {184, 585}, SHA256AVX512x16: {405, 980},
		SHA512AVX2x1: {40, 670}, SHA512AVX2x4: {120, 1520},
		SHA512AVX512x1: {73, 485}, SHA512AVX512x4: {141, 730}, SHA512AVX512x8: {290, 1225},
	},
}, {
	name: "Ice Lake", vendor: cpu.Intel,
	models:   []modelRange{{6, 0x6a, 0x6a}, {6, 0x6c, 0x6c}},
	measured: iceLake,
}, {
	name: "Ice Lake laptops, Tiger Lake and Rocket Lake", vendor: cpu.Intel,
	models:    []modelRange{{6, 0x7d, 0x7e}, {6, 0x8c, 0x8d}, {6, 0xa7, 0xa7}},
	estimated: iceLake,
}, {
	name: "Emerald Rapids", vendor: cpu.Intel,
	models:     []modelRange{{6, 0xcf, 0xcf}},
	measured:   emeraldRapids,
	passCycles: [FamilyCount]int{FamilySHA1: 200}, // Short SHA-1 messages gain from lanes sooner here.
}, {
	name: "Sapphire Rapids, Granite Rapids and later", vendor: cpu.Intel,
	models:    []modelRange{{6, 0x8f, 0x8f}, {6, 0xad, 0xae}, {0x13, 0x0, 0xff}},
	estimated: emeraldRapids,
}, {
	// Most of these CPUs have large and small cores. The costs are for the large ones, which
	// are of the same design as those of Emerald Rapids, or later.
	name: "Alder Lake and later", vendor: cpu.Intel,
	models: []modelRange{
		{6, 0x97, 0x97}, {6, 0x9a, 0x9a}, // Alder Lake
		{6, 0xb7, 0xb7}, {6, 0xba, 0xba}, {6, 0xbf, 0xbf}, {6, 0xd7, 0xd7}, // Raptor Lake and Bartlett Lake
		{6, 0xaa, 0xaa}, {6, 0xac, 0xac}, // Meteor Lake
		{6, 0xb5, 0xb5}, {6, 0xc5, 0xc6}, {6, 0xbd, 0xbd}, // Arrow Lake and Lunar Lake
		{6, 0xcc, 0xcc}, {6, 0xe5, 0xe5}, {6, 0xd5, 0xd5}, // Panther Lake and Wildcat Lake
		{0x12, 0x0, 0xff}, // Nova Lake and later
	},
	estimated: emeraldRapids,
}, {
	// Sierra Forest, Grand Ridge, the N100 and its relatives, and Clearwater Forest run AVX2
	// as two 128-bit halves. By operation counts, full AVX2 lanes there are only as fast as
	// SHA-NI on one message at a time.
	name: "Intel's small cores", vendor: cpu.Intel,
	models: []modelRange{{6, 0xaf, 0xaf}, {6, 0xb6, 0xb6}, {6, 0xbe, 0xbe}, {6, 0xdd, 0xdd}},
	estimated: Costs{
		SHA1AVX2x1: {40, 260}, SHA1AVX2x8: {330, 1000},
		SHA256AVX2x1: {40, 520}, SHA256AVX2x8: {330, 2250},
		SHA512AVX2x1: {40, 680}, SHA512AVX2x4: {200, 2750},
	},
}, {
	// Gemini Lake has SHA-NI but no AVX.
	name: "Gemini Lake", vendor: cpu.Intel,
	models: []modelRange{{6, 0x7a, 0x7a}},
	estimated: Costs{
		SHA1SHANIx1: {15, 125}, SHA1SHANIx2: {30, 225}, SHA1SHANIx3: {45, 345}, SHA1SHANIx4: {60, 470},
		SHA256SHANIx1: {15, 260}, SHA256SHANIx2: {30, 490}, SHA256SHANIx3: {45, 750}, SHA256SHANIx4: {60, 1010},
	},
}, {
	// On the CPUs above, two SHA-NI lanes are never slower than one message at a time, but
	// four can be. So this row makes three and four lanes expensive.
	name: "other Intel", vendor: cpu.Intel,
	estimated: Costs{
		SHA1SHANIx1: {15, 125}, SHA1SHANIx2: {30, 205}, SHA1SHANIx3: {45, 310}, SHA1SHANIx4: {60, 420},
		SHA1AVX2x1: {40, 260}, SHA1AVX2x8: {220, 540}, SHA1AVX512x8: {216, 285}, SHA1AVX512x16: {407, 485},
		SHA256SHANIx1: {15, 145}, SHA256SHANIx2: {30, 275}, SHA256SHANIx3: {45, 490}, SHA256SHANIx4: {60, 700},
		SHA256AVX2x1: {40, 500}, SHA256AVX2x8: {220, 1200}, SHA256AVX512x1: {66, 390}, SHA256AVX512x8: {184, 585}, SHA256AVX512x16: {405, 980},
		SHA512AVX2x1: {40, 670}, SHA512AVX2x4: {120, 1520},
		SHA512AVX512x1: {73, 485}, SHA512AVX512x4: {141, 730}, SHA512AVX512x8: {290, 1225},
	},
}}

// iceLake is what bench/calibrate measured on an Ice Lake Xeon.
var iceLake = Costs{
	SHA1SHANIx1: {6, 131}, SHA1SHANIx2: {55, 212}, SHA1SHANIx3: {68, 317}, SHA1SHANIx4: {186, 430},
	SHA1SHANIAVX512x1: {0, 131}, SHA1SHANIAVX512x2: {37, 162},
	SHA1AVX2x1: {55, 249}, SHA1AVX2x8: {201, 520},
	SHA1AVX512x8: {183, 295}, SHA1AVX512x16: {345, 436},
	SHA256SHANIx1: {37, 166}, SHA256SHANIx2: {53, 328}, SHA256SHANIx3: {91, 562}, SHA256SHANIx4: {114, 752},
	SHA256SHANIAVXx1: {39, 148}, SHA256SHANIAVXx2: {45, 264},
	SHA256SHANIAVX512x1: {42, 138}, SHA256SHANIAVX512x2: {49, 223},
	SHA256AVX2x1: {56, 517}, SHA256AVX2x8: {200, 1157},
	SHA256AVX512x1: {65, 375}, SHA256AVX512x8: {183, 604}, SHA256AVX512x16: {325, 889},
	SHA512AVX2x1: {60, 661}, SHA512AVX2x4: {131, 1409},
	SHA512AVX512x1: {72, 465}, SHA512AVX512x4: {131, 753}, SHA512AVX512x8: {235, 1113},
}

// emeraldRapids is what bench/calibrate measured on an Emerald Rapids Xeon.
var emeraldRapids = Costs{
	SHA1SHANIx1: {7, 119}, SHA1SHANIx2: {40, 198}, SHA1SHANIx3: {49, 357}, SHA1SHANIx4: {61, 466},
	SHA1SHANIAVX512x1: {6, 111}, SHA1SHANIAVX512x2: {15, 176},
	SHA1AVX2x1: {31, 219}, SHA1AVX2x8: {144, 509},
	SHA1AVX512x8: {145, 279}, SHA1AVX512x16: {241, 432}, SHA1AVX512x32: {519, 881},
	SHA256SHANIx1: {0, 130}, SHA256SHANIx2: {7, 204}, SHA256SHANIx3: {20, 295}, SHA256SHANIx4: {27, 387},
	SHA256SHANIAVXx1: {9, 130}, SHA256SHANIAVXx2: {17, 222},
	SHA256SHANIAVX512x1: {0, 130}, SHA256SHANIAVX512x2: {9, 203},
	SHA256AVX2x1: {34, 461}, SHA256AVX2x8: {138, 1142},
	SHA256AVX512x1: {30, 377}, SHA256AVX512x8: {137, 599}, SHA256AVX512x16: {257, 874}, SHA256AVX512x32: {534, 1748},
	SHA512AVX2x1: {35, 581}, SHA512AVX2x4: {100, 1393},
	SHA512AVX512x1: {32, 467}, SHA512AVX512x4: {92, 747}, SHA512AVX512x8: {159, 1093}, SHA512AVX512x16: {337, 2187},
}
