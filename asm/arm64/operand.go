package arm64

import (
	"fmt"
	"strconv"
)

// An operand is anything that an instruction takes.
type operand interface{ String() string }

// A literal is the text of an operand, such as a general register or a label.
type literal string

func (l literal) String() string { return string(l) }

const stack literal = "RSP"

// imm returns the constant n as an operand.
func imm(n int) literal { return literal("$" + strconv.Itoa(n)) }

// shifted returns the general register r, shifted left by n bits.
func shifted(r literal, n int) literal { return literal(fmt.Sprintf("%s<<%d", r, n)) }

// A vec is a vector register, seen as words of some size.
type vec struct{ number, wordSize int }

func (v vec) String() string {
	return fmt.Sprintf("V%d.%s", v.number, map[int]string{1: "B16", 4: "S4", 8: "D2"}[v.wordSize])
}

// These name the same register as sixteen bytes, without a size, and as a float register.

func (v vec) bytes() vec     { return vec{v.number, 1} }
func (v vec) whole() literal { return literal(fmt.Sprint("V", v.number)) }
func (v vec) float() literal { return literal(fmt.Sprint("F", v.number)) }

// element returns element i of v, for elements of size bytes.
func (v vec) element(size, i int) literal {
	return literal(fmt.Sprintf("V%d.%s[%d]", v.number, map[int]string{1: "B", 2: "H", 4: "S", 8: "D"}[size], i))
}

// A list is consecutive vector registers. As an operand, it may have up to four.
type list []vec

func (l list) String() string {
	text := "[" + l[0].bytes().String()
	for _, v := range l[1:] {
		text += ", " + v.bytes().String()
	}
	return text + "]"
}

// pair returns two registers as the operand of a paired load or store.
func pair(a, b literal) literal { return "(" + a + ", " + b + ")" }

// A mem is an address: a base register, the offsets of some struct fields, and a number.
// The offsets are names from go_asm.h, in which the compiler gives the assembler the layout
// of the package's types.
type mem struct {
	base   literal
	fields string
	offset int
}

func at(base literal) mem { return mem{base: base} }

func (m mem) field(name string) mem { return mem{m.base, m.fields + name + "+", m.offset} }
func (m mem) plus(n int) mem        { return mem{m.base, m.fields, m.offset + n} }
func (m mem) row(i int) mem         { return m.plus(i * rowSize) }

func (m mem) String() string {
	switch {
	case m.fields != "":
		return fmt.Sprintf("(%s%d)(%s)", m.fields, m.offset, m.base)
	case m.offset != 0:
		return fmt.Sprintf("%d(%s)", m.offset, m.base)
	}
	return fmt.Sprintf("(%s)", m.base)
}
