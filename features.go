package hashcore

import "strings"

// features is all that the choice of kernels depends on. In an enclave the
// CPUID bits come from the host, so they may contradict one another.
type features struct {
	ssse3, sse41, avx, avx2, bmi1, bmi2 bool // from x/sys/cpu, after GODEBUG

	maxLeaf  uint32 // the highest CPUID leaf; above it, answers are arbitrary
	leaf7EBX uint32 // has the SHA bit, which x/sys/cpu lacks
	xcr0     uint32 // the register states that are enabled; not the host's word
	godebug  string

	// Where the standard library has assembly and we have none.
	stdlibSHA1, stdlibSHA256, stdlibSHA512 bool
}

const (
	leaf7SHA   = 1 << 29
	xcr0SSEAVX = 0b110
)

func (f features) canSHANI() bool {
	return f.maxLeaf >= 7 && f.leaf7EBX&leaf7SHA != 0 && f.ssse3 && f.sse41 && !shaSwitchedOff(f.godebug)
}

func (f features) canAVX2() bool {
	return f.maxLeaf >= 7 && f.xcr0&xcr0SSEAVX == xcr0SSEAVX && f.avx && f.avx2 && f.bmi1 && f.bmi2
}

// shaSwitchedOff reads GODEBUG as the runtime does: the last setting wins.
func shaSwitchedOff(godebug string) (off bool) {
	for setting := range strings.SplitSeq(godebug, ",") {
		switch setting {
		case "cpu.sha=off", "cpu.all=off":
			off = true
		case "cpu.sha=on", "cpu.all=on":
			off = false
		}
	}
	return off
}
