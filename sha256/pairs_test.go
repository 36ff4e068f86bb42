package sha256_test

import (
	"bytes"
	"testing"

	"github.com/hashcore/hashcore/internal/kernel"
	"github.com/hashcore/hashcore/internal/testing/hashtest"
	"github.com/hashcore/hashcore/internal/testing/shatest"
	"github.com/hashcore/hashcore/sha256"
)

func TestSumPairs(t *testing.T) { hashtest.EachPlan(t, testSumPairs) }

func testSumPairs(t *testing.T) {
	r := shatest.NewRandom(2)
	in, output := hashtest.NewGuardedBuffer(t, 2100*64), shatest.GuardedOutput(t, r)
	counts := []int{513, 511, 512, 1024, 2099}[:5/shatest.QuickStep(5)]
	for n := 0; n < 4*kernel.MaxLanes+2; n += shatest.QuickStep(5) {
		counts = append(counts, n, n)
	}
	for i, n := range counts {
		shatest.CheckPairs(t, output(32 * n)[:32*n], in.Place(r.Bytes(64*n), i%2 == 0))
	}
}

func TestSumPairsRefusesBadInput(t *testing.T) {
	buf := shatest.NewRandom(3).Bytes(1024)
	before := bytes.Clone(buf)
	for name, c := range map[string]struct{ dst, src []byte }{
		"partial pair":   {buf[512:], buf[:65]},
		"single digest":  {buf[512:], buf[:32]},
		"short dst":      {buf[512:575], buf[:128]},
		"dst inside":     {buf[1:], buf[:128]},
		"dst at the end": {buf[127:], buf[:128]},
		"dst before":     {buf, buf[63:191]},
	} {
		if sha256.SumPairs(c.dst, c.src) == nil {
			t.Errorf("%s: no error", name)
		}
		shatest.WantEqual(t, name, buf, before)
	}
	if err := sha256.SumPairs(buf, buf[64:192]); err != nil {
		t.Errorf("only the unwritten part of dst overlaps: %v", err)
	}
}
