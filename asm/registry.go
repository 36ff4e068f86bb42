package main

import (
	"strings"

	"github.com/hashcore/hashcore/asm/spec"
)

// registry numbers the kernels and describes them. It is the same in every build,
// so that the plan for any CPU can be tested on any other.
func registry() (t text) {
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
			k.ID(), k.Name, k.ISA.Name, k.Width, strings.Join(jobs, "|"), k.Needs)
	}
	t.line("}")
	return t
}
