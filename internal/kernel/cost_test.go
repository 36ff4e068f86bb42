package kernel

import (
	"slices"
	"testing"

	"github.com/hashcore/hashcore/internal/cpu"
)

const (
	withSHANI        = cpu.SSSE3 | cpu.SSE41 | cpu.SHA
	withAVX2         = cpu.SSSE3 | cpu.SSE41 | cpu.AVX | cpu.AVX2 | cpu.BMI1 | cpu.BMI2
	withSHANIAndAVX2 = withSHANI | withAVX2
	allX86Features   = withSHANIAndAVX2 | cpu.AVX512
)

func amd(family, model int, f cpu.Features) cpu.CPU {
	return cpu.CPU{Vendor: cpu.AMD, Family: family, Model: model, Features: f}
}

func intel(family, model int, f cpu.Features) cpu.CPU {
	return cpu.CPU{Vendor: cpu.Intel, Family: family, Model: model, Features: f}
}

// namedCPUs has real processors, with the row of the cost table that each must get.
var namedCPUs = []struct {
	name string
	cpu.CPU
	row string
}{
	{"Naples", amd(0x17, 0x01, withSHANIAndAVX2), "Zen 1"},
	{"Dhyana", cpu.CPU{Vendor: cpu.Hygon, Family: 0x18, Features: withAVX2}, "Hygon"},
	{"Rome", amd(0x17, 0x31, withSHANIAndAVX2), "Zen 2"},
	{"Milan", amd(0x19, 0x01, withSHANIAndAVX2), "Zen 3"},
	{"Genoa", amd(0x19, 0x11, allX86Features), "Zen 4"},
	{"Turin", amd(0x1a, 0x02, allX86Features), "Zen 5"},
	{"Strix Point", amd(0x1a, 0x24, allX86Features), "Zen 5 with 256-bit units"},
	{"Venice", amd(0x1a, 0x50, allX86Features), "other Zen 5, and Zen 6"},
	{"Skylake", intel(6, 0x5e, withAVX2), "Skylake and Cascade Lake"},
	{"Cascade Lake", intel(6, 0x55, withAVX2|cpu.AVX512), "Skylake and Cascade Lake"},
	{"Ice Lake", intel(6, 0x6a, allX86Features), "Ice Lake"},
	{"Sapphire Rapids", intel(6, 0x8f, allX86Features), "Sapphire Rapids, Granite Rapids and later"},
	{"Emerald Rapids", intel(6, 0xcf, allX86Features), "Emerald Rapids"},
	{"Alder Lake", intel(6, 0x97, withSHANIAndAVX2), "Alder Lake and later"},
	{"N100", intel(6, 0xbe, withSHANIAndAVX2), "Intel's small cores"},
	{"Gemini Lake", intel(6, 0x7a, withSHANI), "Gemini Lake"},
	{"unknown AMD", amd(0x7f, 0x01, allX86Features), "other AMD"},
	{"unknown Intel", intel(6, 0x01, allX86Features), "other Intel"},
	{"unknown", cpu.CPU{Family: 6, Model: 0x6a, Features: allX86Features}, "other"},
}

