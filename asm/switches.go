package main

import (
	"slices"
	"strings"

	"github.com/hashcore/hashcore/asm/spec"
)

// A dispatcher describes one generated Go function that passes a job to a kernel.
// It is a switch over direct calls, because a call through a func value would move
// its arguments to the heap.
type dispatcher struct {
	doc      string // the function's comment, if it is exported
	name     string
	params   string
	job      spec.Job
	prologue string // statements before the switch; the kernel's ID is then in id

	assemblyPrologue string // further statements, in a build with assembly
	assemblyArgs     string // the arguments of the job's assembly function

	// The calls for the kernels that are written in Go.
	portableCall, stdlibCall string

	// fallbackCall serves a kernel that lacks the job, if canFallBack accepts it.
	fallbackCall string
	canFallBack  func(spec.Kernel) bool
}

func hasOneLane(k spec.Kernel) bool { return k.Lanes == 1 }

// The checks for long input stand in the switches and not in their callers, because
// one more call costs 3% on a short message.
var dispatchers = []dispatcher{{
	doc:    "// Sum writes the digest of msg to out, which has a.Size() bytes and may overlap msg.\n//\n",
	name:   "Sum",
	params: "a Algorithm, out, msg []byte",
	job:    spec.Stream,
	prologue: `id, iv := a.Plan().Stream, a.IV()
	if len(msg) > MaxCallBytes || len(out) != a.StateSize() {
		finishInSteps(id, a, out, iv, msg, 0)
		return
	}
	raceStream(out, iv, msg)`,
	assemblyArgs: "unsafe.SliceData(out), iv, msg, 0, Pad",
	portableCall: "portableStream(a, out, iv, msg, 0)",
	stdlibCall:   "stdlibStream(a, out, iv, msg, 0, Pad)",
}, {
	name:   "runStream",
	params: "id ID, a Algorithm, out []byte, state *State, rest []byte, bytesHashed uint64",
	job:    spec.Stream,
	prologue: `if len(rest) > MaxCallBytes || len(out) != a.StateSize() {
		finishInSteps(id, a, out, state, rest, bytesHashed)
		return
	}
	raceStream(out, state, rest)`,
	assemblyArgs: "unsafe.SliceData(out), state, rest, bytesHashed, Pad",
	portableCall: "portableStream(a, out, state, rest, bytesHashed)",
	stdlibCall:   "stdlibStream(a, out, state, rest, bytesHashed, Pad)",
}, {
	name:   "runBlocks",
	params: "id ID, a Algorithm, state *State, blocks []byte",
	job:    spec.Stream,
	prologue: `if len(blocks) > MaxCallBytes {
		blocksInSteps(id, a, state, blocks)
		return
	}
	raceStream(state[:], state, blocks)`,
	assemblyArgs: "&state[0], state, blocks, 0, DoNotPad",
	portableCall: "portableBlocks(a, state, blocks)",
	stdlibCall:   "stdlibStream(a, state[:a.StateSize()], state, blocks, 0, DoNotPad)",
}, {
	name:             "runLanes",
	params:           "id ID, a Algorithm, to destination, out []byte, lanes []Lane, msgs [][]byte, blocks int, lastBlock *Schedule",
	job:              spec.Lanes,
	prologue:         "raceLanes(a, to, out, lanes, msgs, blocks)",
	assemblyPrologue: "first, outStride, laneStride := strides(a, to, out, lanes, len(msgs))",
	assemblyArgs:     "first, outStride, &lanes[0], laneStride, msgs, blocks, lastBlock",
	portableCall:     "portableLanes(a, to, out, lanes, msgs, blocks, lastBlock)",
	stdlibCall:       "stdlibLanes(a, to, out, lanes, msgs, blocks, lastBlock)",
}, {
	name:   "runMAC",
	params: "id ID, a Algorithm, out []byte, inner, outer *State, rest []byte, bytesHashed uint64",
	job:    spec.MAC,
	prologue: `if len(rest) > MaxCallBytes || len(out) != a.StateSize() {
		macFromStream(id, a, out, inner, outer, rest, bytesHashed)
		return
	}
	raceStream(out, inner, rest)`,
	assemblyArgs: "unsafe.SliceData(out), inner, outer, rest, bytesHashed",
	stdlibCall:   "stdlibMAC(a, out, inner, outer, rest, bytesHashed)",
	fallbackCall: "macFromStream(id, a, out, inner, outer, rest, bytesHashed)",
	canFallBack:  hasOneLane,
}, {
	name:         "runPads",
	params:       "id ID, a Algorithm, out *Pads, key []byte",
	job:          spec.Pads,
	prologue:     "raceRead(key)",
	assemblyArgs: "out, a.IV(), key",
	fallbackCall: "padsFromStream(id, a, out, key)",
	canFallBack:  hasOneLane,
}, {
	name:         "runChains",
	params:       "id ID, a Algorithm, c *Chains, iterations int",
	job:          spec.Chains,
	assemblyArgs: "c, 2*iterations",
	fallbackCall: "chainsFromStream(id, a, c, iterations)",
	canFallBack:  hasOneLane,
}, {
	name:         "runPairs",
	params:       "id ID, dst, src []byte, groups int",
	job:          spec.Pairs,
	prologue:     "raceRead(src)\nraceWrite(dst)",
	assemblyArgs: "&dst[0], &src[0], SHA256.IV(), &pairPadding, groups",
	fallbackCall: "pairsFromLanes(id, dst, src, groups)",
	canFallBack:  func(k spec.Kernel) bool { return k.Algorithm == spec.SHA256 },
}}

// switches returns the source of every dispatcher, for the kernels of the build b.
func switches(b *spec.Build) (t source) {
	if b.Assembly {
		t.line("import \"unsafe\" // SliceData stands for &s[0] where the length has been checked\n")
	}
	for _, d := range dispatchers {
		if b.Assembly {
			d.prologue += "\n" + d.assemblyPrologue
		}
		t.line("%s//go:noinline\nfunc %s(%s) {\n%s", d.doc, d.name, d.params, strings.TrimSpace(strings.TrimSpace(d.prologue)+"\nswitch id {"))
		var fallingBack []string
		for _, k := range spec.Kernels() {
			switch {
			case k.ISA.Build != nil && k.ISA.Build != b:
			case !slices.Contains(k.Jobs(), d.job):
				if d.canFallBack != nil && d.canFallBack(k) {
					fallingBack = append(fallingBack, k.ID())
				}
			case k.ISA == spec.Portable:
				t.line("case %s:\n%s", k.ID(), d.portableCall)
			case k.ISA == spec.Stdlib:
				t.line("case %s:\n%s", k.ID(), d.stdlibCall)
			default:
				t.line("case %s:\n%s(%s)", k.ID(), k.Symbol(d.job), d.assemblyArgs)
			}
		}
		if fallingBack != nil {
			t.line("case %s:\n%s", strings.Join(fallingBack, ", "), d.fallbackCall)
		}
		t.line("default:\npanic(MissingKernel{id, %sJob})\n}\n}\n", d.job)
	}
	return t
}
