package harness

import (
	"fmt"
	"testing"
	"time"
)

func TestAgree(t *testing.T) {
	out := make([]byte, 1)
	gives := func(b byte) Side { return Repeat(out, func() { out[0] = b }) }
	c := Case{Baseline: gives(1), Ours: gives(1)}
	if err := c.Agree(gives(1)); err != nil {
		t.Errorf("equal results: %v", err)
	}
	if c.Agree(gives(2)) == nil {
		t.Error("a peer's different result gave no error")
	}
	if c.Ours = gives(2); c.Agree() == nil {
		t.Error("different results gave no error")
	}
	if c.Ours = Repeat(out, func() {}); c.Agree() == nil {
		t.Error("a side that does nothing passed on the other side's result")
	}
}

// The sides advance a clock of the test's own, so the machine's speed does not matter.
func TestWorstFindsTheSlowestCase(t *testing.T) {
	var now time.Duration
	takes := func(d time.Duration) Side {
		return Appending(func(dst []byte) []byte {
			now += d
			return append(dst, 1)
		})
	}
	var cases []Case
	for i := range 50 {
		cases = append(cases, Case{Name: fmt.Sprint(i), Baseline: takes(100), Ours: takes(time.Duration(1 + (i+20)%50)),
			Clock: func() time.Duration { return now }})
	}
	got := Row{}.worst(cases, nil, 0)
	if got.Name != "29" || got.baseline.Best != 100 || got.ours.Median != 50 {
		t.Errorf("got the case %s, with the times %v and %v", got.Name, got.baseline, got.ours)
	}
}
