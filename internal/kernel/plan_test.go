package kernel

import (
	_ "embed"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/hashcore/hashcore/internal/cpu"
)

const (
	withSHANI  = cpu.SSSE3 | cpu.SSE41 | cpu.SHA
	withAVX2   = cpu.SSSE3 | cpu.SSE41 | cpu.AVX | cpu.AVX2 | cpu.BMI1 | cpu.BMI2
	withBoth   = withSHANI | withAVX2
	everything = withBoth | cpu.AVX512
)

func amd(family, model int, f cpu.Features) cpu.CPU {
	return cpu.CPU{Vendor: cpu.AMD, Family: family, Model: model, Features: f}
}

func intel(family, model int, f cpu.Features) cpu.CPU {
	return cpu.CPU{Vendor: cpu.Intel, Family: family, Model: model, Features: f}
}

// named has real processors, with the row that each must get.
var named = []struct {
	name string
	cpu.CPU
	row string
}{
	{"Rome", amd(0x17, 0x31, withBoth), "Zen 2"},
	{"Milan", amd(0x19, 0x01, withBoth), "Zen 3"},
	{"Genoa", amd(0x19, 0x11, everything), "Zen 4"},
	{"Turin", amd(0x1a, 0x02, everything), "Zen 5"},
	{"Skylake", intel(6, 0x5e, withAVX2), "Skylake and Cascade Lake"},
	{"Cascade Lake", intel(6, 0x55, withAVX2|cpu.AVX512), "Skylake and Cascade Lake"},
	{"Ice Lake", intel(6, 0x6a, everything), "Ice Lake"},
	{"Sapphire Rapids", intel(6, 0x8f, everything), "Sapphire Rapids and later"},
	{"Alder Lake", intel(6, 0x97, withBoth), "Alder Lake and later"},
	{"Gemini Lake", intel(6, 0x7a, withSHANI), "Gemini Lake"},
	{"unknown AMD", amd(0x7f, 0x01, everything), "other AMD"},
	{"unknown Intel", intel(6, 0x01, everything), "other Intel"},
	{"unknown", cpu.CPU{Family: 6, Model: 0x6a, Features: everything}, "other"},
}

func TestRows(t *testing.T) {
	want := map[cpu.CPU]string{
		amd(0x17, 0x01, 0):   "other AMD", // Naples
		amd(0x17, 0x71, 0):   "Zen 2",     // Matisse
		amd(0x19, 0x0f, 0):   "Zen 3",     // the last of a range
		amd(0x19, 0x10, 0):   "Zen 4",     // the first of the next
		amd(0x19, 0x21, 0):   "Zen 3",     // Vermeer
		amd(0x19, 0x61, 0):   "Zen 4",     // Raphael
		amd(0x19, 0xa0, 0):   "Zen 4",     // Bergamo
		amd(6, 0x6a, 0):      "other AMD", // another vendor's numbers
		intel(0x19, 0x01, 0): "other Intel",
		intel(6, 0x3c, 0):    "other Intel", // Haswell
		intel(6, 0x8c, 0):    "Tiger Lake and kin",
		intel(6, 0xb7, 0):    "Alder Lake and later",      // Raptor Lake
		intel(6, 0xcf, 0):    "Sapphire Rapids and later", // Emerald Rapids
	}
	for _, c := range named {
		want[c.CPU] = c.row
	}
	for c, name := range want {
		p := NewPlan(c)
		i := slices.IndexFunc(rows, func(r row) bool { return r.name == name })
		if p.Row != name || p.CPU != c || p.Measured != rows[i].measured {
			t.Errorf("%v has the row %q, measured %v; want %q", c, p.Row, p.Measured, name)
		}
		// A kernel without a cost would be free, and a host may claim any feature.
		_, costs := costsOf(c)
		for id := range Usable(^cpu.Features(0)) {
			if own := rows[i].costs[id]; costs[id].Step == 0 || own.Step != 0 && costs[id] != own {
				t.Errorf("%v costs %v on %v", id, costs[id], c)
			}
		}
	}
}

// describe gives the kernels for a stream and for pads, the kernel that begins on n
// messages wherever that changes, and the threshold MinRefillBlocks.
func describe(c *FamilyPlan) string {
	short := func(id ID) string { return strings.TrimLeft(id.String()[len("SHA"):], "0123456789") }
	text := short(c.Stream)
	if c.Pads != c.Stream {
		text += " pads=" + short(c.Pads)
	}
	for n, last := 1, c.Stream; n <= c.Lanes; n++ {
		if id, _ := c.Next(n); id != last {
			text, last = fmt.Sprintf("%s %d:%s", text, n, short(id)), id
		}
	}
	if c.Lanes > 1 {
		text += fmt.Sprintf(" full=%s refill=%d", short(c.Bulk), c.MinRefillBlocks)
	}
	return text
}

