package digest_test

import (
	"testing"

	"github.com/hashcore/hashcore/internal/testing/shatest"
)

// Each step is two bytes: an operation and a length.
func FuzzOperations(f *testing.F) {
	for i := range shatest.Algorithms {
		f.Add(byte(i), uint16(i), []byte{0, 55, 2, 0, 0, 1, 4, 0, 1, 200, 5, 0, 0, 64, 6, 0, 2, 0, 3, 0, 1, 16})
	}
	f.Fuzz(func(t *testing.T, which byte, plan uint16, steps []byte) {
		shatest.UsePlan(t, plan)
		a, r := shatest.PickAlgorithm(which), shatest.NewRandom(uint64(which))
		ours, std := a.NewOurs(), a.NewStandard()
		for ; len(steps) >= 2; steps = steps[2:] {
			switch op, n := int(steps[0]%7), int(steps[1]); op {
			case 0, 1:
				data := r.Bytes(n << (3 * op))
				ours.Write(data)
				std.Write(data)
			case 2:
				shatest.WantEqual(t, "Sum", ours.Sum(nil), std.Sum(nil))
			case 3:
				ours.Reset()
				std.Reset()
			case 4:
				old := ours
				ours = shatest.Clone(old)
				old.Write(r.Bytes(n))
			case 5:
				ours = shatest.Restore(shatest.WriteAll(a.NewOurs(), r.Bytes(n)), shatest.Marshal(std))
			case 6:
				std = shatest.Restore(a.NewStandard(), shatest.Marshal(ours))
			}
		}
		shatest.WantEqual(t, "state", shatest.Marshal(ours), shatest.Marshal(std))
		shatest.WantEqual(t, "digest", ours.Sum(nil), std.Sum(nil))
	})
}

func FuzzState(f *testing.F) {
	for i, a := range shatest.Algorithms {
		f.Add(byte(i), shatest.Marshal(shatest.WriteAll(a.NewStandard(), []byte("abc"))), []byte("more"))
	}
	f.Add(byte(0), []byte("sha\x01"), []byte{})
	f.Fuzz(func(t *testing.T, which byte, state, more []byte) {
		a := shatest.PickAlgorithm(which)
		ours, std := shatest.WriteAll(a.NewOurs(), more), shatest.WriteAll(a.NewStandard(), more)
		if err, want := shatest.Unmarshal(ours, state), shatest.Unmarshal(std, state); (err == nil) != (want == nil) {
			t.Fatalf("error %v, want %v", err, want)
		}
		shatest.WantEqual(t, "state", shatest.Marshal(ours), shatest.Marshal(std))
		shatest.WantEqual(t, "digest", shatest.WriteAll(ours, more).Sum(nil), shatest.WriteAll(std, more).Sum(nil))
	})
}
