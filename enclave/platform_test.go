//go:build enclave

package enclave

import (
	"bytes"
	"crypto"
	"errors"
	"testing"

	ego "github.com/edgelesssys/ego/enclave"
)

// hasSealKey reports whether the test runs in an enclave on SGX hardware.
func hasSealKey(t *testing.T) bool {
	t.Helper()
	id, err := ego.GetSealKeyID()
	if err != nil {
		t.Fatal(err)
	}
	return !bytes.Equal(id, make([]byte, len(id)))
}

func TestRequestMatchesEGo(t *testing.T) {
	for policy, egoKey := range map[Policy]func() (key, request []byte, err error){
		Unique:  ego.GetRandomUniqueSealKey,
		Product: ego.GetRandomProductSealKey,
	} {
		_, want, err := egoKey()
		if err != nil {
			t.Fatal(err)
		}
		p, err := parseRequest(want)
		if err != nil {
			t.Fatal(err)
		}
		if got := p.request(policy); !bytes.Equal(got, want) {
			t.Errorf("policy %d: request is\n%x, EGo's is\n%x", policy, got, want)
		}
	}
}

func TestRoundTrip(t *testing.T) {
	for _, policy := range []Policy{Unique, Product} {
		c := Config{Hash: crypto.SHA384, Label: "records", Policy: policy, InsecureSimulation: !hasSealKey(t)}
		made, info, err := NewKey(c)
		if err != nil {
			t.Fatal(err)
		}
		opened, err := OpenKey(c, info)
		if err != nil {
			t.Fatal(err)
		}
		if !sameKey(made, opened) {
			t.Errorf("policy %d: OpenKey gave another key", policy)
		}
		second, secondInfo, err := NewKey(c)
		if err != nil {
			t.Fatal(err)
		}
		if sameKey(made, second) || bytes.Equal(info, secondInfo) {
			t.Errorf("policy %d: NewKey repeated itself", policy)
		}
	}
}

func TestZeroSealKeyIsRefused(t *testing.T) {
	if hasSealKey(t) {
		t.Skip("SGX hardware gives a real seal key")
	}
	for _, minimum := range []uint16{0, 1} {
		key, info, err := NewKey(Config{Hash: crypto.SHA256, MinSecurityVersion: minimum})
		if key != nil || info != nil || !errors.Is(err, ErrNoSealKey) {
			t.Errorf("NewKey = %v, %x, %v; want ErrNoSealKey", key, info, err)
		}
	}
	_, info, err := NewKey(Config{Hash: crypto.SHA256, InsecureSimulation: true})
	if err != nil {
		t.Fatal(err)
	}
	if key, err := OpenKey(Config{Hash: crypto.SHA256}, info); key != nil || !errors.Is(err, ErrNoSealKey) {
		t.Errorf("OpenKey = %v, %v; want ErrNoSealKey", key, err)
	}
}
