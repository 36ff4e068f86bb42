package audit

import (
	"regexp"
	"strings"
	"testing"

	"github.com/hashcore/hashcore/internal/cpu"
	"github.com/hashcore/hashcore/internal/kernel"
)

// featureFor gives the CPU feature for each of Avo's names for an instruction set.
// Every amd64 CPU has the first four.
var featureFor = map[string]cpu.Features{
	"CMOV": 0, "MMX+": 0, "SSE": 0, "SSE2": 0,
	"SSSE3": cpu.SSSE3, "SSE4.1": cpu.SSE41, "SHA": cpu.SHA,
	"AVX": cpu.AVX, "AVX2": cpu.AVX2, "BMI": cpu.BMI1, "BMI2": cpu.BMI2,
	"AVX512F": cpu.AVX512F, "AVX512VL": cpu.AVX512VL, "AVX512BW": cpu.AVX512BW, "AVX512DQ": cpu.AVX512DQ,
}

var (
	requires  = regexp.MustCompile(`(?m)^// Requires: (.*)$`)
	forbidden = regexp.MustCompile(`\b(R15|BP|LOCK|XCHG\w*|CPUID|CALL)\b|<>\+\d+\(SB\)$`)
	vector    = regexp.MustCompile(`\b[XY]\d+\b`)
	wide      = regexp.MustCompile(`\b[YZ]\d+\b`)
	// evexOnly matches the registers that need AVX-512. Avo reports only the
	// instruction set that an opcode needs, whatever its registers are.
	evexOnly = regexp.MustCompile(`\b([ZK]\d+|[XY](1[6-9]|[23]\d))\b`)

	// leaky matches the instructions that could carry hashed bytes from a vector into
	// a branch, an address or a mask, where they would affect the timing. Masks are
	// made from lengths, in general registers, and are never read back.
	leaky = regexp.MustCompile(strings.Join([]string{
		`^V?(PTEST|TESTP|PMOVMSK|MOVMSK|PEXTR|EXTRACTPS|P?GATHER|P?SCATTER|P?MASKMOV|U?COMIS|CVT|PCMP[EI]STR)`,
		`^V?MOV[DQ] +X\d+, [A-W][A-Z0-9]*$`,
		`^K(OR)?TEST|^KMOV[BWDQ] +K\d,|^V.*, K\d$`,
	}, "|"))
)

// x86Faults returns a message for each rule that the amd64 function f breaks.
func x86Faults(f function) (faults []string) {
	fault := func(what string) { faults = append(faults, f.name+": "+what) }
	sets := requires.FindStringSubmatch(f.text)
	if sets == nil {
		return []string{f.name + ": no list of instruction sets"}
	}
	for set := range strings.SplitSeq(sets[1], ", ") {
		if feature, known := featureFor[set]; !known || !f.Needs.Has(feature) {
			fault(set + " is not among the features that the kernel requires")
		}
	}
	// The SHA instructions have only SSE encodings. On Intel CPUs those are very slow
	// unless VZEROUPPER has cleared the upper halves of the vector registers.
	previous, usesSHA, uppersCleared := "", f.ISA == kernel.SHANI, false
	for line := range strings.Lines(f.text) {
		line = strings.TrimSpace(line)
		switch {
		case line == "" || strings.HasPrefix(line, "//") || strings.HasPrefix(line, "DATA"):
			continue
		case strings.HasPrefix(line, "GLOBL"):
			if !strings.Contains(line, "RODATA") {
				fault("writable data: " + line)
			}
		case forbidden.MatchString(line), leaky.MatchString(line):
			fault("forbidden: " + line)
		case !f.Needs.Has(cpu.AVX512F|cpu.AVX512VL) && evexOnly.MatchString(line):
			fault("a register of AVX-512: " + line)
		case usesSHA && wide.MatchString(line):
			fault("wide AVX beside SHA-NI: " + line)
		case usesSHA && line == "VZEROUPPER" && strings.HasPrefix(previous, "TEXT") && f.Needs.Has(cpu.AVX):
			uppersCleared = true
		case usesSHA && line[0] == 'V' && !uppersCleared:
			fault("AVX beside SHA-NI, without VZEROUPPER first: " + line)
		case !usesSHA && vector.MatchString(line) && line[0] != 'V':
			fault("SSE beside AVX: " + line)
		case !usesSHA && line == "RET" && previous != "VZEROUPPER":
			fault("a return without VZEROUPPER")
		}
		previous = line
	}
	return faults
}

func TestX86Assembly(t *testing.T) {
	for _, f := range generated(t, "amd64", kernel.SHANI, kernel.AVX2, kernel.AVX512) {
		for _, fault := range x86Faults(f) {
			t.Error(fault)
		}
	}
}

func TestX86AuditFindsPlantedFaults(t *testing.T) {
	const head = "// Requires: SSE2\n"
	for id, texts := range map[kernel.ID][]string{
		kernel.SHA256SHANIx1: {
			"RET", "// Requires: AVX\n", head + "VMOVDQU X0, X1", head + "MOVQ AX, R15", head + "MOVO X0, k<>+16(SB)",
			head + "MOVQ X0, AX", head + "GLOBL k<>(SB), NOPTR, $8",
		},
		kernel.SHA256SHANIAVXx1: {
			head + "TEXT f\nVPXOR X0, X0, X1", head + "TEXT f\nVZEROUPPER\nVPXOR Y0, Y0, Y1", head + "TEXT f\nVZEROUPPER\nVPXOR X0, X0, X16",
		},
		kernel.SHA256AVX2x8: {
			"// Requires: AVX2, MOVBE\n", "// Requires: AVX512VL\n", head + "MOVOU X0, X1", head + "VZEROUPPER\nlabel:\nRET",
			head + "ADDQ AX, BP", head + "VPTEST Y0, Y0", head + "VPADDD Y1, Y16, Y2",
		},
		kernel.SHA256AVX512x16: {
			"// Requires: AVX512VBMI\n", head + "RET", head + "KMOVQ K1, AX", head + "KORTESTW K1, K1", head + "KTESTB K1, K2",
			head + "VPCMPEQD Z0, Z1, K1", head + "VPTESTMD Z0, Z0, K2", head + "VPMOVD2M Z0, K1",
			head + "VPGATHERDD (AX)(Z0*4), K1, Z1", head + "VPSCATTERDD Z1, K1, (AX)(Z0*4)",
		},
	} {
		for _, text := range texts {
			if faults := x86Faults(function{id.Info(), "f", text}); len(faults) != 1 {
				t.Errorf("%q has the faults %q, want one", text, faults)
			}
		}
	}
}
