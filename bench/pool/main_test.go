package main

import (
	"strings"
	"testing"
)

func TestCompareRejectsDifferentDigests(t *testing.T) {
	gives := func(b byte) side { return func() []byte { return []byte{b} } }
	if _, err := compare(0, gives(1), gives(1)); err != nil {
		t.Errorf("equal digests: %v", err)
	}
	if _, err := compare(0, gives(1), gives(2)); err == nil {
		t.Error("different digests gave no error")
	}
}

func TestSidesDoTheSameWork(t *testing.T) {
	l := newLoad(9, 8<<10, 1<<20)
	if _, err := compare(0, l.with(pooled()), l.batchedByHand); err != nil {
		t.Error(err)
	}
}

func TestDelayTableHasEveryRow(t *testing.T) {
	var out strings.Builder
	if err := printDelays(&out, 0); err != nil {
		t.Fatal(err)
	}
	if got := strings.Count(out.String(), "| pooled |"); got != 6 {
		t.Errorf("the table has %d pooled rows, want 6:\n%s", got, &out)
	}
}
