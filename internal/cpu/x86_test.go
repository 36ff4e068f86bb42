package cpu

import "testing"

const everyFlag = SSSE3 | SSE41 | AVX | AVX2 | BMI1 | BMI2 | AVX512

// machineWithEveryFeature returns the report of an x86 machine that can run all kernels.
func machineWithEveryFeature() x86 {
	return x86{flags: everyFlag, maxLeaf: 13, leaf7EBX: 1 << 29, xcr0: 0xe7}
}

func TestDecodeUnderAHostileHost(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*x86)
		lost   Features
	}{
		"no change":                    {func(*x86) {}, 0},
		"every bit but SHA":            {func(x *x86) { x.leaf7EBX = ^uint32(1 << 29) }, SHA},
		"no AVX state":                 {func(x *x86) { x.xcr0 = 0xe3 }, AVX | AVX2 | AVX512},
		"no SSE state":                 {func(x *x86) { x.xcr0 = 0xe5 }, AVX | AVX2 | AVX512},
		"macOS before its first ZMM":   {func(x *x86) { x.xcr0 = 7 }, 0},
		"leaf 7's bits without leaf 7": {func(x *x86) { x.maxLeaf = 6 }, SHA | AVX2 | BMI1 | BMI2 | AVX512},
		"an enclave":                   {func(x *x86) { x.enclave = true }, AVX512},
	} {
		x := machineWithEveryFeature()
		c.change(&x)
		if got, want := x.decode().Features, (everyFlag|SHA)&^c.lost; got != want {
			t.Errorf("%s: got %b, want %b", name, got, want)
		}
	}
}

func TestDecodeReadsGODEBUG(t *testing.T) {
	for godebug, want := range map[string]bool{
		"":                        true,
		"cpu.sha=off":             false,
		"gctrace=1,cpu.sha=off,":  false,
		"cpu.all=off":             false, // x/sys/cpu turns off the other features
		"cpu.all=off,cpu.sha=on":  true,
		"cpu.sha=on,cpu.all=off":  false,
		"cpu.sha=off,cpu.all=on":  true,
		"cpu.sha512=off,cpu.sha=": true,
	} {
		x := machineWithEveryFeature()
		if x.godebug = godebug; x.decode().Features.Has(SHA) != want {
			t.Errorf("GODEBUG=%s: SHA is not %v", godebug, want)
		}
	}
}

func TestDecodeNamesTheCPU(t *testing.T) {
	const amd, intel, hygon, centaur = 0x68747541, 0x756e6547, 0x6f677948, 0x746e6543
	for want, x := range map[string]x86{
		"AMD family 23 model 49":   {vendor: amd, signature: 0x830f10},
		"AMD family 25 model 1":    {vendor: amd, signature: 0xa00f11},
		"AMD family 26 model 2":    {vendor: amd, signature: 0xb00f21},
		"Intel family 6 model 85":  {vendor: intel, signature: 0x50657},
		"Intel family 6 model 106": {vendor: intel, signature: 0x606a6},
		"Hygon family 24 model 0":  {vendor: hygon, signature: 0x900f01},
		"unknown":                  {vendor: centaur, signature: 0x6fe},
	} {
		if got := x.decode().String(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
