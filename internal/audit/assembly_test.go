package audit

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hashcore/hashcore"
)

// gates lists the instruction sets that features.go checks for each kernel, and
// those that every amd64 CPU has.
var gates = map[string][]string{
	"SHANI": {"SHA", "SSSE3", "SSE4.1", "CMOV", "SSE", "SSE2"},
	"AVX2":  {"AVX", "AVX2", "BMI", "BMI2", "CMOV"},
}

var (
	functionStart = regexp.MustCompile(`(?m)^// func (\w+)\(.*\n(?:// Requires: (.*)\n)?`)
	gateOf        = regexp.MustCompile(`SHANI$|AVX2$`)
	forbidden     = regexp.MustCompile(`\b(R15|BP|LOCK|XCHG\w*|CPUID|CALL)\b|<>\+\d+\(SB\)$`)
	vector        = regexp.MustCompile(`\b[XY]\d+\b`)
	wide          = regexp.MustCompile(`^V|\b[YZ]\d+\b`)
	// What could carry hashed bytes from a vector into a branch or an address.
	leaky = regexp.MustCompile(`^V?(PTEST|PMOVMSK|MOVMSK|PEXTR|PGATHER|U?COMIS)|^V?MOV[DQ] +X\d+, [A-W][A-Z0-9]*$`)
)

// faultsIn returns what is wrong with the functions in generated assembly.
func faultsIn(source string) (faults []string, functions int) {
	starts := functionStart.FindAllStringSubmatchIndex(source, -1)
	for i, at := range starts {
		name, body := source[at[2]:at[3]], source[at[1]:]
		if i+1 < len(starts) {
			body = source[at[1]:starts[i+1][0]]
		}
		gate := gateOf.FindString(name)
		fault := func(what string) { faults = append(faults, name+": "+what) }
		if gate == "" || at[4] < 0 {
			fault("no gate, or no list of instruction sets")
			continue
		}
		for set := range strings.SplitSeq(source[at[4]:at[5]], ", ") {
			if !slices.Contains(gates[gate], set) {
				fault(set + " is outside the gate")
			}
		}
		previous := ""
		for line := range strings.Lines(body) {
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
			case gate == "SHANI" && wide.MatchString(line):
				fault("AVX beside SHA-NI: " + line)
			case gate == "AVX2" && vector.MatchString(line) && line[0] != 'V':
				fault("SSE beside AVX: " + line)
			case gate == "AVX2" && line == "RET" && previous != "VZEROUPPER":
				fault("a return without VZEROUPPER")
			}
			previous = line
		}
	}
	return faults, len(starts)
}

func needSource(t *testing.T) {
	if hashcore.Enclave {
		t.Skip("it reads the source, which is no part of an enclave")
	}
}

func TestGeneratedAssembly(t *testing.T) {
	needSource(t)
	files, err := filepath.Glob("../kernel/*.s")
	if err != nil || len(files) == 0 {
		t.Fatalf("no assembly found: %v", err)
	}
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		source := strings.ReplaceAll(string(data), "\r\n", "\n")
		if !strings.HasPrefix(source, "// Code generated") || !strings.Contains(source, "//go:build amd64 && gc && !purego && !noasm\n") {
			t.Errorf("%s is not generated, or has other build tags", file)
		}
		faults, functions := faultsIn(source)
		if functions != strings.Count(source, "\nTEXT ") {
			t.Errorf("%s: only %d functions were audited", file, functions)
		}
		for _, fault := range faults {
			t.Error(fault)
		}
	}
}

func TestAssemblyAuditBites(t *testing.T) {
	const shani, avx2 = "// func fSHANI()\n// Requires: SHA\n", "// func fAVX2()\n// Requires: AVX2\n"
	for _, source := range []string{
		"// func f()\n// Requires: SHA\n",
		"// func fAVX2()\n// Requires: AVX2, MOVBE\n",
		shani + "VMOVDQU X0, X1", shani + "MOVQ AX, R15", shani + "MOVO X0, k<>+16(SB)", shani + "MOVQ X0, AX",
		shani + "GLOBL k<>(SB), NOPTR, $8",
		avx2 + "MOVOU X0, X1", avx2 + "VZEROUPPER\nlabel:\nRET", avx2 + "ADDQ AX, BP", avx2 + "VPTEST Y0, Y0",
	} {
		if faults, _ := faultsIn(source); len(faults) != 1 {
			t.Errorf("%q has the faults %q, want one", source, faults)
		}
	}
}