var (
	update = flag.Bool("update", false, "rewrite testdata/plans.txt")

	//go:embed testdata/plans.txt
	goldenPlans string
)

// After a change to the costs or the kernels, run this test with -update and read
// the difference. A family is listed again only where losing a feature changes it.
func TestGoldenPlans(t *testing.T) {
	var got strings.Builder
	for _, c := range named {
		var before [FamilyCount]FamilyPlan
		for _, loss := range []struct {
			name string
			cpu.Features
		}{{"", 0}, {" without AVX-512", cpu.AVX512}, {" without AVX", cpu.AVX}} {
			c.Features &^= loss.Features
			for f, choice := range NewPlan(c.CPU).Families {
				if choice != before[f] {
					fmt.Fprintf(&got, "%s%s, %v: %s\n", c.name, loss.name, knownAnswers[f].alg.Hash(), describe(&choice))
				}
				before[f] = choice
			}
		}
	}
	if *update {
		if err := os.WriteFile("testdata/plans.txt", []byte(got.String()), 0o666); err != nil {
			t.Fatal(err)
		}
		return
	}
	report := func(what, these, others string) {
		for line := range strings.Lines(these) {
			if !strings.Contains("\n"+others, "\n"+line) {
				t.Error(what, strings.TrimSpace(line))
			}
		}
	}
	want := strings.ReplaceAll(goldenPlans, "\r\n", "\n")
	report("got ", got.String(), want)
	report("want", want, got.String())
}

// gates says again what each instruction set builds on. GODEBUG clears one flag
// at a time, so a kernel must need them all.
var gates = map[ISA]cpu.Features{SHANI: withSHANI, AVX2: withAVX2 &^ withSHANI, AVX512: withAVX2&^withSHANI | cpu.AVX512}

// unsound says what is wrong with the kernels and widths of a family's plan.
func unsound(p *Plan, f Family) string {
	c := &p.Families[f]
	ids := []ID{c.Stream, c.Pads, c.Bulk}
	for n := 1; n < AssignedCounts; n++ {
		if ids = append(ids, c.Assignments[n].ID); f == FamilySHA256 {
			pairs := c.PairAssignments[n]
			if ids = append(ids, pairs.ID); pairs.Count < 1 || int(pairs.Count) > n {
				return fmt.Sprintf("%v takes %d of %d pairs", pairs.ID, pairs.Count, n)
			}
		}
	}
	for _, id := range ids {
		if info := &registry[id]; id == None || info.Family != f || !p.CPU.Features.Has(info.Needs|gates[info.ISA]) {
			return fmt.Sprintf("it has kernel %d, %v", id, id)
		} else if !p.Uses(id) {
			return fmt.Sprintf("an enclave's start-up test would leave out %v", id)
		}
	}
	switch pads := &registry[c.Pads]; {
	case registry[c.Stream].Jobs&StreamJob == 0, pads.Jobs&(StreamJob|PadsJob) == 0:
		return "a kernel lacks its job"
	case c.Lanes != registry[c.Bulk].Lanes, c.MinBatch < 1, c.MinBatch > c.Lanes, c.Lanes > MaxLanes:
		return "its widths are wrong"
	case c.Lanes > 1 && (c.MinBatch < 2 || c.MinRefillBlocks < 1):
		return "its thresholds are wrong"
	case f == FamilySHA256 && MaxLanes%c.Lanes != 0:
		return "package treehash promises that sixteen leaves are whole batches"
	}
	return ""
}

// unsoundSteps follows Next from n messages to none.
func unsoundSteps(c *FamilyPlan, costs *Costs, n int) string {
	if id, _ := c.Next(n); c.Lanes > 1 && (registry[id].Lanes > 1) != (n >= c.MinBatch) {
		return fmt.Sprintf("it begins with %v, and Fewest is %d", id, c.MinBatch)
	}
	price, steps := 0, 0
	for left, width := n, c.Lanes; left > 0; steps++ {
		id, count := c.Next(left)
		lanes := registry[id].Lanes
		if count < 1 || count > left || lanes > width || count < left && count%lanes != 0 {
			return fmt.Sprintf("%v takes %d of %d after a kernel of %d lanes", id, count, left, width)
		}
		price += (count + lanes - 1) / lanes * costs[id].of(typicalBlocks)
		left, width = left-count, lanes
	}
	if loop := n * costs[c.Stream].of(typicalBlocks); price > loop || steps > 5 {
		return fmt.Sprintf("%d steps cost %d, and a loop %d", steps, price, loop)
	}
	return ""
}

