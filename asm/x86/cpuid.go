package x86

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/reg"
)

// GenerateCPUID writes functions for CPUID and XGETBV, which x/sys/cpu does not export.
func GenerateCPUID() {
	ConstraintExpr(constraint)
	TEXT("cpuid", NOSPLIT, "func(leaf uint32) (eax, ebx uint32)")
	Doc("cpuid runs CPUID on subleaf 0 of a leaf.")
	Load(Param("leaf"), EAX)
	XORL(ECX, ECX)
	CPUID()
	Store(EAX, Return("eax"))
	Store(EBX, Return("ebx"))
	RET()

	TEXT("xcr0", NOSPLIT, "func() uint32")
	Doc("xcr0 returns the register states that the system saves. It faults without OSXSAVE.")
	XORL(ECX, ECX)
	XGETBV()
	Store(EAX, ReturnIndex(0))
	RET()
	Generate()
}
