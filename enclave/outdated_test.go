//go:build enclave

package enclave

import (
	"bytes"
	"crypto"
	"errors"
	"slices"
	"testing"
)

func TestOutdated(t *testing.T) {
	for _, tt := range []struct {
		name   string
		change func(*model)
		want   bool
	}{
		{"restart", func(*model) {}, false},
		{"rebuilt", func(m *model) { m.binary = "other" }, false},
		{"newer microcode", func(m *model) { m.cpuSVN++ }, true},
		{"upgraded", func(m *model) { m.isvSVN++ }, true},
		{"upgraded by 256", func(m *model) { m.isvSVN += 256 }, true},
		{"both newer", func(m *model) { m.cpuSVN++; m.isvSVN++ }, true},
		{"older microcode", func(m *model) { m.cpuSVN-- }, false},
		{"downgraded", func(m *model) { m.isvSVN-- }, false},
		{"newer microcode, downgraded", func(m *model) { m.cpuSVN++; m.isvSVN-- }, true},
		{"older microcode, upgraded", func(m *model) { m.cpuSVN--; m.isvSVN++ }, true},
	} {
		cpu := newModel()
		_, info := mustNewKey(t, cpu, Config{Hash: crypto.SHA256})
		tt.change(cpu)
		if got, err := outdated(cpu, info); got != tt.want || err != nil {
			t.Errorf("%s: got %v, %v; want %v", tt.name, got, err, tt.want)
		}
		if keys := slices.Concat(cpu.sealKeys...); !bytes.Equal(keys, make([]byte, len(keys))) {
			t.Errorf("%s: a seal key was not cleared", tt.name)
		}
	}
}

// An update may raise any one of CPUSVN's bytes.
func TestOutdatedInOneComponent(t *testing.T) {
	cpu := newModel()
	_, info := mustNewKey(t, cpu, Config{Hash: crypto.SHA256})
	for i := infoCPUSVN; i < infoKeyID; i++ {
		for component, want := range map[byte]bool{cpu.cpuSVN - 1: true, cpu.cpuSVN + 1: false} {
			changed := bytes.Clone(info)
			changed[i] = component
			if got, err := outdated(cpu, changed); got != want || err != nil {
				t.Errorf("info %x: got %v, %v; want %v", changed, got, err, want)
			}
		}
	}
}

func TestMoveToNewKey(t *testing.T) {
	cpu, c := newModel(), Config{Hash: crypto.SHA256, Policy: Product}
	oldKey, oldInfo := mustNewKey(t, cpu, c)
	cpu.cpuSVN++
	cpu.isvSVN++
	if opened, err := openKeyOfAnyAge(cpu, c, oldInfo); err != nil || !sameKey(oldKey, opened) {
		t.Fatalf("the outdated key does not open: %v", err)
	}
	_, newInfo := mustNewKey(t, cpu, c)
	if got, err := outdated(cpu, newInfo); got || err != nil {
		t.Errorf("the new key: got %v, %v", got, err)
	}

	// The host cannot make the old key look new by giving it the current versions.
	disguised := slices.Concat(newInfo[:infoKeyID], oldInfo[infoKeyID:])
	if key, err := openKey(cpu, c, disguised); key != nil || !errors.Is(err, ErrWrongKey) {
		t.Errorf("the disguised key: got %v, %v; want ErrWrongKey", key, err)
	}
}

func TestOutdatedErrors(t *testing.T) {
	_, info := mustNewKey(t, newModel(), Config{Hash: crypto.SHA256})
	for _, bad := range [][]byte{nil, info[:infoSize-1], append(bytes.Clone(info), 0), append([]byte{2}, info[1:]...)} {
		if got, err := Outdated(bad); got || !errors.Is(err, ErrWrongKey) {
			t.Errorf("info %x: got %v, %v; want ErrWrongKey", bad, got, err)
		}
	}
	failure := errors.New("OE_OUT_OF_MEMORY")
	for _, cpu := range []fixedPlatform{{paramsErr: failure}, {keyErr: failure}} {
		if got, err := outdated(cpu, info); got || !errors.Is(err, failure) || errors.Is(err, ErrWrongKey) {
			t.Errorf("got %v, %v; want the platform's error", got, err)
		}
	}
}

func TestOutdatedOnEGo(t *testing.T) {
	_, info, err := NewKey(Config{Hash: crypto.SHA256, InsecureSimulation: true})
	if err != nil {
		t.Fatal(err)
	}
	newer := bytes.Clone(info)
	copy(newer[infoCPUSVN:infoKeyID], bytes.Repeat([]byte{0xff}, 16))
	for _, info := range [][]byte{info, newer} {
		if got, err := Outdated(info); got || err != nil {
			t.Errorf("info %x: got %v, %v", info, got, err)
		}
	}
}
