package audit

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/hashcore/hashcore/internal/kernel"
)

// instructions returns the labels and instructions in text, each on one line with single spaces.
func instructions(text string) string {
	var code strings.Builder
	for line := range strings.Lines(text) {
		if fields := strings.Fields(line); len(fields) > 0 && fields[0] != "//" {
			code.WriteString(strings.Join(fields, " ") + "\n")
		}
	}
	return code.String()
}

var (
	// maskedAccess matches an instruction that has a mask and an operand in memory.
	maskedAccess = regexp.MustCompile(`(?m)^V.*(\(.*, K\d,|, K\d, .*\().*$`)

	// placementCheck matches the code that sends a masked load to a table if the block is
	// empty, and jumps away if the block crosses into another page. It goes on to match
	// all instructions up to the next label.
	placementCheck = regexp.MustCompile(`(?m)^TESTQ .*\nCMOVQLE .*\nLEAQ .*\nXORQ .*\nTESTQ \$0x00001000, .*\nJNZ .*\n(.*[^:\n]\n)*`)
)

// uncheckedMaskedAccesses returns the masked loads and stores in text that do not follow a
// placementCheck. Such an access takes hundreds of cycles if the bytes that it skips are
// unmapped, as they are for a nil slice. A broadcast reads one word and skips nothing.
func uncheckedMaskedAccesses(text string) (lines []string) {
	for _, line := range maskedAccess.FindAllString(placementCheck.ReplaceAllString(instructions(text), ""), -1) {
		if !strings.Contains(line, "BROADCAST") && !strings.Contains(line, ".BCST") {
			lines = append(lines, line)
		}
	}
	return lines
}

func TestMaskedLoadsStayInMappedPages(t *testing.T) {
	for _, f := range generated(t, "amd64", kernel.SHANI, kernel.AVX2, kernel.AVX512) {
		for _, line := range uncheckedMaskedAccesses(f.text) {
			t.Errorf("%s: %s may skip unmapped bytes", f.name, line)
		}
	}
}

func TestTheAuditFindsUncheckedMaskedLoads(t *testing.T) {
	const (
		emptyCheck = "TESTQ CX, CX\nCMOVQLE DX, AX\n"
		pageCheck  = "LEAQ 63(AX), BX\nXORQ AX, BX\nTESTQ $0x00001000, BX\nJNZ crossesPage\n"
		load       = "\tVMOVDQU8.Z  (AX), K1, Z0\n"
	)
	for text, want := range map[string]int{
		emptyCheck + pageCheck + load + load: 0,
		"VPBROADCASTD (AX), K1, X0":          0,
		load:                                 1,
		emptyCheck + load:                    1,
		pageCheck + load:                     1,
		emptyCheck + pageCheck + "label:\n" + load: 1,
		"VMOVDQU8 Z0, K1, 8(AX)":                   1,
	} {
		if got := uncheckedMaskedAccesses(text); len(got) != want {
			t.Errorf("%q has the faults %q, want %d", text, got, want)
		}
	}
}

var highRegister = regexp.MustCompile(`\b[XYZ](1[6-9]|[23]\d)\b`)

// leavesHighRegisters reports whether text uses a vector register from 16 up, and can return
// without clearing all of those. They may hold a keyed state, which Go code cannot clear.
func leavesHighRegisters(text string) bool {
	var exit string
	for n := 16; n < 32; n++ {
		exit += fmt.Sprintf("VPXORD X%d, X%[1]d, X%[1]d\n", n)
	}
	code := instructions(text)
	return highRegister.MatchString(code) && strings.Count(code, exit+"VZEROUPPER\nRET\n") != strings.Count(code, "RET\n")
}

func TestHighRegistersAreCleared(t *testing.T) {
	for _, f := range generated(t, "amd64", kernel.SHANI, kernel.AVX2, kernel.AVX512) {
		if leavesHighRegisters(f.text) {
			t.Errorf("%s does not clear the vector registers from 16 up", f.name)
		}
		if highRegister.MatchString(f.text) && !leavesHighRegisters(strings.ReplaceAll(f.text, "X31", "X0")) {
			t.Errorf("%s: the audit does not notice when X31 is left out", f.name)
		}
	}
}