func TestEveryCombinationOfFeatures(t *testing.T) {
	var all cpu.Features
	for _, info := range registry {
		all |= info.Needs
	}
	check := func(c cpu.CPU, counts int) {
		p := NewPlan(c)
		_, costs := costsOf(c)
		for f := range p.Families {
			if why := unsound(&p, Family(f)); why != "" {
				t.Fatalf("%v with features %#b, family %d: %s", c, c.Features, f, why)
			}
			for n := 1; n <= counts; n++ {
				if why := unsoundSteps(&p.Families[f], &costs, n*max(1, n-4*MaxLanes)); why != "" {
					t.Fatalf("%v with features %#b, family %d, case %d: %s", c, c.Features, f, n, why)
				}
			}
		}
	}
	// Each combination is tried on one CPU, and each set of kernels that they allow on all.
	seen := map[[endOfIDs]bool]bool{}
	for i, features := 0, all; ; i, features = i+1, (features-1)&all {
		var usable [endOfIDs]bool
		for id := range Usable(features) {
			usable[id] = true
		}
		for k, c := range named {
			if c.Features = features; !seen[usable] && (!testing.Short() || k == len(seen)%len(named)) {
				check(c.CPU, 6*MaxLanes)
			} else if k == i%len(named) && !testing.Short() {
				check(c.CPU, 0)
			}
		}
		if seen[usable] = true; features == 0 {
			return
		}
	}
}

// With these costs each rule of the choice decides something.
func TestChoose(t *testing.T) {
	for _, c := range []struct {
		why   string
		costs Costs
		want  string
	}{
		{"lanes that gain under 3% are not used", Costs{SHA256SHANIx1: {0, 100}, SHA256SHANIx2: {0, 196}}, "SHANIx1 pads=SHANIx2"},
		{"lanes that gain more are", Costs{SHA256SHANIx1: {0, 100}, SHA256SHANIx2: {0, 190}}, "SHANIx1 pads=SHANIx2 2:SHANIx2"},
		{"cost chooses a stream, not features", Costs{SHA256SHANIx1: {0, 500}, SHA256AVX2x1: {0, 400}}, "AVX2x1"},
		{"a call's cost counts", Costs{SHA256SHANIx1: {900, 100}, SHA256AVX2x1: {0, 200}}, "AVX2x1"},
		{"wide lanes begin half full", Costs{SHA256SHANIx1: {0, 100}, SHA256AVX2x8: {0, 450}}, "SHANIx1 5:AVX2x8"},
		{"a batch steps down across instruction sets", Costs{SHA256SHANIx1: {0, 100}, SHA256SHANIx2: {0, 120}, SHA256AVX512x16: {0, 500}},
			"SHANIx1 pads=SHANIx2 2:SHANIx2 9:AVX512x16"},
	} {
		choice := sha256Choice(c.costs)
		if got, _, _ := strings.Cut(describe(&choice), " full="); got != c.want {
			t.Errorf("%s: got %s, want %s", c.why, got, c.want)
		}
	}
}

// sha256Choice plans for a CPU on which the kernels without a cost are hopeless.
func sha256Choice(costs Costs) FamilyPlan {
	for id := range costs {
		if costs[id].Step == 0 {
			costs[id].Step = 9000
		}
	}
	return PlanFamilies(everything, costs)[FamilySHA256]
}

// SHA-NI gains more from a ready schedule, so it keeps pairs that it would lose as messages.
func TestPairsHaveTheirOwnPrices(t *testing.T) {
	for step, want := range map[uint16]ID{1300: SHA256AVX512x16, 1450: SHA256SHANIx1} {
		c := sha256Choice(Costs{SHA256SHANIx1: {0, 100}, SHA256AVX512x16: {0, step}})
		if messages, pairs := c.Assignments[16].ID, c.PairAssignments[16].ID; messages != SHA256AVX512x16 || pairs != want {
			t.Errorf("at %d cycles a step, messages get %v and pairs %v, want %v", step, messages, pairs, want)
		}
	}
}

func TestLargeBatchEndsInTheCheapestGroups(t *testing.T) {
	c := sha256Choice(Costs{SHA256SHANIx1: {0, 100}, SHA256SHANIx2: {0, 110}, SHA256SHANIx3: {0, 150}, SHA256SHANIx4: {0, 190}})
	var got []Assignment
	for left := 73; left > 0; {
		id, count := c.Next(left)
		got, left = append(got, Assignment{id, uint8(count)}), left-count
	}
	if want := []Assignment{{SHA256SHANIx4, 68}, {SHA256SHANIx3, 3}, {SHA256SHANIx2, 2}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
