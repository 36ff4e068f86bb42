package hashcore

import (
	"fmt"
	"testing"
)

func tableOf(narrow, wide Kernel) Table { return Table{narrow, narrow, wide, narrow, narrow, wide} }

func everyFeature() features {
	return features{ssse3: true, sse41: true, avx: true, avx2: true, bmi1: true, bmi2: true,
		maxLeaf: 13, leaf7EBX: 1 << 29, xcr0: 7}
}

func TestChooseOnEveryCombination(t *testing.T) {
	const (
		ssse3 = 1 << iota
		sse41
		sha
		leaf7
		avx
		avx2
		bmi1
		bmi2
		sseState
		avxState
		end
	)
	for bits := range end {
		has := func(mask int) bool { return bits&mask == mask }
		pick := func(mask int, yes, no uint32) uint32 { return map[bool]uint32{true: yes, false: no}[has(mask)] }
		got := choose(features{
			ssse3: has(ssse3), sse41: has(sse41), avx: has(avx), avx2: has(avx2), bmi1: has(bmi1), bmi2: has(bmi2),
			maxLeaf: pick(leaf7, 7, 6), leaf7EBX: pick(sha, 1<<29, ^uint32(1<<29)),
			xcr0: 1 | pick(sseState, 2, 0) | pick(avxState, 4, 0),
		})
		narrow, wide := Portable, Portable
		if has(leaf7 | avx | avx2 | bmi1 | bmi2 | sseState | avxState) {
			narrow, wide = AVX2, AVX2
		}
		if has(leaf7 | sha | ssse3 | sse41) {
			narrow = SHANI
		}
		if want := tableOf(narrow, wide); got != want {
			t.Errorf("features %010b: got %v, want %v", bits, got, want)
		}
	}
}

func TestChooseUnderAHostileHost(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*features)
		want   Table
	}{
		"the truth":                    {func(*features) {}, tableOf(SHANI, AVX2)},
		"SHA without AVX state":        {func(f *features) { f.xcr0 = 3 }, tableOf(SHANI, Portable)},
		"AVX bits without XCR0":        {func(f *features) { f.xcr0, f.leaf7EBX = 0, 0 }, tableOf(Portable, Portable)},
		"leaf 7's bits without leaf 7": {func(f *features) { f.maxLeaf, f.leaf7EBX = 5, ^uint32(0) }, tableOf(Portable, Portable)},
	} {
		f := everyFeature()
		if c.change(&f); choose(f) != c.want {
			t.Errorf("%s: got %v, want %v", name, choose(f), c.want)
		}
	}
}

func TestChooseReadsGODEBUG(t *testing.T) {
	for godebug, want := range map[string]Kernel{
		"":                        SHANI,
		"cpu.sha=off":             AVX2,
		"gctrace=1,cpu.sha=off,":  AVX2,
		"cpu.all=off":             AVX2, // x/sys/cpu sees to the other features
		"cpu.all=off,cpu.sha=on":  SHANI,
		"cpu.sha=on,cpu.all=off":  AVX2,
		"cpu.sha=off,cpu.all=on":  SHANI,
		"cpu.sha512=off,cpu.sha=": SHANI,
	} {
		f := everyFeature()
		if f.godebug = godebug; choose(f).SHA256 != want {
			t.Errorf("GODEBUG=%s: got %v, want %v", godebug, choose(f).SHA256, want)
		}
	}
}

func TestChooseTakesStdlibByFamily(t *testing.T) {
	want := Table{Portable, Stdlib, Portable, Portable, Stdlib, Portable}
	if got := choose(features{stdlibSHA256: true}); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestKernelNames(t *testing.T) {
	const want = "portable avx2 sha-ni stdlib Kernel(9)"
	if got := fmt.Sprint(Portable, AVX2, SHANI, Stdlib, Kernel(9)); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
