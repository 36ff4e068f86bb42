package suite

import "testing"

func TestBothSidesDoTheSameWork(t *testing.T) {
	for _, target := range Targets() {
		for i, c := range target.Cases {
			if err := Agree([]Side{c.Std, c.Ours}); err != nil {
				t.Errorf("%s, case %d: %v", target.Name, i, err)
			}
		}
	}
}

func TestASideThatDoesNothingIsNoticed(t *testing.T) {
	out := make([]byte, 1)
	if Agree([]Side{Repeat(out, func() { out[0] = 1 }), Repeat(out, func() {})}) == nil {
		t.Error("it passed on the other side's result")
	}
}
