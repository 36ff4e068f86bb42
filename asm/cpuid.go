package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/reg"
)

func cpuidStubs() {
	TEXT("Leaf", NOSPLIT, "func(leaf uint32) (eax, ebx uint32)")
	Doc("Leaf runs CPUID on subleaf 0 of a leaf.")
	Load(Param("leaf"), EAX)
	XORL(ECX, ECX)
	CPUID()
	Store(EAX, Return("eax"))
	Store(EBX, Return("ebx"))
	RET()

	TEXT("XCR0", NOSPLIT, "func() uint32")
	Doc("XCR0 returns the register states that the system saves. It faults without OSXSAVE.")
	XORL(ECX, ECX)
	XGETBV()
	Store(EAX, ReturnIndex(0))
	RET()
}