func TestRows(t *testing.T) {
	want := map[cpu.CPU]string{
		amd(0x17, 0x2f, 0):   "Zen 1",
		amd(0x17, 0x50, 0):   "Zen 1",
		amd(0x17, 0x71, 0):   "Zen 2",                    // Matisse
		amd(0x19, 0x0f, 0):   "Zen 3",                    // the last of a range
		amd(0x19, 0x10, 0):   "Zen 4",                    // the first of the next
		amd(0x19, 0x21, 0):   "Zen 3",                    // Vermeer
		amd(0x19, 0x61, 0):   "Zen 4",                    // Raphael
		amd(0x19, 0xa0, 0):   "Zen 4",                    // Bergamo
		amd(0x1a, 0x44, 0):   "Zen 5",                    // Granite Ridge
		amd(0x1a, 0x60, 0):   "Zen 5 with 256-bit units", // Krackan
		amd(0x1a, 0x70, 0):   "Zen 5",                    // Strix Halo
		amd(0x1a, 0x80, 0):   "other Zen 5, and Zen 6",
		amd(0x1a, 0xb0, 0):   "other AMD", // between two ranges of Zen 6
		amd(0x1a, 0xc0, 0):   "other Zen 5, and Zen 6",
		amd(0x1a, 0xd0, 0):   "other Zen 5, and Zen 6",
		intel(6, 0xd5, 0):    "Alder Lake and later", // Wildcat Lake
		intel(6, 0xd7, 0):    "Alder Lake and later", // Bartlett Lake
		intel(6, 0xe5, 0):    "Alder Lake and later", // Panther Lake
		intel(0x12, 0x01, 0): "Alder Lake and later", // Nova Lake
		amd(0x1a, 0xef, 0):   "other Zen 5, and Zen 6",
		intel(6, 0xaf, 0):    "Intel's small cores",  // Sierra Forest
		intel(6, 0xdd, 0):    "Intel's small cores",  // Clearwater Forest
		intel(6, 0xbf, 0):    "Alder Lake and later", // the model after the N100
		amd(6, 0x6a, 0):      "other AMD",            // another vendor's numbers
		intel(0x19, 0x01, 0): "other Intel",
		intel(6, 0x3c, 0):    "other Intel", // Haswell
		intel(6, 0x8c, 0):    "Ice Lake laptops, Tiger Lake and Rocket Lake",
		intel(6, 0xb7, 0):    "Alder Lake and later", // Raptor Lake
		intel(6, 0xad, 0):    "Sapphire Rapids, Granite Rapids and later",
	}
	for _, c := range namedCPUs {
		want[c.CPU] = c.row
	}
	measuredRows := []string{"Zen 3", "Zen 4", "Zen 5", "Ice Lake", "Emerald Rapids"}
	for c, name := range want {
		p := NewPlan(c)
		if p.Row != name || p.CPU != c || p.Measured != slices.Contains(measuredRows, name) {
			t.Errorf("%v has the row %q, measured %v; want %q", c, p.Row, p.Measured, name)
		}
		// A kernel without a cost would seem free, and a host may claim any feature.
		row, costs := costsOf(c)
		for id := range Usable(^cpu.Features(0)) {
			own := row.measured[id]
			if own.Step == 0 {
				own = withSafetyMargin(id, row.estimated[id])
			}
			if costs[id].Step == 0 || own.Step != 0 && costs[id] != own {
				t.Errorf("%v costs %v on %v", id, costs[id], c)
			}
		}
	}
}

func TestOnlyEstimatedLanesPayTheSafetyMargin(t *testing.T) {
	_, onZen5 := costsOf(amd(0x1a, 0x02, allX86Features))
	_, onZen2 := costsOf(amd(0x17, 0x31, allX86Features))
	for what, c := range map[string]struct{ got, want Cost }{
		"measured lanes":      {onZen5[SHA256AVX512x16], Cost{289, 671}},
		"estimated lanes":     {onZen2[SHA256SHANIx2], Cost{33, 187}},
		"an estimated stream": {onZen2[SHA256SHANIx1], Cost{15, 130}},
	} {
		if c.got != c.want {
			t.Errorf("%s: got %v, want %v", what, c.got, c.want)
		}
	}
}

func TestTwoGroupsOfLanesRunOnlyWhereTheyGain(t *testing.T) {
	for _, c := range namedCPUs {
		c.Features = allX86Features
		p := NewPlan(c.CPU)
		for _, id := range []ID{SHA1AVX512x32, SHA256AVX512x32, SHA512AVX512x16} {
			if want := c.row == "Zen 5" || c.row == "other Zen 5, and Zen 6"; p.Uses(id) != want {
				t.Errorf("%s: whether it uses %v is %v, want %v", c.name, id, p.Uses(id), want)
			}
		}
	}
}

func TestARowsPassCyclesMoveTheBreakEvenPoints(t *testing.T) {
	c := intel(6, 0xcf, allX86Features)
	_, costs := costsOf(c)
	own, usual := NewPlan(c).Families[FamilySHA1], PlanFamilies(c.Features, costs)[FamilySHA1]
	if w := workload(SHA1, 7, 32, 32); !own.LanesAreFaster(w) || usual.LanesAreFaster(w) {
		t.Errorf("seven short messages take lanes: %v with the row's cost of a pass, %v with the usual cost", own.LanesAreFaster(w), usual.LanesAreFaster(w))
	}
}

func TestHalfWidthCPUsWithSHAAvoidAVX2Lanes(t *testing.T) {
	hygon := cpu.CPU{Vendor: cpu.Hygon, Family: 0x18, Features: withSHANIAndAVX2}
	for _, c := range []cpu.CPU{amd(0x17, 0x01, withSHANIAndAVX2), hygon, intel(6, 0xbe, withSHANIAndAVX2)} {
		p := NewPlan(c)
		for _, id := range []ID{SHA1AVX2x8, SHA256AVX2x8, SHA512AVX2x4} {
			if p.Uses(id) {
				t.Errorf("%v uses %v", c, id)
			}
		}
	}
}
