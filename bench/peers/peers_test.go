package main

import (
	"strings"
	"testing"

	"github.com/hashcore/hashcore/bench/internal/harness"
	"github.com/hashcore/hashcore/bench/internal/rows"
)

func TestPeersGiveOurResults(t *testing.T) {
	compared := map[string]int{}
	for _, r := range rows.All() {
		if strings.HasPrefix(r.Name, "sweep/") || r.Heavy && !strings.HasPrefix(r.Name, "trees/") {
			continue
		}
		var setup harness.Setup
		c := r.Cases(&setup)[0]
		var sides []harness.Side
		for _, noSHA = range []bool{true, false} {
			for _, p := range peers {
				theirs := p.Sides(c.Work)
				sides, compared[p.Name] = append(sides, theirs...), compared[p.Name]+len(theirs)
			}
		}
		if err := c.Agree(sides...); err != nil {
			t.Errorf("%s: %v", r.Name, err)
		}
		setup.Close()
	}
	for _, p := range peers {
		if compared[p.Name] == 0 {
			t.Errorf("%s took part in nothing", p.Name)
		}
	}
}
