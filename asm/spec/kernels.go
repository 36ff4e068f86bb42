package spec

import (
	"fmt"
	"slices"
	"strings"
)

// A Build is a set of programs that contain the same kernels.
type Build struct {
	Name       string // ends the names of its files
	Constraint string // its //go:build expression
	Assembly   bool   // whether it has assembly kernels
}

// The builds. Every program is in exactly one.
var (
	AMD64    = &Build{"amd64", "amd64 && gc && !purego && !noasm", true}
	ARM64    = &Build{"arm64", "arm64 && gc && !purego && !noasm", true}
	Standard = &Build{"stdlib", "gc && !purego && ((noasm && !boringcrypto) || !(amd64 || arm64))", false}
	PureGo   = &Build{"purego", "!gc || purego || (noasm && boringcrypto && (amd64 || arm64))", false}

	Builds = []*Build{AMD64, ARM64, Standard, PureGo}
)

// An ISA is an instruction set, or another source of kernels.
type ISA struct {
	Name       string // the middle of the names of its kernels
	ReportedAs string // the constant of type ISA in internal/kernel that its kernels show to users
	Build      *Build // the build that has it, or nil if all builds do

	// Offers lists its kernels for the algorithm a.
	Offers func(a *Algorithm) []Offer
}

// An Offer is one kernel that an instruction set has for an algorithm.
type Offer struct {
	Lanes     int
	Needs     string // the CPU features, as an expression of type cpu.Features
	ExtraJobs []Job  // its jobs besides Stream and Lanes; Pairs counts for SHA-256 only
}

// These two sources of kernels are written in Go, in internal/kernel.
var (
	Portable = &ISA{"Portable", "Portable", nil, func(*Algorithm) []Offer {
		return []Offer{{Lanes: 1, Needs: "0"}}
	}}
	Stdlib = &ISA{"Stdlib", "Stdlib", Standard, func(a *Algorithm) []Offer {
		return []Offer{{Lanes: 1, Needs: "cpu.Stdlib" + a.Name, ExtraJobs: []Job{MAC}}}
	}}
)

var isas = []*ISA{Portable, Stdlib}

// Register adds the kernels of isa to [Kernels]. The file that describes an
// instruction set calls it from an init function, so no other file has to name it.
func Register(isa *ISA) { isas = append(isas, isa) }

// A Kernel is an algorithm on an instruction set, with a fixed number of lanes.
type Kernel struct {
	*Algorithm
	ISA *ISA
	Offer
}

// Kernels lists every kernel. The assembly, the registry and the switches are made
// from this list, and the tests walk that registry.
func Kernels() (all []Kernel) {
	for _, a := range Algorithms {
		for _, isa := range isas {
			for _, offer := range isa.Offers(a) {
				all = append(all, Kernel{a, isa, offer})
			}
		}
	}
	return all
}

// Jobs returns the jobs for which k has a function of its own.
func (k Kernel) Jobs() []Job {
	jobs := slices.Concat([]Job{Stream, Lanes}, k.ExtraJobs)
	return slices.DeleteFunc(jobs, func(j Job) bool {
		return j == Stream && k.Lanes > 1 || j == Pairs && k.Algorithm != SHA256
	})
}

// InAssembly reports whether k is written in assembly, and not in Go.
func (k Kernel) InAssembly() bool { return k.ISA.Build != nil && k.ISA.Build.Assembly }

// ID returns the name of k's constant in internal/kernel, such as SHA256AVX2x8.
func (k Kernel) ID() string {
	if !k.InAssembly() {
		return k.Name + k.ISA.Name
	}
	return fmt.Sprintf("%s%sx%d", k.Name, k.ISA.Name, k.Lanes)
}

// Symbol returns the name of k's assembly function for the job j.
func (k Kernel) Symbol(j Job) string { return "sha" + strings.TrimPrefix(k.ID(), "SHA") + string(j) }

// Doc returns the comment of k's assembly function for the job j.
func (k Kernel) Doc(j Job) string {
	return fmt.Sprintf("%s does the %s job on the kernel %s.", k.Symbol(j), j, k.ID())
}
