package kernel

import (
	_ "embed"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/hashcore/hashcore/internal/cpu"
)

// describe sums up a plan in one line: its kernels for a stream and for HMAC's key blocks, the
// first kernel for n messages wherever that changes, its bulk kernel, and the threshold
// MinRefillBlocks.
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
		text += fmt.Sprintf(" bulk=%s refill=%d", short(c.Bulk), c.MinRefillBlocks)
	}
	return text
}

var (
	update = flag.Bool("update", false, "rewrite testdata/plans.txt")

	//go:embed testdata/plans.txt
	goldenPlans string
)

// After a change to the costs or the kernels, run this test with -update and read the
// difference in testdata/plans.txt. That file also lists each CPU without AVX-512 and
// without AVX, but only for the families whose plan then changes.
func TestGoldenPlans(t *testing.T) {
	var got strings.Builder
	for _, c := range namedCPUs {
		var before [FamilyCount]FamilyPlan
		for _, loss := range []struct {
			name string
			cpu.Features
		}{{"", 0}, {" without AVX-512", cpu.AVX512}, {" without AVX", cpu.AVX}} {
			c.Features &^= loss.Features
			for f, plan := range NewPlan(c.CPU).Families {
				if plan != before[f] {
					fmt.Fprintf(&got, "%s%s, %v: %s\n", c.name, loss.name, knownAnswers[f].alg.Hash(), describe(&plan))
				}
				before[f] = plan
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
