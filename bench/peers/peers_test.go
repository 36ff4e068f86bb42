package main

import (
	"encoding/xml"
	"slices"
	"testing"

	"github.com/hashcore/hashcore/bench/internal/suite"
)

func TestPeersGiveOurDigests(t *testing.T) {
	for _, p := range peers {
		compared := 0
		for _, target := range suite.Targets() {
			if c := target.Cases[0]; c.Work.Hash != 0 {
				sides := p.Sides(c.Work, target.NoSHA)
				compared += len(sides)
				if err := suite.Agree(append([]suite.Side{c.Ours}, sides...)); err != nil {
					t.Errorf("%s, %s: %v", p.Name, target.Name, err)
				}
			}
		}
		if compared == 0 {
			t.Errorf("%s took part in nothing", p.Name)
		}
	}
}

func TestChartHasEveryRow(t *testing.T) {
	var results []suite.Result
	for _, target := range suite.Targets() {
		results = append(results, suite.Result{Name: target.Name, Std: suite.Timing{Best: 2}, Ours: suite.Timing{Best: 1}})
	}
	var svg struct {
		Text []string `xml:"text"`
	}
	if err := xml.Unmarshal(chart(results, "a <test> machine"), &svg); err != nil {
		t.Fatal(err)
	}
	for _, row := range charted {
		if !slices.Contains(svg.Text, row[1]) {
			t.Errorf("no target is named %q", row[0])
		}
	}
}
