//go:build gc && !purego && !noasm

package cpu

import (
	"os"

	"golang.org/x/sys/cpu"
)

// Detect returns the CPU that the process runs on. It uses only the CPUID leaves that an
// enclave can read.
func Detect() CPU {
	has := &cpu.X86
	x := x86{godebug: os.Getenv("GODEBUG"), enclave: Enclave}
	x.flags = when(has.HasSSSE3, SSSE3) | when(has.HasSSE41, SSE41) |
		when(has.HasAVX, AVX) | when(has.HasAVX2, AVX2) | when(has.HasBMI1, BMI1) | when(has.HasBMI2, BMI2) |
		when(has.HasAVX512 && has.HasAVX512F, AVX512F) | when(has.HasAVX512VL, AVX512VL) |
		when(has.HasAVX512BW, AVX512BW) | when(has.HasAVX512DQ, AVX512DQ)
	x.maxLeaf, x.vendor = cpuid(0)
	x.signature, _ = cpuid(1)
	if x.maxLeaf >= 7 {
		_, x.leaf7EBX = cpuid(7)
	}
	if has.HasOSXSAVE {
		x.xcr0 = xcr0()
	}
	return x.decode()
}
