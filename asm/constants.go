package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashcore/hashcore/asm/spec"
)

// constants returns the Go source of the round constants, for the portable kernels.
func constants() (t source) {
	for _, a := range spec.Algorithms {
		k := slices.Compact(slices.Clone(a.K)) // SHA-1 has only four different ones
		t.line("var %sK = [%d]uint%d{", strings.ToLower(a.Name), len(k), a.WordBits())
		for words := range slices.Chunk(k, 4) {
			for _, word := range words {
				t = fmt.Appendf(t, "0x%0*x, ", 2*a.WordSize, word)
			}
			t.line("")
		}
		t.line("}\n")
	}
	return t
}
