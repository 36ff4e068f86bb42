package main

import (
	"cmp"
	"log"
	"os"
	"regexp"
	"strings"

	"github.com/hashcore/hashcore/asm/spec"
)

// registry returns the Go source that numbers the kernels and describes them. It is
// the same in every build, so that the plan for any CPU can be tested on any other.
// The assembly must have been written first, because the frame sizes come from there.
func registry() (t source) {
	t.line("import %q\n", "github.com/hashcore/hashcore/internal/cpu")
	t.line("// The kernels.\nconst (\nNone ID = iota")
	for _, k := range spec.Kernels() {
		t.line("%s", k.ID())
	}
	t.line("endOfIDs\n)\n\nvar registry = [endOfIDs]Info{")
	for _, k := range spec.Kernels() {
		var jobs []string
		for _, j := range k.Jobs() {
			jobs = append(jobs, string(j)+"Job")
		}
		t.line("%s: {%[1]q, Family%s, %s, %d, %s, %s},",
			k.ID(), k.Name, k.ISA.ReportedAs, k.Lanes, strings.Join(jobs, "|"), k.Needs)
	}
	t.line("}\n\n// frameSizes has the bytes in the stack frame of each kernel's function for each job.")
	t.line("var frameSizes = [endOfIDs][jobCount]uint16{")
	for _, k := range spec.Kernels() {
		if k.InAssembly() {
			t.line("%s: {%s},", k.ID(), strings.Join(frameSizes(k), ", "))
		}
	}
	t.line("}")
	return t
}

// textDirective matches the first line of a function, with its name and frame size.
var textDirective = regexp.MustCompile(`(?m)^TEXT ·(\w+)\(SB\), .*\$(\d+)-\d+$`)

// frameSizes reads k's assembly, and returns the frame size for each of [spec.Jobs].
// It is zero for a job that k lacks.
func frameSizes(k spec.Kernel) (sizes []string) {
	assembly, err := os.ReadFile(kernelDir + fileStem(unitOf(k), k.ISA.Build) + ".s")
	if err != nil {
		log.Fatal(err)
	}
	bySymbol := map[string]string{}
	for _, match := range textDirective.FindAllStringSubmatch(string(assembly), -1) {
		bySymbol[match[1]] = match[2]
	}
	for _, j := range spec.Jobs {
		sizes = append(sizes, cmp.Or(bySymbol[k.Symbol(j)], "0"))
	}
	return sizes
}
