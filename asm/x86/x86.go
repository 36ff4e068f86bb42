// Package x86 writes the amd64 kernels with Avo.
//
// Each assembly function is put together from four parts:
//
//   - The rounds of an algorithm, in sha1.go and sha2.go.
//   - A compressor, in compressor_*.go. It keeps the states of the lanes in registers,
//     and emits the code that compresses blocks into them.
//   - A job, in job_*.go. It reads the function's parameters, passes blocks to the
//     compressor, and stores the results.
//   - An instruction set, in isa_*.go. It lists its kernels, and chooses the encoding
//     and the compressor for each.
//
// The Go code here runs only in the generator. Where a comment says that a function adds
// or loads something, it means that the function emits instructions that do so. Operands
// are in the Go assembler's order, with the destination last. A row is the sixteen bytes
// of one XMM register, and a vector has one, two or four rows.
package x86

import (
	"github.com/mmcloughlin/avo/build"

	"github.com/hashcore/hashcore/asm/spec"
)

const rowSize = spec.RowSize

// constraint is the build constraint of spec.AMD64, in the form that Avo reads.
const constraint = "amd64,gc,!purego,!noasm"

// An instructionSet describes one set of x86 kernels.
type instructionSet struct {
	name, reportedAs string                               // as in spec.ISA
	offers           func(a *spec.Algorithm) []spec.Offer // as in spec.ISA

	target        func(k spec.Kernel) target
	newCompressor func(k kernel) compressor
}

var instructionSets = map[*spec.ISA]instructionSet{}

// register adds the kernels of set to the list from which everything is generated.
func register(set instructionSet) {
	isa := &spec.ISA{Name: set.name, ReportedAs: set.reportedAs, Build: spec.AMD64, Offers: set.offers}
	instructionSets[isa] = set
	spec.Register(isa)
}

// A kernel holds what all parts of the generator need to know about the kernel that
// they are writing.
type kernel struct {
	*spec.Algorithm
	target
	lanes int
}

// jobs has the function that emits the body of each job.
var jobs = map[spec.Job]func(kernel, compressor){
	spec.Stream: streamJob, spec.Lanes: lanesJob, spec.Pairs: pairsJob,
	spec.MAC: macJob, spec.Pads: padsJob, spec.Chains: chainsJob,
}

// GenerateKernels writes a function for every job of the kernels. layout is the path
// of the Go file that declares the types of their parameters.
func GenerateKernels(layout string, kernels []spec.Kernel) {
	build.Package(layout)
	build.ConstraintExpr(constraint)
	for _, s := range kernels {
		set := instructionSets[s.ISA]
		k := kernel{s.Algorithm, set.target(s), s.Lanes}
		for _, job := range s.Jobs() {
			function(s.Symbol(job), job.Signature(), s.Doc(job), func() {
				k.enter()
				jobs[job](k, set.newCompressor(k))
				k.leave()
			})
		}
	}
	build.Generate()
}
