package shatest

import (
	"testing"

	"github.com/hashcore/hashcore/internal/testing/hashtest"
)

// PickAlgorithm maps a fuzzed byte to an algorithm.
func PickAlgorithm(b byte) Algorithm { return Algorithms[int(b)%len(Algorithms)] }

// UsePlan runs the rest of the test on the plan with a fuzzed number. Low numbers select
// the usual test plans, and the others seed a random plan.
func UsePlan(t *testing.T, number uint16) {
	p := hashtest.RandomPlan(uint64(number))
	if int(number) < len(usualPlans) {
		p = usualPlans[number]
	}
	t.Cleanup(hashtest.Use(p.Plan))
}

var usualPlans = hashtest.Plans()
