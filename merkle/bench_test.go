package merkle_test

import (
	"fmt"
	"testing"
)

// BenchmarkRoot reports the time for each leaf, which should not grow with the count.
func BenchmarkRoot(b *testing.B) {
	for _, ts := range unlimitedSchemes {
		for _, count := range []int{8, 1000, 100_000, 1_000_000} {
			b.Run(fmt.Sprint(ts.name, "/", count), func(b *testing.B) {
				leaves := randomLeaves(count)
				b.ReportAllocs()
				for b.Loop() {
					ts.scheme.Root(leaves)
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N)/float64(count), "ns/leaf")
			})
		}
	}
}
