package cpu

import "strings"

// x86 holds what an x86 machine reports about itself. Under a hypervisor or in an enclave,
// these values may contradict one another.
type x86 struct {
	flags Features // from x/sys/cpu, which has applied GODEBUG and has checked XCR0 for AVX-512

	maxLeaf   uint32 // the highest CPUID leaf; above it, answers are arbitrary
	vendor    uint32 // EBX of leaf 0, the first four letters of the vendor's name
	signature uint32 // EAX of leaf 1
	leaf7EBX  uint32 // EBX of leaf 7, for the SHA bit, which x/sys/cpu lacks
	xcr0      uint32 // the register states that are enabled
	godebug   string
	enclave   bool
}

const (
	leaf7SHA   = 1 << 29 // the bit for the SHA extensions in leaf7EBX
	xcr0SSEAVX = 0b110   // the bits for the XMM and YMM registers in xcr0
)

// decode returns the CPU that x describes, without the features that a program cannot use.
// It is a pure function, so that every combination of values can be tested. It does not
// look for AVX-512 in XCR0, because macOS sets those bits only after the first use.
func (x x86) decode() CPU {
	f := x.flags | when(x.leaf7EBX&leaf7SHA != 0 && !shaSwitchedOff(x.godebug), SHA)
	f &^= when(x.maxLeaf < 7, SHA|AVX2|BMI1|BMI2|AVX512)
	f &^= when(x.xcr0&xcr0SSEAVX != xcr0SSEAVX, AVX|AVX2|AVX512)
	// EGo does not enable AVX-512 in an enclave, and a simulated enclave should run the same
	// kernels as a real one.
	f &^= when(x.enclave, AVX512)

	c := CPU{Family: int(x.signature >> 8 & 0xf), Model: int(x.signature >> 4 & 0xf), Features: f}
	if c.Family == 6 || c.Family == 0xf {
		c.Model |= int(x.signature>>16&0xf) << 4
	}
	if c.Family == 0xf {
		c.Family += int(x.signature >> 20 & 0xff)
	}
	switch x.vendor {
	case 'A' | 'u'<<8 | 't'<<16 | 'h'<<24:
		c.Vendor = AMD
	case 'H' | 'y'<<8 | 'g'<<16 | 'o'<<24:
		c.Vendor = Hygon
	case 'G' | 'e'<<8 | 'n'<<16 | 'u'<<24:
		c.Vendor = Intel
	}
	return c
}

// shaSwitchedOff reports whether godebug, the value of GODEBUG, turns the SHA extensions
// off. As in the runtime, the last setting wins.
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
