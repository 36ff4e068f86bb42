package rows

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

// The harness makes the same check before it times any row, the heavy ones included.
func TestBothSidesDoTheSameWork(t *testing.T) {
	sweepCounts = []int{1, 3, 17}
	for _, r := range All() {
		if r.Heavy {
			continue
		}
		var setup Setup
		cases := r.Cases(&setup)
		if len(cases) == 0 {
			t.Errorf("%s has no case", r.Name)
		}
		for _, c := range cases {
			if err := c.Agree(); err != nil {
				t.Errorf("%s: %v", r.Name, err)
			}
		}
		setup.Close()
	}
}

func TestEachRowHasItsOwnName(t *testing.T) {
	seen := map[string]bool{}
	for _, r := range All() {
		if seen[r.Name] || !strings.Contains(r.Name, "/") {
			t.Errorf("%q is taken, or has no section", r.Name)
		}
		seen[r.Name] = true
	}
}

func TestEachPartOfTheREADMEsPatternMatchesARow(t *testing.T) {
	for part := range strings.SplitSeq(InREADME, "|") {
		if !slices.ContainsFunc(All(), func(r Row) bool { return regexp.MustCompile(part).MatchString(r.Name) }) {
			t.Errorf("no row matches %q", part)
		}
	}
}
