package bench

import (
	"fmt"
	"testing"

	"github.com/hashcore/hashcore/bench/internal/suite"
)

func BenchmarkSize(b *testing.B) {
	for _, h := range suite.Families {
		for _, size := range []int{32, 64, 256, 1 << 10, 16 << 10, 1 << 20} {
			row := suite.OneShot(h, size)
			run := func(impl string, side suite.Side) {
				b.Run(fmt.Sprintf("hash=%v/size=%d/impl=%s", h, size, impl), func(b *testing.B) {
					b.SetBytes(int64(size))
					side(b.N)
				})
			}
			run("std", row.Std)
			run("hashcore", row.Ours)
		}
	}
}
