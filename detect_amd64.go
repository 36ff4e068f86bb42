//go:build gc && !purego && !noasm && !hashcore_stdlib

package hashcore

import (
	"os"

	"golang.org/x/sys/cpu"

	"github.com/hashcore/hashcore/internal/cpuid"
)

func detect() features {
	x := &cpu.X86
	f := features{
		ssse3: x.HasSSSE3, sse41: x.HasSSE41,
		avx: x.HasAVX, avx2: x.HasAVX2, bmi1: x.HasBMI1, bmi2: x.HasBMI2,
		godebug: os.Getenv("GODEBUG"),
	}
	f.maxLeaf, _ = cpuid.Leaf(0)
	if f.maxLeaf >= 7 {
		_, f.leaf7EBX = cpuid.Leaf(7)
	}
	if x.HasOSXSAVE {
		f.xcr0 = cpuid.XCR0()
	}
	return f
}
