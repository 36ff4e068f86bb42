package main

import (
	"slices"
	"testing"

	"github.com/hashcore/hashcore/bench/internal/suite"
)

func TestBothSidesDoTheSameWork(t *testing.T) {
	counts := []int{1, 3, 17}
	shapes := slices.Concat(shortShapes(counts), longShapes(counts))
	for _, r := range slices.Concat(loopRows(), placementRows()) {
		accepted := 0
		for _, s := range shapes {
			if r.accepts != nil && !r.accepts(s) {
				continue
			}
			accepted++
			baseline, batch := r.sides(s.messages())
			if err := suite.Agree([]suite.Side{baseline, batch}); err != nil {
				t.Errorf("%s, %s: %v", r.name, s.name, err)
			}
		}
		if accepted == 0 {
			t.Errorf("%s accepts no shape", r.name)
		}
	}
}
