package kernel

// A call that uses a key must clear the stack that it has used (see package wipe).
// This file says how deep this package's functions go under the active plan, and which
// of them leave anything secret there.

// stackUse is the part of a [FamilyPlan] that describes its use of the stack.
type stackUse struct {
	stream       int  // see [Algorithm.StreamDepth]
	pads         int  // see [Algorithm.SetKeyDepth]
	streamIsInGo bool // see [Algorithm.StreamLeavesState]
	inRegisters  bool // see [Algorithm.StaysInRegisters]
	// lanes[n] and chains[n] are the greatest depths of those jobs for up to n messages.
	lanes, chains [AssignedCounts + 1]uint16
}

// These are upper bounds for stack frames that the registry does not know, in bytes.
const (
	switchDepth       = 320  // from an exported function to the assembly
	padsFallbackDepth = 768  // the same by way of padsFromStream
	fallbackDepth     = 1024 // the same by way of macFromStream and finishInSteps
	longKeyDepth      = 256  // setLongKey
	portableDepth     = 1280 // the portable kernel
)

// stdlibDepths are such bounds for the stdlib kernel of each family. They include the frames
// of the standard library's deepest code, which is its AVX2 assembly for SHA-1 and SHA-256.
var stdlibDepths = [FamilyCount]int{FamilySHA1: 2816, FamilySHA256: 1792, FamilySHA512: 1792}

// depth returns the bytes of stack that the kernel needs for the job j.
func (id ID) depth(j Job) int {
	switch info := id.Info(); {
	case info.ISA == Portable:
		return fallbackDepth + portableDepth
	case info.ISA == Stdlib:
		return fallbackDepth + stdlibDepths[info.Family]
	case info.Jobs&j == 0 && j == PadsJob:
		return padsFallbackDepth + id.FrameSize(StreamJob)
	case info.Jobs&j == 0 || j == StreamJob:
		return fallbackDepth + id.FrameSize(StreamJob)
	}
	return switchDepth + id.FrameSize(j)
}

// setStackUse describes the kernels that have been chosen for p.
func (p *FamilyPlan) setStackUse() {
	s, isa := &p.stack, p.Stream.Info().ISA
	s.pads = p.Pads.depth(PadsJob)
	s.stream = max(p.Stream.depth(StreamJob), p.Stream.depth(MACJob), s.pads)
	s.streamIsInGo = isa == Portable || isa == Stdlib
	// The assembly for the Pads job stores only the initial state in its frame.
	s.inRegisters = !s.streamIsInGo && p.Stream.FrameSize(StreamJob)+p.Stream.FrameSize(MACJob) == 0 &&
		p.Pads.Info().Jobs&PadsJob != 0
	for n := 1; n <= AssignedCounts; n++ {
		id, _ := p.Next(n)
		s.lanes[n] = max(s.lanes[n-1], uint16(id.depth(LanesJob)))
		s.chains[n] = max(s.chains[n-1], uint16(id.depth(ChainsJob)))
	}
}

// StreamDepth returns the most bytes of stack that [Blocks], [Finish] and
// [FinishMAC] use for a, and [Pads.SetKey] for a key of at most a block.
func (a Algorithm) StreamDepth() int { return a.Plan().stack.stream }

// SetKeyDepth returns the most bytes of stack that [Pads.SetKey] uses for a key of
// the given length.
func (a Algorithm) SetKeyDepth(keyLength int) int {
	if keyLength > a.BlockSize() {
		return longKeyDepth + a.StreamDepth()
	}
	return a.Plan().stack.pads
}

// LanesDepth returns the most bytes of stack that [FinishLanes] and [AdvanceLanes]
// use on the kernels that the plan assigns to count messages or fewer.
func (a Algorithm) LanesDepth(count int) int {
	return int(a.Plan().stack.lanes[min(count, AssignedCounts)])
}

// ChainsDepth is [Algorithm.LanesDepth] for [Chains.Iterate].
func (a Algorithm) ChainsDepth(count int) int {
	return int(a.Plan().stack.chains[min(count, AssignedCounts)])
}

// StreamLeavesState reports whether [Blocks], [Finish] and [FinishMAC] may leave a
// copy of their states on the stack. A kernel in Go may. The assembly for one stream
// leaves only its input's message schedule.
func (a Algorithm) StreamLeavesState() bool { return a.Plan().stack.streamIsInGo }

// StaysInRegisters reports whether [Pads.SetKey] with a key of the given length,
// [Blocks], [Finish] and [FinishMAC] leave nothing on the stack that came from their
// input. That is so for the kernels on SHA instructions, unless the key is long.
func (a Algorithm) StaysInRegisters(keyLength int) bool {
	return a.Plan().stack.inRegisters && keyLength <= a.BlockSize()
}
