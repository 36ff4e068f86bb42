// Package kernel describes the algorithms, chooses a kernel for each of them at
// start-up, and runs the kernels. It pads messages, but it does not buffer them.
//
// A kernel is the compression function of one family, written for one instruction
// set and one number of lanes. A job is one way to pass data through a kernel. The
// plan says which kernels this CPU is to use. docs/design.md has a glossary.
//
// The files named gen_* come from asm/. They hold the assembly, the registry of
// kernels, and for each job a switch that turns a kernel's ID into a direct call.
package kernel

import (
	"iter"
	"math/bits"
	"strconv"

	"github.com/hashcore/hashcore/internal/cpu"
)

// An ID names a kernel.
type ID uint8

// Info describes a kernel.
type Info struct {
	Name   string // the name of its ID constant
	Family Family
	ISA    ISA
	Lanes  int
	Jobs   Job // the jobs for which it has a function of its own
	Needs  cpu.Features
}

// Info returns the kernel's entry in the registry.
func (id ID) Info() Info { return registry[id] }

func (id ID) String() string { return registry[id].Name }

// Symbol returns the name of the kernel's assembly function for the job j.
func (id ID) Symbol(j Job) string { return "sha" + id.String()[len("SHA"):] + j.String() }

// FrameSize returns the size in bytes of the stack frame of the kernel's assembly
// function for the job j, or zero if it has no such function. The frame does not
// include the arguments, the return address or the saved frame pointer.
func (id ID) FrameSize(j Job) int { return int(frameSizes[id][j.index()]) }

// Usable yields the kernels that need no features beyond the given ones.
func Usable(features cpu.Features) iter.Seq[ID] {
	return func(yield func(ID) bool) {
		for id := None + 1; id < endOfIDs; id++ {
			if features.Has(registry[id].Needs) && !yield(id) {
				return
			}
		}
	}
}

// An ISA is the instruction set that a kernel is written for. Users see these
// values as hashcore.Kernel, so they must not change.
type ISA uint8

// The instruction sets.
const (
	Portable ISA = iota
	AVX2
	SHANI
	Stdlib
	AVX512
	ARMSHA
)

func (isa ISA) String() string {
	if names := [...]string{"portable", "avx2", "sha-ni", "stdlib", "avx512", "arm-sha"}; int(isa) < len(names) {
		return names[isa]
	}
	return "Kernel(" + strconv.Itoa(int(isa)) + ")"
}

// A Job is one way to pass data through a kernel. Each job is one bit, so a Job can
// also hold a set of jobs.
type Job uint8

// The jobs.
const (
	StreamJob Job = 1 << iota // one message, or whole blocks of one message
	LanesJob                  // the same number of blocks from each of many messages
	MACJob                    // the end of HMAC's inner hash, and its outer hash
	PadsJob                   // HMAC's two padded key blocks
	ChainsJob                 // PBKDF2's iterations
	PairsJob                  // the SHA-256 digest of each 64 bytes of a buffer

	jobCount = iota
)

// All yields each job in the set.
func (set Job) All() iter.Seq[Job] {
	return func(yield func(Job) bool) {
		for j := StreamJob; j <= PairsJob; j <<= 1 {
			if set&j != 0 && !yield(j) {
				return
			}
		}
	}
}

// String returns the name of a single job.
func (j Job) String() string {
	return [jobCount]string{"Stream", "Lanes", "MAC", "Pads", "Chains", "Pairs"}[j.index()]
}

// index returns the position of a single job in the list of jobs.
func (j Job) index() int { return bits.TrailingZeros8(uint8(j)) }

// MissingKernel is the value with which a switch panics when it is asked for a
// kernel that this build lacks. A silent fallback would hide a wrong plan.
type MissingKernel struct {
	ID  ID
	Job Job
}

func (m MissingKernel) Error() string {
	return "hashcore: this build has no kernel " + strconv.Itoa(int(m.ID)) + " for the job " + m.Job.String()
}
