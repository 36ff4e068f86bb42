package audit

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hashcore/hashcore/internal/cpu"
	"github.com/hashcore/hashcore/internal/kernel"
)

// armForms lists every form of instruction that a kernel may use, with the CPU feature
// that it needs. R is a general register, V a vector register, M memory and L a label.
//
// No form moves a vector to a general register or to the flags. So hashed bytes
// could reach a branch or an address only by a load into a general register.
var armForms = map[string]cpu.Features{
	`SHA1(C|P|M|H|SU0|SU1)( V)+`:                    cpu.ARMSHA1,
	`SHA256(H|H2|SU0|SU1)( V)+`:                     cpu.ARMSHA256,
	`SHA512(H|H2|SU0|SU1)( V)+`:                     cpu.ARMSHA512,
	`V(ADD|BIT|EOR|ORR|MOV|REV32|REV64)( V)+`:       0,
	`V(EXT|MOVI) \$( V)+|(VMOV|FMOVD) R V`:          0,
	`(VLD1|VLD1\.P|FLDPQ|FMOV[QS]) M( V)+`:          0,
	`(FSTPQ|FMOV[QS])( V)+ M`:                       0,
	`MOVD (PARAM|TABLE|M) R|LDP M R R`:              0,
	`(ADDS?|SUBS?|AND|ORR|LS[LR]|REV|MOVD)( [$R])+`: 0,
	`(CMP|TST) \$ R|CSEL L R R R`:                   0,
	`(B|BLT|BLE|BGT|BGE|CBN?Z R|TBZ \$ R) L`:        0,
	`RET`:                                           0,
}

var (
	// armOperands gives each kind of operand and its pattern. The first match counts.
	armOperands = [][2]string{
		{"PARAM", `\w+\+\d+\(FP\)`}, {"TABLE", `\$\w+<>\(SB\)`}, {"$", `\$\d+`},
		{"M", `(\d*|\(.*\))\((R\d+|RSP)\)`}, {"R", `\(?(R\d+|RSP)(<<\d+|\))?`}, {"V", `[(\[]?[VF]\d+\S*`}, {"L", `[a-z][a-zA-Z]*\d+|NE`},
	}
	armGeneral = regexp.MustCompile(`\bR(\d+|SP)\b`)
	// armReserved matches the registers that belong to the operating system and the
	// assembler, and the goroutine, frame and link registers.
	armReserved = regexp.MustCompile(`\bR(18|2[7-9]|3\d)\b`)
	armFrame    = regexp.MustCompile(`(?m)^TEXT .*\$(\d+)-`)
	laneCounter = regexp.MustCompile(`^\(Lane_(Offset|BytesHashed)\+0\)`)
)

// An armInstruction is a parsed line of assembly. Its form is the opcode followed by
// the kinds of its operands.
type armInstruction struct {
	line, form string
	operands   []string
	kinds      []string
}

func parseARM(line string) armInstruction {
	fields := strings.Fields(strings.ReplaceAll(line, ",", ""))
	in := armInstruction{line: line, operands: fields[1:]}
	for _, operand := range in.operands {
		kind := "?"
		if i := slices.IndexFunc(armOperands, func(k [2]string) bool { return matchesAll(k[1], operand) }); i >= 0 {
			kind = armOperands[i][0]
		}
		in.kinds = append(in.kinds, kind)
	}
	in.form = strings.Join(append(fields[:1:1], in.kinds...), " ")
	return in
}

var compiled = map[string]*regexp.Regexp{}

// matchesAll reports whether pattern matches the whole of s.
func matchesAll(pattern, s string) bool {
	if compiled[pattern] == nil {
		compiled[pattern] = regexp.MustCompile(`^(` + pattern + `)$`)
	}
	return compiled[pattern].MatchString(s)
}

// armOrigins returns, for each general register, the parameters and tables that
// its values come from, anywhere in code. A loaded value comes from "memory".
func armOrigins(code []armInstruction) map[string][]string {
	origins := map[string][]string{}
	for grown := true; grown; {
		grown = false
		for _, in := range code {
			var from []string
			for i, operand := range in.operands {
				register := armGeneral.FindString(operand)
				switch kind := in.kinds[i]; {
				case kind == "PARAM":
					from = append(from, operand[:strings.Index(operand, "+")])
				case kind == "TABLE", kind == "M":
					from = append(from, map[string]string{"TABLE": "table", "M": "memory"}[kind])
				case kind == "R" && i < len(in.operands)-1 && !strings.HasPrefix(operand, "("):
					from = append(from, origins[register]...)
				case kind == "R":
					for _, origin := range from {
						if !slices.Contains(origins[register], origin) {
							origins[register], grown = append(origins[register], origin), true
						}
					}
				}
			}
		}
	}
	return origins
}

