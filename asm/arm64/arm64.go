// Package arm64 writes the kernels for the Armv8 SHA instructions. Avo does not support
// arm64, so it writes their text directly.
//
// Each assembly function is put together from three parts: the rounds of an algorithm, in
// sha.go; the compressor, which keeps the states of one or two lanes in registers and
// compresses blocks into them; and a job, in job_*.go, which reads the function's
// parameters, passes blocks to the compressor and stores the results.
//
// The Go code here runs only in the generator. Where a comment says that a function adds
// or loads something, it means that the function emits instructions that do so. Operands
// are in the Go assembler's order, with the destination last.
package arm64

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashcore/hashcore/asm/spec"
)

const rowSize = spec.RowSize

// jobs has the function that emits the body of each job.
var jobs = map[spec.Job]func(*compressor){
	spec.Stream: streamJob, spec.Lanes: lanesJob, spec.Pairs: pairsJob,
	spec.MAC: macJob, spec.Pads: padsJob, spec.Chains: chainsJob,
}

// Generate returns the assembly for every job of one algorithm's kernels, and its
// Go declarations.
func Generate(kernels []spec.Kernel) (assembly, declarations []byte) {
	assembly = []byte("#include \"go_asm.h\"\n#include \"textflag.h\"\n")
	all := tables{}
	for _, k := range kernels {
		for _, job := range k.Jobs() {
			f := newFunction(k.Symbol(job), strings.TrimPrefix(job.Signature(), "func"), all)
			jobs[job](newCompressor(f, k))
			assembly = append(assembly, f.finish()...)
			declarations = fmt.Appendf(declarations, "// %s\n//\n//go:noescape\nfunc %s%s\n\n", k.Doc(job), f.name, f.params)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		assembly = append(assembly, all[name]...)
	}
	return assembly, declarations
}
