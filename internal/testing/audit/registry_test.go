package audit

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hashcore/hashcore/internal/cpu"
	"github.com/hashcore/hashcore/internal/kernel"
)

// A function is the generated assembly for one job of one kernel.
type function struct {
	kernel.Info
	name string
	text string // from the comment with its signature to the start of the next function
}

var functionStart = regexp.MustCompile(`(?m)^// func (\w+)\(`)

// generated returns the assembly functions for arch. The test fails unless they are
// exactly the functions that the registry lists for the instruction sets isas.
func generated(t *testing.T, arch string, isas ...kernel.ISA) (functions []function) {
	needSource(t)
	listed := map[string]kernel.Info{}
	for id := range kernel.Usable(^cpu.Features(0)) {
		for job := range id.Info().Jobs.All() {
			if slices.Contains(isas, id.Info().ISA) {
				listed[id.Symbol(job)] = id.Info()
			}
		}
	}
	files, _ := filepath.Glob(root + "/internal/kernel/*_" + arch + ".s")
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		source := strings.ReplaceAll(string(data), "\r\n", "\n")
		if !strings.HasPrefix(source, "// Code generated") || !strings.Contains(source, "//go:build "+arch+" && gc && !purego && !noasm\n") {
			t.Errorf("%s is not generated, or has other build tags", file)
		}
		starts := functionStart.FindAllStringSubmatchIndex(source, -1)
		if len(starts) != strings.Count(source, "\nTEXT ") {
			t.Errorf("%s has a function without a signature", file)
		}
		for i, at := range starts {
			name, end := source[at[2]:at[3]], len(source)
			if i+1 < len(starts) {
				end = starts[i+1][0]
			}
			info, ok := listed[name]
			if !ok {
				t.Errorf("%s is not in the registry", name)
			}
			delete(listed, name)
			functions = append(functions, function{info, name, source[at[0]:end]})
		}
	}
	for name := range listed {
		t.Errorf("%s is in the registry, and has no assembly", name)
	}
	return functions
}
