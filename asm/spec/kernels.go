package spec

import (
	"fmt"
	"slices"
	"strings"
)

// An ISA is an instruction set, or another source of kernels.
type ISA struct {
	Name  string // a constant of type ISA in internal/kernel
	Build *Build // the builds that have it; nil for all
}

// A Build is a set of programs that contain the same kernels.
type Build struct {
	Name       string
	Constraint string
	Assembly   bool
}

// The builds. Every program is in exactly one.
var (
	AMD64    = &Build{"amd64", "amd64 && gc && !purego && !noasm && !hashcore_stdlib", true}
	ARM64    = &Build{"arm64", "arm64 && gc && !purego && !noasm && !hashcore_stdlib", true}
	Standard = &Build{"stdlib", "gc && !purego && (noasm || hashcore_stdlib || !(amd64 || arm64))", false}
	PureGo   = &Build{"purego", "!gc || purego", false}

	Builds = []*Build{AMD64, ARM64, Standard, PureGo}
)

// The instruction sets.
var (
	Portable = &ISA{"Portable", nil}
	Stdlib   = &ISA{"Stdlib", Standard}
	SHANI    = &ISA{"SHANI", AMD64}
	AVX2     = &ISA{"AVX2", AMD64}
	AVX512   = &ISA{"AVX512", AMD64}
	ARMSHA   = &ISA{"ARMSHA", ARM64}
)

// A Job is one way to move data through a kernel.
type Job string

// The jobs. internal/kernel says what each does. Every kernel has Lanes. A kernel
// with one lane also has Stream, and a wider kernel must list Chains. The other jobs
// are optional, because Go code can do them by means of these.
const (
	Stream Job = "Stream"
	Lanes  Job = "Lanes"
	MAC    Job = "MAC"
	Pads   Job = "Pads"
	Chains Job = "Chains"
	Pairs  Job = "Pairs"
)

// A Kernel is an algorithm on an instruction set, for so many messages at once.
type Kernel struct {
	*Algorithm
	ISA   *ISA
	Width int
	Needs string // an expression of type cpu.Features
	Tuned []Job  // the optional jobs that it has
}

// Kernels lists all that exist. The assembly, the registry and the switches are
// made from it, and the tests walk that registry.
func Kernels() (all []Kernel) {
	for _, a := range Algorithms {
		add := func(isa *ISA, width int, needs string, tuned ...Job) {
			if a != SHA256 {
				tuned = slices.DeleteFunc(tuned, func(j Job) bool { return j == Pairs })
			}
			all = append(all, Kernel{a, isa, width, needs, tuned})
		}
		add(Portable, 1, "0")
		add(Stdlib, 1, "cpu.Stdlib"+a.Name)
		listX86(a, add)
		listARM64(a, add)
	}
	return all
}

// An adder puts one kernel of an algorithm on the list.
type adder func(isa *ISA, width int, needs string, tuned ...Job)

// Jobs returns all the jobs for which k has a function of its own.
func (k Kernel) Jobs() []Job {
	if k.Width == 1 {
		return append([]Job{Stream, Lanes}, k.Tuned...)
	}
	return append([]Job{Lanes}, k.Tuned...)
}

// ID returns the name of k's constant, such as SHA256AVX2x8.
func (k Kernel) ID() string {
	if k.ISA.Build == nil || !k.ISA.Build.Assembly {
		return k.Name + k.ISA.Name
	}
	return fmt.Sprintf("%s%sx%d", k.Name, k.ISA.Name, k.Width)
}

// Symbol returns the name of the assembly function for a job of k.
func (k Kernel) Symbol(j Job) string { return "sha" + strings.TrimPrefix(k.ID(), "SHA") + string(j) }

// Signature returns the type of a job's assembly functions.
func (j Job) Signature() string {
	return map[Job]string{
		Stream: "func(out *byte, in *State, msg []byte, before uint64, padding uint64)",
		Lanes:  "func(out *byte, outStride int, in *Lane, inStride int, msgs [][]byte, blocks int, last *Schedule)",
		MAC:    "func(out *byte, in, outer *State, msg []byte, before uint64)",
		Pads:   "func(out *Pads, iv *State, key []byte)",
		Chains: "func(c *Chains, steps int)",
		Pairs:  "func(dst, src *byte, iv *State, last *Schedule, groups int)",
	}[j]
}
