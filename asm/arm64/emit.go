package arm64

import (
	"encoding/binary"
	"fmt"
	"log"
	"strings"
)

// This file has the helpers that all kernels share: functions, registers, labels,
// stack space and constant tables.

// A function collects the text of one assembly function. It never reuses a register.
type function struct {
	name, params string
	offsets      map[string]int // of the parameters, by the names that go vet expects
	paramBytes   int
	tables       tables

	body      strings.Builder
	coldPaths []func() // rarely run code, which goes after the return
	used      struct{ generals, vectors, labels, rows int }
}

// newFunction begins a function with the given list of parameters, each of which must be
// a 64-bit value or a slice. The function adds its read-only data to t.
func newFunction(name, params string, t tables) *function {
	f := &function{name: name, params: params, offsets: map[string]int{}, tables: t}
	for param := range strings.SplitSeq(strings.Trim(params, "()"), ", ") {
		name, kind, _ := strings.Cut(param, " ")
		words := []string{""}
		if strings.HasPrefix(kind, "[]") {
			words = []string{"_base", "_len", "_cap"}
		}
		for _, word := range words {
			f.offsets[name+word] = f.paramBytes
			f.paramBytes += 8
		}
	}
	return f
}

// finish returns the function's text, with its cold paths after the body.
// Before it returns, the function clears the vector registers from 16 up. They may hold
// a keyed state, and Go code can neither clear them nor is likely to overwrite them.
func (f *function) finish() string {
	for n := 16; n < f.used.vectors; n++ {
		f.do("VMOVI", imm(0), vec{n, 1}.bytes())
	}
	f.do("RET")
	for _, emit := range f.coldPaths {
		emit()
	}
	frame := 0
	if f.used.rows > 0 {
		frame = 8 + f.used.rows*rowSize
	}
	return fmt.Sprintf("\n// func %s%s\nTEXT ·%[1]s(SB), NOSPLIT, $%[3]d-%d\n%s", f.name, f.params, frame, f.paramBytes, &f.body)
}

// do emits an instruction.
func (f *function) do(mnemonic string, operands ...operand) {
	var texts []string
	for _, x := range operands {
		texts = append(texts, x.String())
	}
	line := fmt.Sprintf("%-9s %s", mnemonic, strings.Join(texts, ", "))
	fmt.Fprintf(&f.body, "\t%s\n", strings.TrimSpace(line))
}

// comment emits a comment.
func (f *function) comment(text string) { fmt.Fprintf(&f.body, "\n\t// %s\n", text) }

// newGeneral returns a new general register. R18 belongs to the system on macOS and
// Windows, and those from R27 up to the assembler and the runtime.
func (f *function) newGeneral() literal {
	if f.used.generals == 18 {
		f.used.generals++
	}
	if f.used.generals == 27 {
		log.Fatalf("%s: out of general registers", f.name)
	}
	f.used.generals++
	return literal(fmt.Sprint("R", f.used.generals-1))
}

// vectorsLeft returns the number of vector registers that are still unused.
func (f *function) vectorsLeft() int { return 32 - f.used.vectors }

// newVectors returns n consecutive vector registers.
func (f *function) newVectors(n, wordSize int) (l list) {
	if n > f.vectorsLeft() {
		log.Fatalf("%s: out of vector registers", f.name)
	}
	for range n {
		l = append(l, vec{f.used.vectors, wordSize})
		f.used.vectors++
	}
	return l
}

// newRows returns aligned stack space for n rows. The first row of the frame is skipped,
// because it holds the link register.
func (f *function) newRows(n int) mem {
	f.used.rows += n
	return at(stack).row(1 + f.used.rows - n)
}

// inRegister copies an integer into a new register.
func (f *function) inRegister(src operand) literal {
	r := f.newGeneral()
	f.do("MOVD", src, r)
	return r
}

// param loads the named parameter into a new register.
func (f *function) param(name string) literal {
	return f.inRegister(literal(fmt.Sprintf("%s+%d(FP)", name, f.offsets[name])))
}

// newLabel returns a label that begins with name and is unique in the function.
func (f *function) newLabel(name string) literal {
	f.used.labels++
	return literal(fmt.Sprint(name, f.used.labels))
}

// placeLabel makes label the label of the next instruction.
func (f *function) placeLabel(label literal) { fmt.Fprintf(&f.body, "\n%s:\n", label) }

// unless emits the instruction branch with the given operands, and runs body if that
// branch is not taken.
func (f *function) unless(branch string, body func(), operands ...operand) {
	skip := f.newLabel("skip")
	f.do(branch, append(operands, skip)...)
	body()
	f.placeLabel(skip)
}

// ifBit runs body if a bit of r is set.
func (f *function) ifBit(r literal, bit int, body func()) { f.unless("TBZ", body, imm(bit), r) }

// countDown emits a loop that runs body until it has counted count down to zero. count
// must be at least one.
func (f *function) countDown(count literal, body func()) {
	loop := f.newLabel("loop")
	f.placeLabel(loop)
	body()
	f.do("SUB", imm(1), count)
	f.do("CBNZ", count, loop)
}

// tables has the text of a file's read-only data, by name.
type tables map[string]string

// table returns the address of words in read-only data, in a new register.
func (f *function) table(name string, wordSize int, words []uint64) mem {
	var data []byte
	for _, w := range words {
		data = append(data, binary.LittleEndian.AppendUint64(nil, w)[:wordSize]...)
	}
	text := "\n"
	for i := 0; i < len(data); i += 8 {
		text += fmt.Sprintf("DATA %s<>+%d(SB)/8, $0x%016x\n", name, i, binary.LittleEndian.Uint64(data[i:]))
	}
	f.tables[name] = text + fmt.Sprintf("GLOBL %s<>(SB), RODATA|NOPTR, $%d\n", name, len(data))
	return at(f.inRegister(literal("$" + name + "<>(SB)")))
}