// isInput reports whether origin is anything but an output parameter. An input may be
// a package variable, such as an initial state, so a kernel must not store to one.
func isInput(origin string) bool { return !matchesAll(`out|outStride|dst|c`, origin) }

// outsideFrame reports whether the instruction touches the stack outside f's frame,
// which starts after the saved link register.
func (in armInstruction) outsideFrame(f function) bool {
	i := slices.IndexFunc(in.operands, func(x string) bool { return strings.HasSuffix(x, "(RSP)") })
	if i < 0 {
		return false
	}
	size := 0
	if text := armFrame.FindStringSubmatch(f.text); text != nil {
		size, _ = strconv.Atoi(text[1])
	}
	offset, _ := strconv.Atoi(strings.TrimSuffix(in.operands[i], "(RSP)"))
	return offset < 8 || offset+16*strings.Count(in.form, " V") > 8+size
}

// armFaults returns a message for each rule that the arm64 function f breaks.
func armFaults(f function) (faults []string) {
	fault := func(what, line string) { faults = append(faults, f.name+": "+what+": "+line) }
	var code []armInstruction
	for line := range strings.Lines(f.text) {
		switch line = strings.TrimSpace(line); {
		case strings.HasPrefix(line, "GLOBL"):
			if !strings.Contains(line, "RODATA") {
				fault("writable data", line)
			}
		case !matchesAll(`|(//|DATA|TEXT) .*|\w+:`, line):
			code = append(code, parseARM(line))
		}
	}

	origins := armOrigins(code)
	for _, in := range code {
		allowed := false
		for form, feature := range armForms {
			allowed = allowed || matchesAll(form, in.form) && f.Needs.Has(feature)
		}
		var address []string
		if i := slices.Index(in.kinds, "M"); i >= 0 {
			address = origins[armGeneral.FindString(in.operands[i])]
		}
		switch {
		case !allowed:
			fault("not an allowed form, or it needs a feature that the kernel does not require", in.line)
		case armReserved.MatchString(in.line), strings.HasSuffix(in.line, " RSP"):
			fault("a reserved register", in.line)
		case in.outsideFrame(f):
			fault("outside the frame", in.line)
		case strings.HasSuffix(in.form, " M") && slices.ContainsFunc(address, isInput):
			fault("a store outside the outputs and the stack", in.line)
		case strings.Contains(in.form, " M R"):
			header := slices.Equal(address, []string{"msgs_base"})
			if counter := slices.Contains(address, "lanes") && laneCounter.MatchString(in.operands[0]); !header && !counter {
				fault("data in a general register", in.line)
			}
		}
	}
	return faults
}

func TestARM64Assembly(t *testing.T) {
	for _, f := range generated(t, "arm64", kernel.ARMSHA) {
		for _, fault := range armFaults(f) {
			t.Error(fault)
		}
	}
}

func TestARM64AuditFindsPlantedFaults(t *testing.T) {
	const frame = "TEXT ·f(SB), NOSPLIT, $24-0\n"
	for _, text := range []string{
		"SHA1H V0, V1", "SHA512SU0 V0.D2, V1.D2", "VEOR3 V0.B16, V1.B16, V2.B16, V3.B16", "WORD $0", "CALL f(SB)",
		"MOVD R0, R18", "MOVD R0, R18_PLATFORM", "ADD $1, R28", "MOVD R0, g", "LDP (R0), (R1, R30)", "SUB $16, RSP", "FMOVQ (R27), F0",
		"GLOBL k<>(SB), NOPTR, $8", "FMOVQ F0, k<>(SB)", "MOVD $·active(SB), R0", "MOVD R0, (R1)",
		"loop1:\nFSTPQ (F0, F1), 32(R2)\nADD $16, R1, R2\nMOVD R0, R1\nMOVD $k<>(SB), R0",
		"MOVD iv+8(FP), R0\nFMOVQ F0, (R0)",
		"VMOV V0.D[0], R0", "FMOVD F0, R0", "FCMPD F0, F1", "VTBL V0.B16, [V1.B16], V2.B16",
		"MOVD msg_base+16(FP), R0\nMOVD (R0), R1", "MOVD lanes+16(FP), R0\nMOVD (Lane_State+0)(R0), R1",
		"MOVD msgs_base+32(FP), R0\nLDP (R0), (R1, R2)\nLDP (R1), (R3, R4)",
		"MOVD msgs_base+32(FP), R0\nLDP (R0), (R1, R2)\nMOVD (Lane_Offset+0)(R1), R3",
		frame + "FMOVQ F0, 16(RSP)\nMOVD 16(RSP), R0", frame + "FMOVQ F0, (RSP)", frame + "FSTPQ (F0, F1), 16(RSP)",
	} {
		if faults := armFaults(function{kernel.SHA256ARMSHAx1.Info(), "f", text}); len(faults) != 1 {
			t.Errorf("%q has the faults %q, want one", text, faults)
		}
	}
}
