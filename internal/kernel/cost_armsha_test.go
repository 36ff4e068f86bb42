package kernel

import (
	"testing"

	"github.com/hashcore/hashcore/internal/cpu"
)

func TestArmPlans(t *testing.T) {
	const armv8, armv82 = cpu.ARMSHA1 | cpu.ARMSHA256, cpu.ARMSHA1 | cpu.ARMSHA256 | cpu.ARMSHA512
	for _, c := range []struct {
		name string
		cpu.CPU
		row          string
		stream, bulk [FamilyCount]ID
	}{
		{"Raspberry Pi 4", cpu.CPU{}, "other",
			[FamilyCount]ID{SHA1Portable, SHA256Portable, SHA512Portable}, [FamilyCount]ID{SHA1Portable, SHA256Portable, SHA512Portable}},
		{"Graviton 2", cpu.CPU{Features: armv8}, "other",
			[FamilyCount]ID{SHA1ARMSHAx1, SHA256ARMSHAx1, SHA512Portable}, [FamilyCount]ID{SHA1ARMSHAx2, SHA256ARMSHAx2, SHA512Portable}},
		{"Graviton 3", cpu.CPU{Features: armv82}, "other",
			[FamilyCount]ID{SHA1ARMSHAx1, SHA256ARMSHAx1, SHA512ARMSHAx1}, [FamilyCount]ID{SHA1ARMSHAx2, SHA256ARMSHAx2, SHA512ARMSHAx2}},
		{"Apple M1", cpu.CPU{Vendor: cpu.Apple, Features: armv82}, "Apple",
			[FamilyCount]ID{SHA1ARMSHAx1, SHA256ARMSHAx1, SHA512ARMSHAx1}, [FamilyCount]ID{SHA1ARMSHAx1, SHA256ARMSHAx2, SHA512ARMSHAx1}},
	} {
		p := NewPlan(c.CPU)
		if p.Row != c.row || p.Measured {
			t.Errorf("%s has the row %q, measured %v; want the estimate %q", c.name, p.Row, p.Measured, c.row)
		}
		for f, got := range p.Families {
			if got.Stream != c.stream[f] || got.Bulk != c.bulk[f] {
				t.Errorf("%s runs %v and %v, want %v and %v", c.name, got.Stream, got.Bulk, c.stream[f], c.bulk[f])
			}
		}
	}
}
