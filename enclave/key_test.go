//go:build enclave

package enclave

import (
	"bytes"
	"crypto"
	"errors"
	"slices"
	"testing"

	"github.com/hashcore/hashcore/hmac"
)

var message = []byte("a record on the host")

func mustNewKey(t testing.TB, cpu platform, c Config) (*hmac.Key, []byte) {
	t.Helper()
	key, info, err := newKey(cpu, c)
	if err != nil {
		t.Fatal(err)
	}
	return key, info
}

func sameKey(a, b *hmac.Key) bool {
	return b.Verify(a.Append(nil, message), message)
}

// damaged returns info cut at every length, extended, and with each bit flipped.
func damaged(info []byte) [][]byte {
	all := [][]byte{nil, append(bytes.Clone(info), 0)}
	for i := range info {
		all = append(all, info[:i])
		for bit := range 8 {
			flipped := bytes.Clone(info)
			flipped[i] ^= 1 << bit
			all = append(all, flipped)
		}
	}
	return all
}

func TestWhoCanOpen(t *testing.T) {
	for _, tt := range []struct {
		name            string
		change          func(*model, *Config)
		unique, product bool // whether a key of that policy still opens
	}{
		{"restart", func(*model, *Config) {}, true, true},
		{"newer microcode", func(m *model, _ *Config) { m.cpuSVN++ }, true, true},
		{"older microcode", func(m *model, _ *Config) { m.cpuSVN-- }, false, false},
		{"another CPU", func(m *model, _ *Config) { m.cpu = "other" }, false, false},
		{"rebuilt", func(m *model, _ *Config) { m.binary = "other" }, false, true},
		{"upgraded", func(m *model, _ *Config) { m.binary = "other"; m.isvSVN++ }, false, true},
		{"downgraded", func(m *model, _ *Config) { m.binary = "other"; m.isvSVN-- }, false, false},
		{"a stranger's enclave", func(m *model, _ *Config) { m.binary, m.signer = "other", "other" }, false, false},
		{"another label", func(_ *model, c *Config) { c.Label += "\x00" }, false, false},
		{"another hash", func(_ *model, c *Config) { c.Hash = crypto.SHA512_256 }, false, false},
		{"another policy", func(_ *model, c *Config) { c.Policy ^= Product }, false, false},
		{"minimum met", func(m *model, c *Config) { c.MinSecurityVersion = m.isvSVN }, true, true},
		{"minimum raised", func(m *model, c *Config) { m.isvSVN++; c.MinSecurityVersion = m.isvSVN }, false, false},
		{"simulation allowed", func(_ *model, c *Config) { c.InsecureSimulation = true }, true, true},
	} {
		t.Run(tt.name, func(t *testing.T) {
			for policy, opens := range map[Policy]bool{Unique: tt.unique, Product: tt.product} {
				cpu, c := newModel(), Config{Hash: crypto.SHA256, Label: "records", Policy: policy}
				made, info := mustNewKey(t, cpu, c)
				tt.change(cpu, &c)
				opened, err := openKey(cpu, c, info)
				if opens && (err != nil || !sameKey(made, opened)) {
					t.Errorf("policy %d: did not get the key back; error %v", policy, err)
				}
				if !opens && (opened != nil || !errors.Is(err, ErrWrongKey)) {
					t.Errorf("policy %d: got %v, %v; want ErrWrongKey", policy, opened, err)
				}
			}
		})
	}
}

func TestDamagedInfo(t *testing.T) {
	for name, cpu := range map[string]platform{"model": newModel(), "EGo": egoPlatform{}} {
		c := Config{Hash: crypto.SHA256, InsecureSimulation: true}
		_, info := mustNewKey(t, cpu, c)
		for _, bad := range damaged(info) {
			if key, err := openKey(cpu, c, bad); key != nil || !errors.Is(err, ErrWrongKey) {
				t.Errorf("%s: info %x gave %v, %v; want ErrWrongKey", name, bad, key, err)
			}
		}
	}
}

// Info that was made in simulation, where anyone knows the key, must be of no
// use against an enclave on hardware, even one that allows simulation.
func TestSimulationInfoOnHardware(t *testing.T) {
	c := Config{Hash: crypto.SHA256, InsecureSimulation: true}
	_, info := mustNewKey(t, canned{key: make([]byte, 16)}, c)
	if key, err := openKey(newModel(), c, info); key != nil || !errors.Is(err, ErrWrongKey) {
		t.Errorf("got %v, %v; want ErrWrongKey", key, err)
	}
}

func TestNewKeyBelowMinimum(t *testing.T) {
	cpu := newModel()
	mustNewKey(t, cpu, Config{Hash: crypto.SHA256, MinSecurityVersion: cpu.isvSVN})
	key, info, err := newKey(cpu, Config{Hash: crypto.SHA256, MinSecurityVersion: cpu.isvSVN + 1})
	if key != nil || info != nil || err == nil {
		t.Errorf("got %v, %x, %v; want only an error", key, info, err)
	}
}

func TestSealKeyIsCleared(t *testing.T) {
	cpu, c := newModel(), Config{Hash: crypto.SHA256}
	_, info := mustNewKey(t, cpu, c)
	if _, err := openKey(cpu, c, info); err != nil {
		t.Fatal(err)
	}
	c.Label = "other"
	if _, err := openKey(cpu, c, info); err == nil {
		t.Fatal("opened under another label")
	}
	if got := slices.Concat(cpu.sealKeys...); !bytes.Equal(got, make([]byte, 3*16)) {
		t.Errorf("the three seal keys are now %x, want zeros", got)
	}
}

func TestInvalidConfig(t *testing.T) {
	_, info := mustNewKey(t, newModel(), Config{Hash: crypto.SHA256})
	for _, c := range []Config{
		{},
		{Hash: crypto.MD5},
		{Hash: crypto.SHA3_256},
		{Hash: crypto.SHA256 + 256}, // SHA-256, if cut to the byte that is hashed
		{Hash: crypto.SHA256, Policy: Product + 1},
	} {
		if key, info, err := newKey(newModel(), c); key != nil || info != nil || err == nil {
			t.Errorf("newKey(%+v) = %v, %x, %v; want only an error", c, key, info, err)
		}
		if key, err := openKey(newModel(), c, info); key != nil || err == nil || errors.Is(err, ErrWrongKey) {
			t.Errorf("openKey(%+v) = %v, %v; want an error that does not blame info", c, key, err)
		}
	}
}

// A caller may discard its records on ErrWrongKey, so a failing platform must
// not look like bad info.
func TestPlatformFailure(t *testing.T) {
	failure := errors.New("OE_OUT_OF_MEMORY")
	c := Config{Hash: crypto.SHA256}
	for _, cpu := range []canned{{paramsErr: failure}, {keyErr: failure}} {
		if key, info, err := newKey(cpu, c); key != nil || info != nil || !errors.Is(err, failure) {
			t.Errorf("newKey = %v, %x, %v; want the platform's error", key, info, err)
		}
	}
	_, info := mustNewKey(t, newModel(), c)
	key, err := openKey(canned{keyErr: failure}, c, info)
	if key != nil || !errors.Is(err, failure) || errors.Is(err, ErrWrongKey) {
		t.Errorf("openKey = %v, %v; want the platform's error", key, err)
	}
}
