package x86

import (
	"fmt"
	"log"

	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// This file has the helpers that all kernels share: functions, labels, loops, parameters
// and stack space.

// These belong to the function that is being written.
var (
	labelCount int
	coldPaths  []func() // rarely run code, which goes after the function's return
)

// function emits one assembly function: first its body, and then its cold paths.
func function(name, signature, doc string, body func()) {
	Function(name)
	SignatureExpr(signature)
	Doc(doc)
	Pragma("noescape")
	labelCount, coldPaths = 0, nil
	body()
	for i := 0; i < len(coldPaths); i++ { // a cold path may add another
		coldPaths[i]()
	}
}

// newLabel returns a label that begins with name and is unique in the function.
func newLabel(name string) LabelRef {
	labelCount++
	return LabelRef(fmt.Sprintf("%s%d", name, labelCount))
}

// placeLabel makes l the label of the next instruction.
func placeLabel(l LabelRef) { Label(string(l)) }

// labelHere places a new label and returns it, for a later jump back.
func labelHere(name string) LabelRef {
	l := newLabel(name)
	placeLabel(l)
	return l
}

// ifRare emits a conditional jump. If it is taken, rare runs as a cold path, and otherwise
// usual runs in line. Either way the function goes on after usual.
func ifRare(jump func(Op), name string, rare, usual func()) {
	cold, resume := newLabel(name), newLabel("resume")
	jump(cold)
	usual()
	placeLabel(resume)
	coldPaths = append(coldPaths, func() {
		placeLabel(cold)
		rare()
		JMP(resume)
	})
}

// countDown emits a loop that runs body until it has counted count down to zero. count
// must be at least one.
func countDown(count Op, body func()) {
	loop := labelHere("loop")
	body()
	DECQ(count)
	JNZ(loop)
}

// param loads the named parameter into a new register.
func param(name string) Register { return Load(Param(name), GP64()) }

// memoryOf returns the address of a parameter or a field. For an array, that is the
// address of its first element.
func memoryOf(c gotypes.Component) Mem {
	basic, err := c.Resolve()
	if err != nil {
		basic, err = c.Index(0).Resolve()
	}
	if err != nil {
		log.Fatal(err)
	}
	return basic.Addr
}

// at returns the memory that r points to.
func at(r Register) Mem { return Mem{Base: r} }

// inRegister copies a 64-bit integer into a new register.
func inRegister(src Op) GPVirtual {
	r := GP64()
	MOVQ(src, r)
	return r
}

// onStack copies a 64-bit integer into a new stack slot, and returns the slot. If the
// integer is in memory already, onStack returns that place.
func onStack(src Op) Mem {
	if m, ok := src.(Mem); ok {
		return m
	}
	slot := AllocLocal(8)
	MOVQ(src, slot)
	return slot
}

// address returns a new register that holds the address of m.
func address(m Mem) GPVirtual {
	r := GP64()
	LEAQ(m, r)
	return r
}

// An alignedStack is stack space that is aligned for vectors. Go aligns a frame only to
// eight bytes, so the aligned address has to be computed into a register.
type alignedStack struct {
	unaligned Mem
	alignment int
}

// newAlignedStack reserves size bytes of the frame, aligned to the target's vectors.
func (t target) newAlignedStack(size int) alignedStack {
	return alignedStack{AllocLocal(size + t.vectorBytes), t.vectorBytes}
}

// base returns a new register that holds the aligned address.
func (s alignedStack) base() GPVirtual {
	r := address(s.unaligned.Offset(s.alignment - 1))
	ANDQ(I8(-s.alignment), r)
	return r
}

// byWordSize returns of32 if k has 32-bit words, and of64 if it has 64-bit words. The two
// are forms of one instruction or operand.
func byWordSize[F U8 | func(Op) | func(_, _ Op) | func(_, _, _ Op) | func(...Op)](k kernel, of32, of64 F) F {
	if k.WordSize == 4 {
		return of32
	}
	return of64
}
