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

// openFunctions holds OpenKey and OpenOutdatedKey, with the platform as a parameter.
var openFunctions = []func(platform, Config, []byte) (*hmac.Key, error){openKey, openKeyOfAnyAge}

func mustNewKey(t testing.TB, cpu platform, c Config) (*hmac.Key, []byte) {
	t.Helper()
	key, info, err := newKey(cpu, c)
	if err != nil {
		t.Fatal(err)
	}
	return key, info
}

// sameKey reports whether a and b give the same tag.
func sameKey(a, b *hmac.Key) bool {
	return b.Verify(a.Append(nil, message), message)
}

// damagedCopies returns info cut at every length, extended, and with each bit flipped.
func damagedCopies(info []byte) [][]byte {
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
		unique, product error // what OpenKey returns for a key of that policy
	}{
		{"restart", func(*model, *Config) {}, nil, nil},
		{"newer microcode", func(m *model, _ *Config) { m.cpuSVN++ }, ErrOutdated, ErrOutdated},
		{"older microcode", func(m *model, _ *Config) { m.cpuSVN-- }, ErrWrongKey, ErrWrongKey},
		{"another CPU", func(m *model, _ *Config) { m.cpu = "other" }, ErrWrongKey, ErrWrongKey},
		{"rebuilt", func(m *model, _ *Config) { m.binary = "other" }, ErrWrongKey, nil},
		{"upgraded", func(m *model, _ *Config) { m.binary = "other"; m.isvSVN++ }, ErrWrongKey, ErrOutdated},
		{"downgraded", func(m *model, _ *Config) { m.binary = "other"; m.isvSVN-- }, ErrWrongKey, ErrWrongKey},
		{"upgraded, on older microcode", func(m *model, _ *Config) { m.isvSVN++; m.cpuSVN-- }, ErrWrongKey, ErrWrongKey},
		{"a stranger's enclave", func(m *model, _ *Config) { m.binary, m.signer = "other", "other" }, ErrWrongKey, ErrWrongKey},
		{"another label", func(_ *model, c *Config) { c.Label += "\x00" }, ErrWrongKey, ErrWrongKey},
		{"another label, on newer microcode", func(m *model, c *Config) { m.cpuSVN++; c.Label = "" }, ErrWrongKey, ErrWrongKey},
		{"another hash", func(_ *model, c *Config) { c.Hash = crypto.SHA512_256 }, ErrWrongKey, ErrWrongKey},
		{"another policy", func(_ *model, c *Config) { c.Policy ^= Product }, ErrWrongKey, ErrWrongKey},
		{"minimum met", func(m *model, c *Config) { c.MinSecurityVersion = m.isvSVN }, nil, nil},
		{"minimum raised", func(m *model, c *Config) { m.isvSVN++; c.MinSecurityVersion = m.isvSVN }, ErrWrongKey, ErrWrongKey},
		{"simulation allowed", func(_ *model, c *Config) { c.InsecureSimulation = true }, nil, nil},
		{"debugging allowed", func(_ *model, c *Config) { c.InsecureDebug = true }, nil, nil},
		{"debugging on", func(m *model, _ *Config) { m.debug = true }, ErrDebugEnclave, ErrDebugEnclave},
		{"debugging on and allowed", func(m *model, c *Config) { m.debug, c.InsecureDebug = true, true }, ErrWrongKey, ErrWrongKey},
		{"newer microcode, everything allowed", func(m *model, c *Config) {
			m.cpuSVN++
			c.InsecureSimulation, c.InsecureDebug = true, true
		}, ErrOutdated, ErrOutdated},
	} {
		t.Run(tt.name, func(t *testing.T) {
			for policy, want := range map[Policy]error{Unique: tt.unique, Product: tt.product} {
				cpu, c := newModel(), Config{Hash: crypto.SHA256, Label: "records", Policy: policy}
				made, info := mustNewKey(t, cpu, c)
				tt.change(cpu, &c)

				opened, err := openKey(cpu, c, info)
				if !isResult(opened, err, made, want) {
					t.Errorf("policy %d: openKey = %v, %v; want error %v", policy, opened, err, want)
				}
				if want == ErrOutdated {
					want = nil
				}
				opened, err = openKeyOfAnyAge(cpu, c, info)
				if !isResult(opened, err, made, want) {
					t.Errorf("policy %d: openKeyOfAnyAge = %v, %v; want error %v", policy, opened, err, want)
				}
			}
		})
	}
}

// isResult reports whether key and err are wantKey and no error or, if wantErr
// is not nil, no key and an error that matches wantErr and none of the others.
func isResult(key *hmac.Key, err error, wantKey *hmac.Key, wantErr error) bool {
	if wantErr == nil {
		return err == nil && sameKey(wantKey, key)
	}
	for _, other := range []error{ErrNoSealKey, ErrDebugEnclave, ErrOutdated, ErrWrongKey} {
		if other != wantErr && errors.Is(err, other) {
			return false
		}
	}
	return key == nil && errors.Is(err, wantErr)
}

func TestDamagedInfo(t *testing.T) {
	for name, cpu := range map[string]platform{"model": newModel(), "EGo": egoPlatform{}} {
		c := Config{Hash: crypto.SHA256, InsecureSimulation: true}
		_, info := mustNewKey(t, cpu, c)
		for _, bad := range damagedCopies(info) {
			for _, open := range openFunctions {
				if key, err := open(cpu, c, bad); !isResult(key, err, nil, ErrWrongKey) {
					t.Errorf("%s: info %x gave %v, %v; want ErrWrongKey", name, bad, key, err)
				}
			}
		}
	}
}

// Info that was made in simulation, where anyone knows the key, must be of no
// use against an enclave on hardware, even one that allows simulation.
func TestSimulationInfoOnHardware(t *testing.T) {
	c := Config{Hash: crypto.SHA256, InsecureSimulation: true}
	_, info := mustNewKey(t, fixedPlatform{key: make([]byte, 16)}, c)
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
	sealKey := decodeHex(t, knownSealKey)
	failing := []fixedPlatform{{key: sealKey, paramsErr: failure}, {keyErr: failure}, {key: sealKey, debugErr: failure}}
	for _, cpu := range failing {
		if key, info, err := newKey(cpu, c); key != nil || info != nil || !errors.Is(err, failure) {
			t.Errorf("newKey = %v, %x, %v; want the platform's error", key, info, err)
		}
	}
	_, info := mustNewKey(t, fixedPlatform{key: sealKey}, c)
	for _, cpu := range failing {
		if key, err := openKey(cpu, c, info); !isResult(key, err, nil, failure) {
			t.Errorf("openKey = %v, %v; want the platform's error", key, err)
		}
	}
}
