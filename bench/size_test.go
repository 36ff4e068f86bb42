package bench

import (
	"fmt"
	"testing"

	"github.com/hashcore/hashcore/bench/internal/rows"
)

func BenchmarkSize(b *testing.B) {
	for _, f := range rows.Families {
		for _, size := range []int{32, 64, 256, 1 << 10, 16 << 10, 1 << 20} {
			row := f.OneShot(size)
			run := func(impl string, side rows.Side) {
				b.Run(fmt.Sprintf("hash=%v/size=%d/impl=%s", f.Hash, size, impl), func(b *testing.B) {
					b.SetBytes(int64(size))
					side(b.N)
				})
			}
			run("std", row.Baseline)
			run("hashcore", row.Ours)
		}
	}
}
